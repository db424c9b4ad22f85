#include "output/result_files.hpp"
#include "tests/programs.hpp"

namespace weft {
namespace {

/// Under the parts of tests/extension/parts.cpp. On the links, a byte takes 1 ns and the wire 1 µs.
Results run_extended(const std::string& keys, const std::string& sweep) {
  const Workspace here;
  here.write("s.yaml", fmt::format("system: network\nsweep: {{{}}}\nparameters: {{topology.kind: twin-switches, "
                                   "link: {{bandwidth: 1 GB/s, latency: 1 us}}, {}}}",
                                   sweep, keys));
  const Ending ending = run_program({WEFT_EXTENDED, "run", "s.yaml", "-q", "-o", "out"}, here.path()).value();
  INFO(ending.errors);
  REQUIRE(ending.succeeded());
  return read_results(here / "out");
}

}  // namespace

TEST_CASE("four parts from one file of their own run from a scenario") {
  const Results results = run_extended("switching: circuit, circuit_setup: 3 us, workload: echo, echoes: 3",
                                       "routing: [minimal, last-port]");
  // Three set-ups, three trips over two wires and two pauses, and 7,000 B at the speed of either port.
  CHECK_THAT(completion(results.points.at(0)), WithinRel((9 + 6 + 10 + 7) * us, 1e-6));
  CHECK_THAT(completion(results.points.at(1)), WithinRel((9 + 6 + 10 + 14) * us, 1e-6));
}

TEST_CASE("a new topology, routing and workload run under the rules that weft has") {
  const Results results =
      run_extended("routing: last-port, workload: echo, switch_delay: 0", "switching: [flow, store-and-forward]");
  CHECK_THAT(completion(results.points.at(0)), WithinRel((4 + 5 + 6) * us, 1e-6));
  CHECK_THAT(completion(results.points.at(1)), WithinRel((4 + 5 + 12) * us, 1e-6));
}

TEST_CASE("a new switching rule carries endless traffic on its timers") {
  const Results results =
      run_extended("switching: circuit, message_size: 1 kB, topology.twin_hosts: 8", "rate: [1e3, 4e5]");
  for (const PointResult& point : results.points) CHECK_THAT(point.interval("latency")->value, WithinRel(4 * us, 1e-6));
}

}  // namespace weft
