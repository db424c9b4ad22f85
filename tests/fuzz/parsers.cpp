#include "tests/fuzz/parsers.hpp"

#include "app/describe.hpp"
#include "core/errors.hpp"
#include "output/result_files.hpp"
#include "platforms/formats.hpp"
#include "platforms/platform.hpp"
#include "platforms/simgrid/user_file.hpp"
#include "platforms/systems/network.hpp"
#include "platforms/topologies/fibre_map.hpp"
#include "report/findings.hpp"
#include "study/booksim/import.hpp"
#include "study/scenario/points.hpp"
#include "study/scenario/reader.hpp"
#include "study/study.hpp"
#include "validate/user_predictions.hpp"
#include "workloads/availability_log.hpp"
#include "workloads/chakra/trace_file.hpp"
#include "workloads/event_file.hpp"
#include "workloads/memory_trace.hpp"
#include "workloads/mpi/mpi_files.hpp"
#include "workloads/ranks/goal_file.hpp"
#include "workloads/ranks/list_files.hpp"
#include "workloads/ranks/placement_file.hpp"
#include "workloads/size_table.hpp"
#include "workloads/traffic.hpp"

namespace weft {
namespace {

constexpr char between_files = '\f';
constexpr std::array stored_files{"run.json", "results.csv", "details.csv"};

constexpr const char* rich_scenario = R"(weft: 1
x-fast: &fast {bandwidth: 10Gbps, network_latency: 0.02 µs}
system: wormhole-clusters
parameters: {clusters: 2, speeds: [1, 1.5]}
cases: {a: {inner: *fast}, b: {outer: {<<: *fast, switch_latency: 1e-8}}}
sweep: {flit_size: [256B, 1 KiB], rate: {from: 1 /s, to: 2 kHz, points: 3, scale: log}}
models: {mine: {latency: part / (1 - rate * part), part: flit_size / inner.bandwidth}}
validate: {require: [mine], up_to: 75%}
)";

std::string shipped(const Path& name) { return read_file(WEFT_SOURCE / ("scenarios" / name)); }

const Results& some_results() {
  static const Results results = [] {
    Study study(parse_scenario("system: queue\nsweep: {service: [constant, exponential], rate: [200, 500]}", "s.yaml"));
    study.predict();
    for (PointResult& point : study.results().points)
      point.simulated.metrics["wait"] = {Status::converged, 100, Interval::around(5e-4, 1e-5)};
    return study.results();
  }();
  return results;
}

Parser scenarios() {
  std::vector<std::string> samples{rich_scenario};
  for (const System& system : all_systems()) samples.push_back(example_scenario(system));
  return {"scenario", ".yaml", samples, [](const Path& file) {
            Scenario scenario = read_scenario(file);
            for (Sweep& sweep : scenario.sweeps) sweep.values.resize(std::min<std::size_t>(sweep.values.size(), 3));
            static_cast<void>(points_of(scenario));
            static_cast<void>(scenario.resolved_json());
          }};
}

/// The files of a results folder, as one text.
Parser results_folders() {
  const ScratchFolder scratch;
  write_results(some_results(), Folder(scratch.path()));
  std::string sample;
  for (const char* name : stored_files) sample += read_file(scratch / name) + between_files;
  return {"results", ".txt", {sample}, [](const Path& file) {
            std::ifstream whole = open_for_reading(file);
            for (const char* name : stored_files) {
              std::string part;
              std::getline(whole, part, between_files);
              write_file(file.parent_path() / name, part);
            }
            static_cast<void>(findings(read_results(file.parent_path())));
          }};
}

std::function<void(const Path&)> graph_reader(const std::string& format) {
  return [format](const Path& file) {
    static_cast<void>(network::named_fabric(filled_in<network::Parameters>({{"topology.kind", "graph"},
                                                                            {"topology.file", file.string()},
                                                                            {"topology.format", format},
                                                                            {"topology.path_length", "latency"}})));
  };
}

}  // namespace

bool Parser::accepts(std::string_view text) const {
  static const ScratchFolder scratch;
  const Path file = scratch / ("input" + extension);
  write_file(file, text);
  try {
    read(file);
  } catch (const InputError&) {
    return false;
  }
  return true;
}

const std::vector<Parser>& all_parsers() {
  const System& queue = system_named("queue");
  const auto availability = [](const Path& file) { static_cast<void>(read_availability(file, 1)); };
  static const std::vector<Parser> parsers{
      scenarios(),
      results_folders(),
      {"predictions",
       ".csv",
       {"service,rate,metric,predicted,unit\nconstant,200,wait,125,us\n",
        "Title\nRate;Service;Wait (µs)\n0,5 k/s;exponential;inf\n"},
       [](const Path& file) {
         Results results = some_results();
         join_predictions(results, "mine", file);
       }},
      {"availability",
       ".csv",
       {"name,start,end\na,2024-02-29T23:59:00Z,2024-03-01T01:00:00+01:00\n", "0,add,a\n30,join,b\n60,remove,a\n",
        "a;3/25/2024 11:59 PM;26 Mar 2024 00:01:30\n", "a\t1\t0 60\nb\t2\t30 50 40 120\n"},
       availability},
      {"measured",
       ".log",
       {"servers;Collective.Size (MiB);completion_time (us)\n2;1;35,5\n",
        "# OSU MPI Allgather Latency Test v7.3\n# Size  Avg Latency(us)\n1  5.26\n2  5.31\n",
        "# nThread 1\n#  Rank 0 Pid 1 on a device 0\n#  Rank 1 Pid 2 on b device 0\n"
        "# size count type redop root time algbw busbw #wrong\n"
        "1000000 250000 float sum -1 100.0 10.00 10.00 0\n# Avg bus bandwidth : 10\n"},
       [](const Path& file) {
         static_cast<void>(parse_scenario(
             "system: network\nparameters: {topology.kind: rails, servers: 2}\nmeasured: " + file.string(), "s.yaml"));
       }},
      {"events",
       ".csv",
       {"1 ms,leaf 0,0.5\n", "Title\nShare (%);Link;Time (us)\n50;host 1;0,5\n"},
       [](const Path& file) { read_events(file, 1, "", [](Seconds, const std::string&, Ratio) {}); }},
      {"chakra",
       ".et",
       {"\x03\x0a\x01v\x06\x08\x01\x18\x04\x38\x07\x0e\x08\x02\x18\x07\x2a\x01\x01\x52\x05\x0a\x01n\x48\x09"},
       [](const Path& file) { static_cast<void>(chakra::read_trace(file)); }},
      {"memory-trace",
       ".trace",
       {"# note\n0 w 10000\n3 r 0x1f08\n", "cpu;op;address\r\n1;Read;FF\r\n"},
       [](const Path& file) { read_memory_trace(file, 4, [](const MemoryReference&) {}); }},
      {"graphml",
       ".graphml",
       {shipped("shared-memory/campus.graphml"),
        R"(<graphml><key id="y" for="node" attr.name="Latitude"/><key id="x" for="node" attr.name="Longitude"/><graph>
<node id="a"><data key="y">48.8</data><data key="x">2.3</data></node>
<node id="b"><data key="y">52</data><data key="x">-1</data></node><edge source="a" target="b"/></graph></graphml>)"},
       [](const Path& file) { static_cast<void>(read_graphml(file, {}, 64)); }},
      {"platform", ".xml", {simgrid_xml(queue.platform(defaults_of(queue.parameters)))}, checked_simgrid_xml},
      {"links",
       ".csv",
       {"a,b\nb,c,10 Gb/s,1 us\n", "Title\nTo;From;Delay (ns)\n1;0;0,5\n1;2;3\n"},
       graph_reader("csv")},
      {"sizes",
       ".txt",
       {"0 0\n100 50\n3e4 100\n", "CDF;Size (kB)\n0,5;1\n1;3\n", "25\n10 0.5\n40 1\n"},
       [](const Path& file) {
         static_cast<void>(
             read_size_table(filled_in<network::Parameters>({{"message_sizes", file.string()}})).quantile(0.3));
       }},
      {"goal",
       ".goal",
       {"num_ranks 2\nrank 0 {\na: send 8b to 1 tag 1\nb: calc 5 cpu 1\nb requires a\n}\nrank 1 {\nrecv 8b from "
        "-1\n}\n"},
       read_goal},
      {"mpi-trace",
       ".txt",
       {"0 init\n0 isend 1 0 10 1\n0 wait 0 1 0\n0 bcast 5 1 0\n1 recv 0 0 10 1\n1 bcast 5 1 0\n",
        "0 irecv -333 0 1 0\n0 isend 0 0 1 0\n0 waitAny 2\n0 waitall 2\n0 irecv 0 1 1 0\n0 test 0 0 1\n0 gather 1 0 1 "
        "1\n",
        "weft-recording 1 0 1\n0 communicator 0 0 1 1\n5 start 1 recv 0 -1 -1\n0 send 0 0 3 8\n2 wait 1 0 3\n1 start 2 "
        "bcast 0 0 0 1 8 1 8\n0 probe 0 0 1\n0 end\n"},
       [](const Path& file) {
         static_cast<void>(
             read_mpi_program(filled_in<MpiSettings>({{"file", file.string()}, {"communicators", "world"}})));
       }},
      {"messages",
       ".csv",
       {"0,0,1,100\n", "Title\nSize;To;From;Time (us)\n1 kB;a;b;0,5\n", "1\n0 1 3 100 5000 0.5\n",
        "Nodes 2\nConnections 2\n0->1 start 0 size 9 send_done_trigger 1\n1->0 trigger 1 size 9\ntrigger id 1 "
        "oneshot\n"},
       [](const Path& file) {
         static_cast<void>(read_message_list(filled_in<ListSettings>({{"file", file.string()}}), {"a", "b"}));
       }},
      {"placement",
       ".txt",
       {"a:2\nb slots=3\n", "rank,host\n1,a\n0,b\n", "rank 0=a slot=0-1\nrank 1=+n1 slot=2\n"},
       [](const Path& file) { static_cast<void>(read_placement(file, {"a", "b"})); }},
      {"anynet", ".txt", {"router 0 node 0 node 1 2 router 1 10\nrouter 1 node 2\n"}, graph_reader("anynet")},
      {"peers-topologies",
       ".txt",
       {"3 1 2\n2\n0 2 1Gbps 1us 0\n1 2 1Gbps 1us 0\n",
        "|V|=2\n|E|=2\nToRs=set(0,1)\nServers=incl_range(0,1)\nSwitches=set()\n0 1\n1 0\n",
        "Nodes 4\nTiers 2\nPodsize 4\nTier 0\nRadix_Down 2\nRadix_Up 2\nTier 1\nRadix_Down 4\nBundle 2\n",
        "Switch 2 \"s\"\n[1] \"a\"[1] # 4xEDR\n[2] \"b\"[1]\nCa 1 \"a\" # \"n1 x\"\nCa 1 \"b\"\n",
        "SwitchName=a Nodes=n[1-2]\nSwitchName=b Switches=a\n"},
       graph_reader("auto")},
      {"booksim",
       ".cfg",
       {"topology = mesh; // note\nk = 4;\nrouting_function = dor;\ntraffic = hotspot(3);\n"},
       [](const Path& file) { static_cast<void>(scenario_from_booksim(file, {})); }},
      {"matrix",
       ".csv",
       {"0,1,2.5\n1,0,1\n", "Title\nWeight;To;From\n0,5;a;B\n10%;2;0\n"},
       [](const Path& file) {
         const auto settings =
             filled_in<TrafficSettings>({{"traffic.pattern", "matrix"}, {"traffic.file", file.string()}});
         static_cast<void>(Traffic::uniform({1}, 3).shaped_by(settings, 1, {"a", "b", "c"}));
       }},
  };
  return parsers;
}

}  // namespace weft
