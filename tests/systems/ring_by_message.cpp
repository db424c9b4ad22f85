// The rings' fast path against its twin, `detail: message`.
#include <regex>

#include "core/random.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

/// Each ring by the fast path, and then by its twin.
std::string both_ways(const std::string& parameters, const std::string& run) {
  return fmt::format(
      "system: shared-memory\nparameters: {{{}}}\nrun: {{{}}}\n"
      "sweep: {{architecture: [ring-uma, ring-numa], detail: [transaction, message]}}\n",
      parameters, run);
}

void check_agreement(const Results& results, const Words& metrics) {
  REQUIRE(results.points.size() == 4);
  for (const std::size_t fast : {0U, 2U}) {
    CHECK(results.points[fast].seed == results.points[fast + 1].seed);
    for (const std::string& metric : metrics) {
      CAPTURE(fast, metric);
      const Interval twin = results.points[fast + 1].interval(metric).value();
      CHECK(agree(results.points[fast].interval(metric), twin.value, twin.half_width()));
    }
  }
}

/// Four processors that share 24 lines of 64 bytes.
std::string random_trace() {
  Random random(1);
  std::string trace;
  for (int reference = 0; reference < 1000; ++reference) {
    const int processor = random.below(4);
    const char operation = random.chance(0.3) ? 'w' : 'r';
    trace += fmt::format("{} {} {:x}\n", processor, operation, 64 * random.below(24));
  }
  return trace;
}

/// The platform file of a ring of four, with these latencies in place of 1.25 µs each.
std::string ring_with(const Workspace& here, const std::map<std::string, std::string>& latencies) {
  const std::string files = here.command("platform", "system: shared-memory\nparameters: {nodes: 4}").output;
  std::string xml = here.read(files.substr(0, files.find('\n')));
  for (const auto& [fibre, latency] : latencies) {
    const std::regex stated(fmt::format(R"((<link id="{}"[^>]* latency=")[^"]*)", fibre));
    REQUIRE(std::regex_search(xml, stated));
    xml = std::regex_replace(xml, stated, fmt::format("$01{}", latency));
  }
  return xml;
}

}  // namespace

TEST_CASE("detail: message gives the fast path's counts of a trace, and its times") {
  const Workspace here;
  here.write("t.txt", random_trace());
  const Results results = here.run(both_ways(
      "workload: trace, trace: t.txt, order: file, nodes: 4, line_size: 64, cache_size: 512, ways: 2", "samples: 1e4"));
  for (const char* count :
       {"read_misses", "write_misses", "upgrades", "invalidations", "dirty_evictions", "dirty_fetches"}) {
    CAPTURE(count);
    const double expected = results.points[0].interval(count)->value;
    CHECK(expected > 20);
    for (const PointResult& point : results.points) CHECK(point.interval(count)->value == expected);
  }
  check_agreement(results, {"access_time", "run_time", "wavelengths_filled"});
}

TEST_CASE("detail: message gives the fast path's times in steady state") {
  const std::string parameters =
      GENERATE("nodes: 8, cache_size: 64 kB", "nodes: 2, cache_size: 64 kB, length: 1000 km, share: 1e-8",
               "nodes: 9, layout: grid, cache_size: 64 kB, share: 0.05, wavelengths: 1, bandwidth: 100 Mbps",
               "nodes: 6, workload: drawn, share: 0.05, memory_time: 0");
  CAPTURE(parameters);
  check_agreement(run(both_ways(parameters, "samples: 3e4")),
                  {"access_time", "mips", "read_time", "write_time", "token_wait", "wavelengths_filled", "hit_ratio"});
}

TEST_CASE("detail: message gives the fast path's times where the nodes fight over few lines") {
  check_agreement(run(both_ways("nodes: 16, cache_size: 64 kB, shared_size: 1 MB, share: 0.1", "samples: 2e5")),
                  {"access_time", "mips", "token_wait", "blocked_share", "hit_ratio"});
}

TEST_CASE("the token follows the fibres of an edited platform file") {
  const Workspace here;
  here.write("p.xml", ring_with(here, {{"fibre-0-1", "2.25us"}, {"fibre-2-3", "0us"}}));
  // A lap takes 2.25 + 1.25 + 0 + 1.25 + 4 × 3 = 16.75 µs. Every access is a read that misses, and verifies for a lap.
  const Results results = here.run(
      both_ways("nodes: 4, workload: drawn, hit_ratio: 0, read_ratio: 1", "samples: 2000") + "platform: p.xml");
  for (const PointResult& point : results.points)
    CHECK_THAT(detail(point, "simulation", "terms", "verify"), WithinRel(16.75 * us, 1e-9));
  check_agreement(results, {"access_time", "token_wait"});
}

TEST_CASE("detail: message refuses a lap that takes no time") {
  const Workspace here;
  here.write("p.xml", ring_with(here, {{"fibre-\\d-\\d", "0us"}}));
  const Ending ending = here.command(
      "run", "system: shared-memory\nparameters: {nodes: 4, interface_time: 0, detail: message}\nplatform: p.xml",
      {"--no-report"});
  CHECK(ending.exit_status != 0);
  CHECK_THAT(ending.output + ending.errors, has("needs a lap that takes time"));
}

}  // namespace weft
