#include <iterator>
#include <numeric>
#include <regex>
#include <set>
#include <sstream>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "tests/programs.hpp"

namespace weft {
namespace {

PointResult replay(const std::string& workload, const std::string& text, const std::string& keys = "") {
  const Workspace here;
  here.write("work.txt", text);
  return here.run(on_one_switch(4, "switching: flow, file: work.txt, workload: " + workload + keys)).points.at(0);
}

double microseconds(const std::string& workload, const std::string& text, const std::string& keys = "") {
  return round_to_digits(completion(replay(workload, text, keys)) / us, 6);
}

std::string goal(const Words& ranks) {
  std::string text = fmt::format("num_ranks {}\n", ranks.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    text += fmt::format("rank {} {{\n{}\n}}\n", rank, std::regex_replace(ranks[rank], std::regex("; "), "\n"));
  return text;
}

/// Eight ranks each send once in a step, after they have received in the step before. `plan` gives the size, and the
/// ranks to send to and to receive from.
std::string in_steps(int steps, const std::function<std::array<int, 3>(int rank, int step)>& plan) {
  Words ranks(8);
  for (int rank = 0; rank < 8; ++rank)
    for (int step = 0; step < steps; ++step) {
      const auto [size, to, from] = plan(rank, step);
      std::string& text = ranks[static_cast<std::size_t>(rank)];
      text += fmt::format("s{0}: send {1}b to {2}; r{0}: recv {1}b from {3}; ", step, size, to, from);
      if (step > 0) text += fmt::format("s{} requires r{}; ", step, step - 1);
    }
  return goal(ranks);
}

std::string binomial_broadcast() {
  Words ranks(32);
  for (std::size_t bit = 1; bit < ranks.size(); bit *= 2)
    for (std::size_t rank = 0; rank < bit; ++rank) {
      ranks[rank + bit] = fmt::format("r: recv 1b from {}; ", rank);
      ranks[rank] += fmt::format("s{}: send 1b to {}; ", bit, rank + bit);
      if (rank > 0) ranks[rank] += fmt::format("s{} requires r; ", bit);
    }
  return goal(ranks);
}

}  // namespace

TEST_CASE("GOAL schedules take LogGOPSim's times") {
  const auto exchange = [](int step) { return step < 3 ? step : 5 - step; };
  const std::string dissemination = in_steps(
      3, [](int rank, int step) { return std::array{4096, (rank + (1 << step)) % 8, (rank + 8 - (1 << step)) % 8}; });
  const std::string halving_doubling = in_steps(6, [&](int rank, int step) {
    return std::array{2048 >> exchange(step), rank ^ 1 << exchange(step), rank ^ 1 << exchange(step)};
  });
  const std::string ring =
      in_steps(14, [](int rank, int /*step*/) { return std::array{512, (rank + 1) % 8, (rank + 7) % 8}; });
  for (const auto& [schedule, time] :
       {std::pair{dissemination, 18'285}, {halving_doubling, 19'162}, {ring, 35'154}, {binomial_broadcast(), 10'000}}) {
    const Workspace here;
    here.write("work.goal", schedule);
    const Results results =
        here.run(on_one_switch(32, "workload: schedule, file: work.goal", "sweep: {switching: [flow, cut-through]}"));
    for (const PointResult& point : results.points) {
      CAPTURE(time);
      CHECK_THAT(completion(point), WithinRel(time * ns, 0.005));
      for (const char* model : {"published", "refined"})
        CHECK(std::abs(error_of(point, model, "completion_time")) < 0.005);
    }
  }
}

TEST_CASE("a schedule's rules give the times worked out by hand") {
  const auto time = [](const Words& ranks, const std::string& keys = "") {
    return microseconds("schedule", goal(ranks), keys);
  };
  // A send is done when it has left, and a receive when it is posted and has come.
  CHECK(time({"a: send 3000b to 1; b: calc 10000; b requires a", "recv 3000b from 0"}) == 13);
  CHECK(time({"a: send 3000b to 1; b: calc 10000; b irequires a", "recv 3000b from 0"}) == 10);
  const Words late{"send 3000b to 1", "a: calc 20000; b: recv 3000b from 0; b requires a"};
  CHECK(time(late) == 20);
  CHECK(time(late, ", eager_limit: 1000") == 25);
  CHECK(time(late, ", size_scale: 10") == 32);
  // A computation holds its processor, and no other.
  CHECK(time({"calc 4000; calc 5000"}) == 9);
  CHECK(time({"calc 4000; calc 5000 cpu 1"}) == 5);
  CHECK(time({"calc 9000; a: calc 1000 cpu 1; b: send 0b to 1; b requires a", "recv 0b from 0"}) == 11);
  // Tags keep messages apart, and those of one tag keep their order though the short one arrives first.
  const std::string reader = "a: recv 1b from -1 tag 2; b: calc 100000; b requires a; recv 1b from 0 tag -1";
  const std::string at_once = ", send_order: at-once";
  CHECK(time({"send 9000b to 1 tag 1; send 1000b to 1 tag 2", reader}, at_once) == 104);
  CHECK(time({"send 9000b to 1 tag 2; send 1000b to 1 tag 2", reader}, at_once) == 112);
}

TEST_CASE("the critical path and the timeline tell where a schedule's time went") {
  const PointResult point =
      replay("schedule", goal({"a: calc 5000; b: send 4000b to 2; b requires a", "send 20000b to 2",
                               "a: recv 1b from 0; b: calc 20000; b requires a; recv 1b from 1"}));
  for (const auto& [cause, time] : {std::pair{"computing", 25}, {"sending", 4}, {"wire", 2}, {"contention", 4}})
    CHECK_THAT(detail(point, "simulation", "terms", cause), WithinRel(time * us, 1e-6));
  const std::vector<Detail> spans = point.table("simulation", "timeline");
  REQUIRE(spans.size() >= 2);
  CHECK(spans[0].quantity == "computing");
  CHECK_THAT(spans[0].value, WithinAbs(5 * us, 0.6 * us));
  CHECK(spans[1].quantity == "sending");
  CHECK_THAT(spans[1].value, WithinRel(13 * us, 1e-6));
}

TEST_CASE("a schedule that cannot finish says who waits for whom") {
  const auto note = [](const Words& ranks) {
    const Estimate estimate = *replay("schedule", goal(ranks)).estimate("completion_time");
    CHECK(estimate.status == Status::deadlocked);
    return estimate.note;
  };
  CHECK_THAT(note({"a: recv 1b from 1 tag 7; b: send 1b to 1; b requires a",
                   "a: recv 1b from 0; b: send 1b to 0; b requires a"}),
             has("rank 0 waits at work.txt:3 for rank 1 to send a message with tag 7, and rank 1 waits at work.txt:8 "
                 "for rank 0"));
  CHECK_THAT(note({"z: calc 1; a: calc 1; b: calc 1; z requires a; a requires b; b requires a"}),
             has("waits at work.txt:4 for itself"));
  CHECK_THAT(replay("schedule", goal({"send 1b to 1", ""})).estimate("completion_time")->note,
             has("no receive takes 1 of"));
}

TEST_CASE("an MPI trace's calls give the times worked out by hand") {
  const auto time = [](const std::string& text) { return microseconds("mpi-trace", text, ", communicators: world"); };
  const auto by_all = [&](const std::string& call) { return time(fmt::format("0 {0}\n1 {0}\n2 {0}\n3 {0}\n", call)); };
  CHECK(time("0 send 1 5 1000 0\n0 compute 3000\n1 recv 0 5 1000 0\n") == 11);
  CHECK(time("0 isend 1 5 1000 0\n0 compute 3000\n0 wait 0 1 5\n0 compute 4000\n1 irecv -333 -444 1000 0\n1 waitall "
             "1\n") == 12);
  CHECK(time("0 Ssend 1 5 1000 6\n1 sleep 1e-5\n1 recv 0 5 1000 6\n") == 13);
  CHECK(by_all("barrier") == 4);
  CHECK(by_all("bcast 1000 2 1") == 12);
  CHECK(by_all("reduce 1000 7000 1 1") == 19);
  CHECK(by_all("allreduce 100 0 0") == 2 * 2.8);
  CHECK(by_all("allreduce 1000 0 0") == 8 + 12);
  CHECK(by_all("alltoall 1000 1000 6 6") == 9);
  CHECK(by_all("alltoallv 4000 1000 1000 1000 1000 4000 1000 1000 1000 1000 6 6") == 9);
  CHECK(by_all("allgather 1000 1000 6 6") == 7);
  CHECK(by_all("allgatherv 1000 1000 1000 1000 1000 6 6") == 9);
  CHECK(by_all("reducescatter 1000 1000 1000 1000 0 6") == 9);
  CHECK(by_all("gather 1000 1000 1 6 6") == 5);
  CHECK(by_all("gatherv 1000 1000 1000 1000 1000 1 6 6") == 5);
  CHECK(by_all("scatter 1000 1000 1 6 6") == 5);
  CHECK(by_all("scatterv 1000 9000 1000 2000 1000 1 6 6") == 6);
  CHECK(by_all("scan 1000 0 6") == 5);
}

TEST_CASE("what SimGrid's traces leave out of a line is worked out") {
  const auto time = [](const std::string& text, const std::string& keys = "") {
    return microseconds("mpi-trace", replaced(text, "; ", "\n"), ", communicators: world" + keys);
  };
  // MPI_PROC_NULL, and MPI_ANY_SOURCE under the same number.
  CHECK(time("0 irecv -333 0 1000 6; 0 isend 1 0 1000 6; 0 waitall 2; 1 irecv 0 0 1000 6; 1 isend -333 0 1000 6; 1 "
             "waitall 2") == 3);
  CHECK(time("0 irecv -333 0 1000 6; 0 wait -333 0 0; 0 compute 1000; 1 send 0 0 1000 6") == 4);
  // A count of 0 to receive.
  CHECK(time("0 gather 1000 1000 0 1 1; 1 gather 1000 0 1 1; 2 gather 1000 0 1 -1") == 10);
  CHECK(time("0 scatter 1000 0 1 1; 1 scatter 0 1000 0 -1 1") == 6);
  // sendRecv has no tags.
  CHECK(time("0 sendRecv 1000 1 1000 1 6 6; 1 recv 0 5 1000 6; 1 send 0 5 1000 6") == 6);
  CHECK(time("0 sendRecv 1000 1 1000 -333 6 6; 1 sendRecv 1000 0 1000 -333 6 6") == 3);
  CHECK(time("0 send 1 0 1 6; 0 compute 9000; 0 sendRecv 0 1 0 1 6 6; 1 sendRecv 0 0 0 0 6 6; 1 compute 5000; 1 recv 0 "
             "0 1 6") == 16.001);
  // The last test is the wait, unless a wait follows.
  const std::string late =
      "0 compute 8000; 0 send 1 0 0 6; 1 irecv 0 0 0 6; 1 test 0 1 0; 1 compute 1000; 1 test 0 1 0; 1 compute 2000";
  CHECK(time(late) == 12);
  CHECK(time(late + "; 1 wait 0 1 0") == 10);
  CHECK(time(late + "; 1 waitall 1") == 10);
  CHECK(time(late + "; 1 irecv 0 0 0 6; 1 wait 0 1 0; 0 send 1 0 0 6") == 12);
  // Pairs with a count of 0.
  CHECK(
      time("0 alltoallv 1 0 1000 0 0 0 0 0 6 6; 1 alltoallv 0 0 0 0 1 1000 0 0 6 6; 2 alltoallv 0 0 0 0 0 0 0 0 6 6") ==
      3);
  CHECK(time("0 allreduce 0 0 0; 0 compute 1000; 1 allreduce 0 0 0") == 1);
  // MPI_Reduce_scatter_block.
  CHECK(time("0 reducescatter 0 0 0 0 0 0; 1 reducescatter 0 0 0 0 0 0") == 2.04);
  CHECK(time("0 reducescatter 0 0 0 1; 1 reducescatter 0 0 0 1") == 2.012);
  // waitAny ends with the first of its requests.
  const std::string two = "1 compute 8000; 1 send 0 0 0 6; 2 send 0 0 0 6; 0 irecv 1 0 0 6; 0 irecv 2 0 0 6; ";
  CHECK(time(two + "0 waitAny 2; 0 compute 5000; 0 waitAny 2; 0 compute 5000") == 15);
  CHECK(time(two + "0 waitAny 2; 0 compute 9000; 0 waitall 2") == 11);
  CHECK(time(two + "0 waitall 1; 0 waitall 1") == 10);
  CHECK(time(two + "0 waitall 1; 0 compute 1000; 0 waitall 1", ", partial_waitall: oldest") == 11);
  CHECK(time("0 bsend 1 0 5000 6; 0 compute 7000; 1 recv 0 0 5000 6") == 7);
  CHECK(time("0 iallreduce 100 0 0; 0 compute 2000; 0 wait -333 -333 -4446; 1 iallreduce 100 0 0; 1 wait 0 0 -4446") ==
        2.8);
  CHECK(time("0 ibcast 1000 0 6; 0 wait -333 -333 -1000; 1 ibcast 1000 0 6; 1 compute 9000; 1 waitall 1") == 9);
}

TEST_CASE("what SimGrid's traces cannot tell is refused, with the way out") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"0 alltoall 1 1 0 0; 1 alltoall 1 1 0 0", "work.txt:1: the trace does not say among which ranks"},
      {"0 barrier; 1 barrier", "`communicators: world`"},
      {"0 init; 0 Startall; 0 waitall 2", "work.txt:2: weft cannot replay the action 'startall'"},
      {"0 isend 1 0 1 0; 0 compute 5; 1 recv 0 0 1 0", "work.txt:1: the request is never waited for"},
      {"0 compute 5; 1 sendRecv 1 0 1 2 0 0; 2 compute 5", "leaves out a Sendrecv"},
      {"0 compute 5; 1 compute 5", "leaves out a Sendrecv"},
      {"0 irecv -333 0 1 0; 0 irecv -333 0 1 0; 0 waitall 2; 1 send 0 0 1 0",
       "both from any source and from MPI_PROC_NULL"},
      {"0 isend 0 0 1 0; 0 irecv 0 0 1 0; 0 waitall 1; 0 compute 5; 0 waitall 1", "set partial_waitall"},
      {"0 isend 0 0 1 0; 0 irecv 0 0 1 0; 0 waitAny 1", "does not say which 1 of the open requests"},
  }));
  const Workspace here;
  here.write("work.txt", replaced(text, "; ", "\n"));
  const Ending ending = here.command("run", on_one_switch(4, "workload: mpi-trace, file: work.txt"));
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has(cause) && has("`weft record`"));
}

TEST_CASE("a recorded MPI program takes what SimGrid's own replay takes") {
  const Workspace here;
  copy(source("scenarios/network/heat.c"), here / "heat.c");
  here.write("tree.xml", R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-7" speed="10Gf" bw="100MBps" lat="1us"
 topology="FAT_TREE" topo_parameters="2;2,4;1,1;1,1"/></platform>)");
  here.write("hosts", "n0\nn2\nn4\nn6\nn1\nn3\nn5\nn7\n");
  const Ending ending = here.shell(R"(set -e
    smpicc -O2 heat.c -o heat
    options='-np 8 -platform tree.xml -hostfile hosts --cfg=smpi/host-speed:10Gf'
    smpirun $options -trace-ti --cfg=tracing/filename:index ./heat
    smpirun $options -replay index --cfg=network/model:CM02 --cfg=network/crosstraffic:0 --cfg=network/TCP-gamma:0 \
      --cfg=smpi/send-is-detached-thresh:0 --cfg=smpi/allreduce:rdb)");
  std::smatch found;
  CAPTURE(ending.errors);
  REQUIRE(std::regex_search(ending.errors, found, std::regex("Simulation time ([0-9.]+)")));
  const std::string scenario =
      "system: network\nplatform: tree.xml\nparameters: {workload: mpi-trace, file: index, placement: hosts, "
      "communicators: world, host_speed: 10 Gf, switching: flow, switch_delay: 0, eager_limit: 0}";
  const Seconds time = completion(here.run(scenario).points.at(0));
  CHECK_THAT(time, WithinRel(std::stod(found[1]), 0.02));

  // The stored point goes by the bytes of the ranks' files too.
  REQUIRE(here.shell("for file in index_files/*rank-1.txt; do echo '0 sleep 1' >> $file; done").succeeded());
  CHECK(completion(here.run(scenario).points.at(0)) > 1 + time / 2);
}

TEST_CASE("a list of messages is sent at its times, between the ranks' hosts") {
  const std::string list = "time,source,destination,size\n10 us,0,2,4000\n0,1,2,14 kB\n";
  const PointResult point = replay("messages", list);
  CHECK_THAT(completion(point), WithinRel(20 * us, 1e-6));
  CHECK_THAT(point.interval("latency")->value, WithinRel(15 * us, 1e-6));

  const Workspace here;
  here.write("list.csv", list);
  here.write("hosts.txt", "host-3\nhost-0:2\n");
  const Results results = here.run(on_one_switch(4, "switching: flow, workload: messages, file: list.csv",
                                                 "sweep: {placement: [hosts.txt, Packed, random]}"));
  CHECK_THAT(completion(results.points[0]), WithinRel(16 * us, 1e-6));
  CHECK(results.points[1].estimate("completion_time")->status == Status::exact);
  CHECK(results.points[2].estimate("completion_time")->status == Status::converged);
}

TEST_CASE("peers' lists and placements give the times worked out by hand") {
  CHECK(microseconds("messages", "2\n1 0 3 100 3000000 0.5\n2 0 3 100 1000000 0.5\n") == 504'002);
  CHECK(microseconds("messages", "Nodes 4\nConnections 2\n1->3 start 0 size 500000\n2->3 start 0 size 500000\n") ==
        1002);
  const std::string chain =
      "Connections 4\n0->1 start 1 size 1000 send_done_trigger 1\n2->3 start 1 size 3000 recv_done_trigger 1\n"
      "1->0 trigger 1 size 5000\n3->2 trigger 1 size 1000\ntrigger id 1 ";
  CHECK(microseconds("messages", chain + "oneshot") == 11);
  CHECK(microseconds("messages", chain + "barrier count 2") == 13);
  CHECK(microseconds("messages",
                     replaced(chain, "3->2 trigger 1 size 1000", "3->2 trigger 1 size 9000") + "multishot") == 17);
  CHECK(replay("messages", chain + "barrier count 3").estimate("completion_time")->status == Status::deadlocked);
  CHECK(microseconds("schedule", goal({"x: send 5000b to 2", "x: send 5000b to 2",
                                       "x: recv 5000b from 0; x: recv 5000b from 1"})) == 12);

  const Workspace here;
  const std::string ranks =
      here.write("ranks", "rank 0=host-3 slot=0-3\nrank 1=host-3 slot=4-7\nrank 2=host-1 slot=0\n");
  CHECK(microseconds(
            "schedule",
            goal({"send 1000b to 1", "a: recv 1000b from 0; b: send 1000b to 2; b requires a", "recv 1000b from 1"}),
            ", server.bandwidth: 1 GB/s, placement: " + ranks) == 4);
}

TEST_CASE("a list's times may start late") {
  const PointResult late = replay("messages", "86400,0,1,1000\n86400.000005,0,1,1000\n");
  CHECK_THAT(completion(late) - 86400, WithinRel(8 * us, 1e-4));
  CHECK_THAT(late.interval("latency")->value, WithinRel(3 * us, 1e-6));
  CHECK_THAT(microseconds("messages", "1700000000.0000001,0,1,1000\n1700000000.0000051,0,1,1000\n"),
             WithinAbs(8, 1e-3));
  CHECK_THAT(
      microseconds("messages", "time_ns,src,dst,size\n1700000000000005100,0,1,1000\n1700000000000000100,0,1,1000\n"),
      WithinAbs(8, 1e-3));
}

TEST_CASE("messages.csv has each message of each point, and stays with its results") {
  const Workspace here;
  here.write("list.csv", "time (us),source,destination,size\n11,0,2,4000\n1,1,2,14 kB\n1,3,3,5\n");
  const std::string scenario =
      on_one_switch(4, "workload: messages, file: list.csv, list_messages: true, server.bandwidth: 5 MB/s",
                    "sweep: {size_scale: [1, 0.5]}");
  const std::string rows =
      "point,message,source,destination,size,start,arrived,acknowledged,slowdown\n"
      "0,2,3,3,5,1e-06,2e-06,,\n0,0,0,2,4000,1.1e-05,2.1e-05,,1.66667\n0,1,1,2,14000,1e-06,2.1e-05,,1.25\n"
      "1,2,3,3,2.5,1e-06,1.5e-06,,\n1,1,1,2,7000,1e-06,1e-05,,1\n1,0,0,2,2000,1.1e-05,1.5e-05,,1\n";
  const auto sorted = [](const std::string& text) {
    std::istringstream lines(text);
    return std::multiset<std::string>(std::istream_iterator<std::string>(lines), {});
  };
  here.run(scenario);
  CHECK(sorted(here.read("out/messages.csv")) == sorted(rows));
  remove(here / "out/messages.csv");
  here.run(scenario);
  REQUIRE(here.weft({"validate", "out", "--no-report"}).succeeded());
  CHECK(sorted(here.read("out/messages.csv")) == sorted(rows));
  here.run(scenario, {"--set", "size_scale=2", "--set", "list_messages=false"});
  CHECK_FALSE(exists(here / "out/messages.csv"));
  CHECK(sorted(here.read("out/earlier/1/messages.csv")) == sorted(rows));
}

TEST_CASE("messages.csv has the latencies of endless traffic under every rule") {
  const Workspace here;
  const Results results = here.run(on_one_switch(
      4, "load: 0.3, list_messages: true",
      "sweep: {switching: [store-and-forward, wormhole, router, cut-through, flow]}\nrun: {samples: 4000}"));
  std::vector<std::vector<Seconds>> latencies(results.points.size());
  CsvReader reader(here / "out/messages.csv");
  Cells row;
  for (reader.next(row); reader.next(row);) {
    latencies.at(std::stoul(row[0])).push_back(std::stod(row[6]) - std::stod(row[5]));
    REQUIRE(std::stod(row[8]) >= 1);
  }
  for (std::size_t point = 0; point < latencies.size(); ++point)
    CHECK_THAT(
        std::reduce(latencies[point].begin(), latencies[point].end()) / static_cast<double>(latencies[point].size()),
        WithinRel(results.points[point].interval("latency")->value, 0.03));
}

}  // namespace weft
