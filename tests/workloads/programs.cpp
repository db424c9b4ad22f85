#include <set>

#include "tests/support.hpp"
#include "workloads/mpi/mpi_files.hpp"
#include "workloads/ranks/goal_file.hpp"
#include "workloads/ranks/list_files.hpp"
#include "workloads/ranks/placement_file.hpp"

namespace weft {
namespace {

std::string listing(const Schedule& schedule) {
  std::string text;
  for (OperationId id = 0; id < schedule.size(); ++id) {
    const Operation& each = schedule[id];
    text += fmt::format("{} {} {} {} {} {}:", static_cast<int>(each.kind), each.rank, each.peer, each.tag, each.cpu,
                        each.amount);
    for (const Dependent then : schedule.dependents(id))
      text += fmt::format(" {} {}", then.operation(), then.on_start());
    text += '\n';
  }
  return text;
}

Schedule goal(const std::string& text) { return read_goal(Workspace().write("a.goal", text)); }
Schedule trace_in(const Path& file) {
  return read_mpi_program(filled_in<MpiSettings>({{"file", file.string()}, {"communicators", "world"}}));
}
Schedule trace(const std::string& text) { return trace_in(Workspace().write("a.txt", text)); }

std::string messages(const std::string& text, Values keys = {}) {
  const Workspace here;
  keys["file"] = here.write("a.csv", text).string();
  std::string all;
  for (const auto& [time, size, from, to, number] :
       read_message_list(filled_in<ListSettings>(keys), {"a", "b", "c"}).entries)
    all += fmt::format("{} {} {} {};", time, from, to, size);
  return all;
}

std::vector<NodeId> placement(const std::string& text) {
  return read_placement(Workspace().write("hosts", text), {"n0", "n1", "n2", "n3"});
}

}  // namespace

TEST_CASE("a GOAL schedule reads the same however it is typed") {
  const std::string clean =
      listing(goal("num_ranks 2\nrank 0 {\nl1: send 8b to 1 tag 3\nl2: calc 50 cpu 1\nl2 requires l1\n}\n"
                   "rank 1 {\nrecv 8b from -1 tag 3\n}\n"));
  CHECK(clean == "0 0 1 3 0 8: 1 false\n3 0 0 0 1 5.0000000000000004e-08:\n2 1 4294967295 3 0 8:\n");
  CHECK(listing(goal("\xEF\xBB\xBFMy schedule\r\nNUM_RANKS 2 // two\r\n\r\nRank 0\r\n{\r\n  l2 Requires l1;\r\n\tl1 : "
                     "SEND 8 B to 1 tag 3 nic 0\r\n"
                     "/* a\r\ncomment */ l2:calc 5e1 cpu 1 }\r\nrank 1{recv 8 from -1 tag 3}")) == clean);
}

TEST_CASE("a bad line of a schedule or a trace is refused with its place and cause") {
  const auto in_goal = [](const std::string& lines) {
    return refusal_of([&] { return goal("num_ranks 2\nrank 0 {\n" + lines); });
  };
  CHECK_THAT(in_goal("send 8b to 2\n}"), has("a.goal:3: expected a rank from 0 to 1, got '2'"));
  CHECK_THAT(in_goal("send 8kb to 1\n}"), has("a.goal:3: expected a size in bytes"));
  CHECK_THAT(in_goal("a: sned 8b to 1\n}"), has("a.goal:3: expected send, recv, calc"));
  CHECK_THAT(in_goal("a: calc 1\na requires b\n}"), has("a.goal:4: the label 'b' names no operation in rank 0"));
  CHECK_THAT(in_goal("a: calc 1\na: calc 2\nb: calc 1\nb requires a\n}"),
             has("a.goal:4: the label 'a' is given twice"));
  CHECK_THAT(in_goal("calc 1\n"), has("ends before the } of rank 0"));
  CHECK_THAT(in_goal("}\nrank 0 {\n}"), has("a.goal:4: rank 0 is given twice"));

  const auto in_trace = [](const std::string& lines) {
    return refusal_of([&] { return trace("0 init\n1 init\n" + lines); });
  };
  CHECK_THAT(in_trace("0 testall 2"), has("a.txt:3: weft cannot replay the action 'testall'"));
  CHECK_THAT(in_trace("0 send 2 0 10 1"), has("a.txt:3: expected a rank"));
  CHECK_THAT(in_trace("0 bcast 2 0 -1"), has("derived datatype"));
  CHECK_THAT(in_trace("0 alltoallv 10 5"), has("expected a count for each rank, but the line ends"));
  CHECK_THAT(in_trace("3 init"), has("but none of rank 2"));
}

TEST_CASE("a trace is the same as an index, a pattern or one file") {
  const Workspace here;
  here.write("t_files/r-1.txt", "0 init\n0 send 1 0 10 0\n");
  here.write("t_files/r-2.txt", "1 init\r\n1 Recv 0 0 10 0\r\n");
  const std::string whole = listing(trace("0 init\n1 init\n0 send 1 0 80\n1 recv 0 0 80\n"));
  CHECK(listing(trace_in(here / "t_files/*.txt")) == whole);
  CHECK(listing(trace_in(here.write("t", "/elsewhere/t_files/r-1.txt\nt_files/r-2.txt\n"))) == whole);
  CHECK_THAT(refusal_of([&] { return trace_in(here.write("t", "t_files/r-1.txt\nr-3.txt\n")); }),
             has("t:2: the file 'r-3.txt' is missing"));
}

TEST_CASE("a list of messages reads the same however it is saved") {
  const std::string clean = "0 0 1 1500;2.5e-06 2 0 64;";
  for (const char* text :
       {"0,0,1,1500\n2.5e-6,2,0,64\n", "time,source,destination,size\n2.5 us,c,A,64 B\n0,a,b,1.5 kB\n",
        "Flows of Monday\n\nSize (kB);Dst;Src;Start time (µs);Note\n1,5;1;0;0;x\n;;;;\n0,064;0;2;2,5\n",
        "# src dst bytes time\n0 1 1500 0\n2 0 64 2.5e-6\n",
        "time (microseconds),src,dst,size\n0,0,1,1500\n2.5,2,0,64\n",
        "startNs,srcId,dstId,sizeBytes\n0,0,1,1500\n2500,2,0,64\n",
        "flow,src,src_port,dst,sent [ms],volume_kB,fct_us\n7,0,80,1,0,1.5,9\n8,2,80,0,0.0025,0.064,9\n",
        "t,from,to,size\nus,,,B\n0,0,1,1500 # first\nt,from,to,size\n2.5,2,0,64\n",
        "2\n0 1 3 100 1500 0\n2 0 3 100 64 0.0000025\n1 0 3 100 1 1\nFirst line: the count\n",
        "2\n0 1 3 1500 0\n2 0 3 64 2.5e-6\n",
        "Nodes 3\nConnections 2\n0->1 id 1 start 0 size 1500\n2->0 id 2 start 2.5 size 64\n"}) {
    CAPTURE(text);
    CHECK(messages(text) == clean);
  }
  CHECK(messages("Connections 2\n0->1 start 0 size 1\n0->1 start 2000000 size 1\n", {{"time_unit", 1e-12}}) ==
        "0 0 1 1;2e-06 0 1 1;");
  CHECK(messages("# A run of 100 ms on one day\n|t|src|dst|size|\n|---|---|---|---|\n|0|0|1|1|\n") == "0 0 1 1;");
  CHECK_THAT(refusal_of([] { return messages("0,0,1,10\n1,0,d,10\n"); }), has("a.csv:2: expected a number"));
  CHECK_THAT(refusal_of([] { return messages("0,0,1,10\n-1,0,1,10\n"); }),
             has("a.csv:2: expected a time of at least 0"));
  CHECK_THAT(refusal_of([] { return messages("when,who,whom,much\n0,0,1,10\n"); }),
             has("a.csv:1: expected the columns"));
}

TEST_CASE("what a list of messages may mean in another way is refused by name") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"time,src,dst,size_pkts\n0,0,1,10\n", "a.csv:2: size: 'pkts' in 'size_pkts' is no unit"},
      {"time (fortnights),src,dst,size\n1,0,1,10\n", "'fortnights'"},
      {"time_cycles,src,dst,size\n1,0,1,10\n", "'cycles'"},
      {"Times in ms\n1,0,1,10\n", "speaks of 'ms'"},
      {"# time: us, size: KB\n1,0,1,10\n", "speaks of 'KB'"},
      {"# sizes in units of 1460 bytes\n0,0,1,10\n", "speaks of '1460'"},
      {"time,src,dst,log2_size\n0,0,1,10\n", "'log2'"},
      {"0;0;1;1.500\n1;0;1;20\n", "a.csv:1: '1.500' is ambiguous"},
      {"Connections 1\n0->1 start 10000000 size 5\n", "set time_unit"},
      {"unit=us\n1,0,1,10\n", "a.csv:1: weft does not understand 'unit=us'"},
      {"time,src,dst,size\n#DIV/0!,0,1,10\n1,0,1,10\n", "a.csv:2: '#DIV/0!' is a spreadsheet's error"},
      {"0 0 1 10\n#N/A 0 1 10\n", "a.csv:2: '#N/A'"},
      {"time,src,dst,size,repeat\n0,0,1,10,4\n", "a.csv:1: weft does not know what 'repeat' means"},
      {"time,src,dst,size\n0,0,1,10,4\n", "a.csv:2: '4' is in column 5"},
      {"0,0,1\n1,0,1,10\n", "a.csv:1: expected the columns"},
      {"1700000000000,0,1,10\n", "past any Unix time"},
      {"3\n0 1 3 100 5 0\n", "has 1 flow, and its first line says 3"},
      {"2\n0 1 3 100 5 0\n0 1 1 100 5 0\n", "a.csv:3: the flows differ in priority"},
      {"1\n0 1 3 10000 2.0 9.5\n", "a.csv:2: expected a size in bytes"},
      {"Connections 1\n0->1 start 0 size 5 msg 1\n", "a.csv:2: expected id, start, size, prio or a trigger, got 'msg'"},
      {"Connections 2\n0->1 start 0 size 5\n", "has 1 connection, and says 2"},
  }));
  CHECK_THAT(refusal_of([&, text = text] { return messages(text); }), has(cause));
}

TEST_CASE("ATLAHS's large tags and cpus keep apart what they keep apart") {
  const Schedule schedule = goal(
      "num_ranks 1\nrank 0 {\nsend 8b to 0 tag 5000000000 cpu 256\nsend 8b to 0 tag 705032704 cpu 0\n"
      "recv 8b from 0 tag 5000000000 cpu 256nic 0\nrecv 8b from 0 tag 4294967295 cpu 70000\nsend 8b to 0 tag "
      "90071992547409921\n"
      "send 8b to 0 tag 90071992547409920\n}");
  CHECK(schedule[0].tag == schedule[2].tag);
  CHECK(schedule[0].tag != schedule[1].tag);
  CHECK(schedule[3].tag == any_tag);
  CHECK(schedule[4].tag != schedule[5].tag);
  CHECK(schedule[0].cpu == schedule[2].cpu);
  CHECK(std::set{schedule[0].cpu, schedule[1].cpu, schedule[3].cpu}.size() == 3);
}

TEST_CASE("a placement is a list of hosts, an MPI host file or a table") {
  for (const char* text :
       {"n2\nn2\nn0\n", "2, 2, 0", "Hosts\nN2:2\n\nn0 # last\n", "n2 slots=2 max_slots=4\nn0 slots=1\n",
        "0,n2\n1,n2\n2,0\n", "My own placement\nhost;rank\nn0;2\nn2;0\nn2;1\n", "2,0\n1,2\n0,2\n", "n0 2\nn2 0\nn2 1\n",
        "1.0;2.0\n0.0;2.0\n2.0;0.0\n", "MPI rank,Host name,core\n0,n2,0\n1,n2,1\n2,n0,0\n", "0 n2 7\n1 n2 8\n2 n0 7\n",
        "host,slots\nn2,2\nn0,1\n", "# host rank\n0 2\n2 1\n2 0\n",
        "rank 2=n0 slot=0-3\nrank 0=n2 slot=1:0,1\nrank 1 = +n2 slot=4\n", "n[2,2,0]\n",
        "n2 max_slots=2\nn0.example.org\n", "2: n0\n0: n2\n1: n2\n"}) {
    CAPTURE(text);
    CHECK(placement(text) == std::vector<NodeId>{2, 2, 0});
  }
  CHECK_THAT(refusal_of([] { return placement("host,slots,state\nn1,2,down\n"); }),
             has("hosts:1: weft does not know what 'state' means"));
  CHECK_THAT(refusal_of([] { return placement("host,gpus\nn1,2\n"); }), has("'gpus'"));
  for (const char* text : {"1,3\n2,0\n", "n1 4\nn2 4\n"})
    CHECK_THAT(refusal_of([&] { return placement(text); }),
               has("hosts:1: the rows could be a list of hosts or a table"));
  CHECK_THAT(refusal_of([] { return placement("n7\nn1\n"); }),
             has("hosts:1: expected a number from 0 to 3 or a host's name"));
  CHECK_THAT(refusal_of([] { return placement("rank,host\n1,n1\n"); }), has("has no host for rank 0"));
}

}  // namespace weft
