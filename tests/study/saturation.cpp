#include "tests/support.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

PointResult limit_in(const std::string& scenario, const Words& flags = {}) {
  return Workspace().saturate(scenario, flags).points.at(0);
}

std::string bottleneck_of(const PointResult& point) { return point.table(simulation, tables::bottleneck).at(0).item; }

}  // namespace

TEST_CASE("a search finds where the default wormhole fabric saturates, and why") {
  const Workspace here;
  const PointResult found = here.saturate("system: wormhole-clusters").points.at(0);
  CHECK(found.interval("limit")->low >= 910);
  CHECK(found.interval("limit")->high <= 945);
  CHECK_THAT(*found.predicted("published", "limit"), to_digits(1929.3, 5));
  CHECK_THAT(bottleneck_of(found), has("ICN2 up 1"));
  CHECK(here.read("out/saturation.csv")
            .starts_with("point,along,source,value,low,high,bottleneck,note\n0,rate,simulation,9"));
}

TEST_CASE("a search along a whole number gives the last stable one") {
  CHECK(limit_in("system: optical-switch", {"--along", "cpus"}).interval("limit")->value == 6);
}

TEST_CASE("a search finds the queue's limit within 2% for 20 seeds") {
  for (int seed = 1; seed <= 20; ++seed) {
    CAPTURE(seed);
    const Interval found =
        *limit_in("system: queue\nparameters: {rate: 333}", {"--seed", std::to_string(seed)}).interval("limit");
    CHECK_THAT(found.value, WithinRel(1000, 0.02));
  }
}

TEST_CASE("a search runs at every point of the other swept keys") {
  const Results results = Workspace().saturate("system: queue\nsweep: {service_time: [1 ms, 4 ms], rate: [100, 2000]}");
  REQUIRE(results.points.size() == 2);
  CHECK(agree(results.points[0].interval("limit"), 1000));
  CHECK(agree(results.points[1].interval("limit"), 250));
}

TEST_CASE("a search reaches a target from either side") {
  // M/D/1 has a latency of 1.5 service times at half load.
  const PointResult rising = limit_in("system: queue\nparameters: {rate: 20}", {"--until", "latency=1.5ms"});
  CHECK_THAT(*rising.predicted("exact", "limit"), WithinRel(500, 1e-6));
  CHECK_THAT(rising.interval("limit")->value, WithinRel(500, 0.02));

  const PointResult falling = limit_in("system: wormhole-clusters\nparameters: {clusters: 4}",
                                       {"--until", "latency=10us", "--along", "outer.bandwidth"});
  CHECK(falling.interval("limit")->low > 500e6);
  CHECK_THAT(error_of(falling, "refined", "limit"), WithinAbs(0, 0.03));
}

TEST_CASE("shared memory and the table have limits of their own kind") {
  const std::string memory =
      "system: shared-memory\nparameters: {nodes: 4, cache_size: 128 kB}\nrun: {precision: 3%}\n";
  const double share = limit_in(memory).interval("limit")->value;
  const Results ends = run(memory + fmt::format("sweep: {{share: [1e-9, {}]}}", share));
  CHECK_THAT(ends.points[1].interval("mips")->value / ends.points[0].interval("mips")->value, WithinAbs(0.5, 0.04));

  const PointResult peak = limit_in("system: dynamic-table\nrun: {precision: 3%}");
  CHECK(peak.interval("limit")->contains(peak.predicted("refined", "limit").value()));
  CHECK(peak.interval("limit")->low > 0.8);
}

TEST_CASE("a range with no limit in it gets a message") {
  const auto output = [](const std::string& more, const Words& flags = {}) {
    return Workspace().command("saturate", "system: queue\nrun: {precision: 5%}\n" + more, flags).output;
  };
  CHECK_THAT(output("sweep: {rate: [10, 100]}"), has("has no limit in it"));
  CHECK_THAT(output("sweep: {rate: [2000, 3000]}"), has("is saturated throughout"));
  CHECK_THAT(output("", {"--until", "latency=0.5ms"}), has("the target is never met"));
  CHECK_THAT(Workspace().command("saturate", "system: queue", {"--along", "service"}).errors, has("is not a number"));
}

TEST_CASE("auto places points up to the knee, closer together near it") {
  const Results results =
      run("system: queue\nparameters: {service_time: 5 us}\nsweep: {rate: auto}\nrun: {precision: 5%}");
  const auto& points = results.points;
  CHECK(points.front().load < 0.1 * 2e5);
  CHECK_THAT(points.back().load, WithinAbs(0.94 * 2e5, 0.04 * 2e5));
  CHECK(points.back().load - points.end()[-2].load < (points[1].load - points[0].load) / 3);
  CHECK(validity_of(results).at(0).limit->source == simulation);
}

}  // namespace weft
