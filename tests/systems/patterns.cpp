#include "tests/support.hpp"

namespace weft {

TEST_CASE("each pattern is stable under its capacity bound alone, and refined follows it") {
  // Four clusters of 16 nodes. The bound is set by the most nodes' worth of traffic on one channel: a gateway's, or
  // under a shift by one, a node's own.
  const auto [pattern, busiest] = GENERATE(table<std::string, double>({
      {"uniform", 16 * 48 / 63.0},
      {"hotspot, share: 20%", 48 * (0.2 + 0.8 * 16 / 63)},
      {"local, share: 50%", 8},
      {"shift", 1},
      {"shift, offset: 16", 16},
      {"transpose", 12},
      {"bit-complement", 16},
      {"bit-reverse", 12},
  }));
  const std::string system = GENERATE("multicore-clusters", "wormhole-clusters");
  CAPTURE(pattern, system);
  const bool worms = system == "wormhole-clusters";
  const PerSecond bound = 1 / (busiest * (8192 / 500e6 + (worms ? 32 : 1) * 10 * ns));
  const std::string fabric = fmt::format(
      "system: {}\nparameters: {{clusters: 4, ports: 4, levels: 3, inner.bandwidth: 500 MB/s, traffic: {{pattern: "
      "{}}}}}\n",
      system, pattern);
  const PerSecond limit = limit_of(predict(fabric).points[0], "refined");
  CHECK(limit <= 1.0001 * bound);
  if (!worms) CHECK_THAT(limit, WithinRel(bound, 1e-4));

  const Results results = run(fabric + fmt::format("sweep: {{rate: [{}, {}]}}", 0.75 * limit, 1.05 * bound));
  CHECK_THAT(error_of(results.points[0], "refined", "latency"), WithinAbs(0, 0.05));
  CHECK(results.points[1].is_saturated());
  if (busiest == 16 || busiest == 1) CHECK(results.points[1].interval("throughput")->low <= bound);
  // Flows that avoid the bottleneck go on past the bound, but no channel carries more than it can.
  CHECK(detail(results.points[1], simulation, tables::bottleneck,
               results.points[1].table(simulation, tables::bottleneck).at(0).item) <= 1.001);
}

TEST_CASE("published stays as printed under any traffic, while refined follows bursts") {
  const Results results = run(R"(system: multicore-clusters
parameters: {rate: 1200}
cases: {plain: {}, hot: {traffic.pattern: hotspot}, bursts: {traffic: {arrivals: bursty, burst: 50, duty: 2%}}}
run: {precision: 5%})");
  const auto& points = results.points;
  for (const PointResult& point : points)
    CHECK(point.predicted("published", "latency") == points[0].predicted("published", "latency"));
  CHECK(points[2].interval("latency")->low > 1.5 * points[0].interval("latency")->high);
  CHECK_THAT(error_of(points[2], "refined", "latency"), WithinAbs(0, 0.15));
}

TEST_CASE("a pattern that does not fit the nodes is refused with counts that would") {
  const auto errors = [](const std::string& parameters) {
    return Workspace()
        .command("check", "system: wormhole-clusters\nparameters: {clusters: 3, " + parameters + "}")
        .errors;
  };
  CHECK_THAT(errors("traffic.pattern: transpose"),
             has("s.yaml:2: traffic.pattern") && has("81 or 100, and there are 96"));
  CHECK_THAT(errors("traffic.pattern: bit-reverse"), has("64 or 128"));
  CHECK_THAT(errors("traffic: {pattern: hotspot, hotspot: 96}"), has("from 0 to 95"));
  CHECK_THAT(errors("traffic: {pattern: matrix, file: absent.csv}"), has("absent.csv: cannot be read"));
}

TEST_CASE("a key that no point has the pattern for gets a warning") {
  const std::string scenario = "system: multicore-clusters\nparameters: {traffic.share: 5%}\n";
  CHECK_THAT(Workspace().command("predict", scenario).errors,
             has("s.yaml:2: traffic.share has no effect unless traffic.pattern is hotspot or local"));
  CHECK(Workspace().command("predict", scenario + "sweep: {traffic.pattern: [uniform, local]}").errors.empty());
}

}  // namespace weft
