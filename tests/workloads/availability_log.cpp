#include "workloads/availability_log.hpp"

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
  CHECK_THAT(sessions_in("a,45376,45376.25\n"), has("trace_unit: 1 d"));
  CHECK_THAT(sessions_in("name,start,end\n"), has("has no row"));
}

}  // namespace weft
