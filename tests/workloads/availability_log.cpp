#include "workloads/availability_log.hpp"

#include <array>

#include "tests/support.hpp"

namespace weft {
namespace {

std::string sessions_in(const std::string& text, const char* name = "t.csv") {
  const Workspace here;
  std::string result;
  const std::string refusal = refusal_of([&] {
    const AvailabilityLog log = read_availability(here.write(name, text), 1);
    for (const auto& [start, end] : log.sessions) result += fmt::format("{}-{} ", start, std::min(end, log.span));
  });
  return result + refusal;
}

}  // namespace

TEST_CASE("an availability log reads alike in every form") {
  const std::string text = GENERATE(
      as<std::string>{}, "a,0,60\nb,30,120\n", "b;1030;1120\r\n\r\na;1000;1060\r\n",
      "\uFEFFOur lab,2024\n\nEnd\tHost\tStart time\n60\ta\t0\n120\tb\t30", "a,0,40\na,20,50\na,50,60\nb,30,120\n",
      "0,add,a\n30,JOIN,b\n60,Remove,a\n120,down,b\n", "machine,event,time\nb,leave,120\na,up,0\nb,up,30\na,down,60\n",
      "0,add,a\n10,add,a\n20,remove,a\n60,remove,a\n30,add,b\n50,remove,b\n50,add,b\n120,add,b\n",
      "a\t1\t 0 60\nb\t2\t 30 50 40 120\n",
      "a,2024-02-29T23:59:00Z,2024-03-01T01:00:00+01:00\nb,2024-02-29 23:59:30.000,2024-03-01 00:01\n",
      "a,3/25/2024 11:59 PM,3/26/2024 12:00 AM\nb,3/25/2024 11:59:30 PM,3/26/24 0:01\n",
      "a;25.03.2024 23:59;26.03.2024\nb;25 Mar 2024 23:59:30;26/03/2024 00:01\n");
  CAPTURE(text);
  CHECK(sessions_in(text) == "0-60 30-120 ");
}

TEST_CASE("an availability log is read by the names in its header") {
  const std::string text = GENERATE(
      as<std::string>{}, "id,node_name,cores,startTime,endTime\n1,a,4,0,60\n2,b,4,30,120\n",
      "server,boot,shutdown\na,0,60\nb,30,120\n", "host;start;duration\na;0;60\nb;30;90\n",
      "machine,start (min),end (min)\na,0,1\nb,0.5,2\n",
      "time_ms,action,pc\n0,add,a\n30000,add,b\n60000,remove,a\n120000,remove,b",
      "# end host begin\n60\ta\t0\n120\tb\t30\n", "end host begin\n60;a;0\n120;b;30\n",
      "# end host begin\n60 a 0\n120 b 30\n",
      "node,instance_type,start,end,end_reason\na,p3,0,60,down\nb,p2,30,120,up\n",
      "date,time,event,host\n2024-03-25,14:30:00,add,a\n2024-03-25,14:30:30,add,b\n2024-03-25,14:31:00,remove,a\n"
      "2024-03-25,14:32:00,remove,b\n",
      "a 2024-03-25 14:30:00 2024-03-25 14:31:00\nb 2024-03-25 14:30:30 2024-03-25 14:32:00\n",
      "Rechner;von;bis\na;25.03.2024 14:30;25.03.2024 14:31\nb;25.03.2024 14:30:30;25.03.2024 14:32\n",
      "machine,start,end\n,ms,ms\na,0,60000\nb,30000,120000\n", "a,0,60,60,lab\nb,30,120,90,lab\n");
  CAPTURE(text);
  CHECK(sessions_in(text) == "0-60 30-120 ");
}

TEST_CASE("a state column of an availability log is never ignored") {
  const std::string text =
      GENERATE(as<std::string>{}, "node,start,end,state\na,0,60,up\na,60,120,down\nb,0,30,down\nb,30,120,up\n",
               "a,0,60,up\na,60,120,DOWN\nb,30,120,Up\n", "node,up,start,end\na,1,0,60\na,0,60,120\nb,1,30,120\n",
               "Available;Host;From;To\nTRUE;a;0;60\nFALSE;a;60;99\nTRUE;b;30;120\n",
               "node,start,end,condition\na,0,60,online\nb,0,30,offline\nb,30,120,online\n",
               "time,host,status\n0,a,1\n0,b,0\n30,a,1\n30,b,1\n60,a,0\n60,b,1\n120,a,0\n120,b,1\n");
  CAPTURE(text);
  CHECK(sessions_in(text) == "0-60 30-120 ");
}

TEST_CASE("a table of the Failure Trace Archive is read, and the run says what it read") {
  std::string rows;
  // Machine n is up for n hours, down for as long, and then up until the 30th hour.
  for (int node = 1; node <= 6; ++node) {
    const std::array hours{0, node, 2 * node, 30};
    for (std::size_t event = 0; event < 3; ++event)
      rows += fmt::format("{}\t0\t{}\t1\tNULL\t{}\t{}\t{}\tNULL\n", event, node, event == 1 ? 0 : 1,
                          1'200'000'000 + 3600 * hours.at(event), 1'200'000'000 + 3600 * hours.at(event + 1));
  }
  const Workspace here;
  here.write("t.tab",
             "# event_id\tcomponent_id\tnode_id\tplatform_id\tnode_name\tevent_type\tevent_start_time\t"
             "event_end_time\tevent_end_reason\n" +
                 rows);
  const std::string scenario = "system: dynamic-table\nparameters: {churn: trace, trace: t.tab}";
  CHECK_THAT(here.run(scenario).points.at(0).interval("mean_available")->value, WithinRel(6 - 21.0 / 30, 1e-9));
  const std::string summary = "Read t.tab: 6 machines over 30 h, with times in units of 1 s";
  CHECK_THAT(here.command("check", scenario).output, has(summary));
  CHECK_THAT(here.weft({"run", "s.yaml", "--no-report"}).errors, has(summary));
  CHECK_THAT(here.command("check", scenario, {"--set", "trace_unit=1 ms"}).output, has("units of 1 ms"));
  CHECK_THAT(sessions_in(rows), has("has no header, and column"));
}

TEST_CASE("a table that is not understood is refused, and not read by position") {
  CHECK_THAT(sessions_in("host,cpu,memory\na,4,16\nb,8,32\n"), has("t.csv:1: weft does not understand the header"));
  CHECK_THAT(sessions_in("job,submit,wait,run\n1,0,5,9\n"), has("t.csv:1: weft does not understand the header"));
  CHECK_THAT(sessions_in("node,failure_start,failure_end\na,0,9\n"), has("t.csv:1") && has("lists outages"));
  CHECK_THAT(sessions_in("node,start,end,state\na,0,9,up\na,9,20,draining\n"), has("t.csv:3: state"));
  CHECK_THAT(sessions_in("node,start,end,failed\na,0,9,0\n"), has("t.csv:1: 'failed'"));
  CHECK_THAT(sessions_in("a,0,9,1\na,9,20,0\n"), has("column 4 may be a state"));
  CHECK_THAT(sessions_in("a,7,10,20\nb,8,15,30\n"), has("column 4 may be an end"));
  CHECK_THAT(sessions_in("a,0,90,up\na,10,20,down\n"), has("t.csv:2: 'a' is both up and down"));
}

TEST_CASE("a faulty availability log is refused with its line") {
  CHECK_THAT(sessions_in("0,add,a\n5,remove,b\n"), has("t.csv:2: 'b' leaves, but has not joined"));
  CHECK_THAT(sessions_in("0,add,a\n5,remove,a\n6,remove,a\n"), has("t.csv:3: 'a' leaves"));
  CHECK_THAT(sessions_in("a,0,9\nb,7,3\n"), has("t.csv:2: end: 'b' ends before its start"));
  CHECK_THAT(sessions_in("a,0,9\nb,7"), has("t.csv:2") && has("cut off"));
  CHECK_THAT(sessions_in("a,0\nb,7,9\nc,7,9"), has("t.csv:1") && has("cut off"));
  CHECK_THAT(sessions_in("0,add,a\n5,rem"), has("t.csv:2") && has("cut off"));
  CHECK_THAT(sessions_in("a 1 0 9\nb 2 1 2 3", "t.avt"), has("t.avt:2") && has("cut off"));
  CHECK_THAT(sessions_in("a,3/4/2024,3/5/2024\n"), has("t.csv:1") && has("ambiguous"));
  CHECK_THAT(sessions_in("a,0,9\nb,2024-01-01,2024-01-02\n"), has("t.csv:2") && has("numbers"));
  CHECK_THAT(sessions_in("a,2023-01-01,2023-02-01\nb,2023-02-29,2023-03-02\n"), has("t.csv:2"));
  CHECK_THAT(sessions_in("a,45376,45376.25\n"), has("would last 250 ms") && has("trace_unit: 1 d"));
  CHECK(sessions_in("node,start [d],end [d]\na,45376,45376.25\n") == "0-21600 ");
  CHECK_THAT(sessions_in("a,1700000000000,1700000060000\n"), has("trace_unit: 1 ms"));
  CHECK_THAT(sessions_in("a,1700000000000000,1700000060000000\n"), has("trace_unit: 1 us"));
  CHECK_THAT(sessions_in("name,start,end\n"), has("has no row"));
}

}  // namespace weft
