#include "tests/support.hpp"

namespace weft {
namespace {

std::string wormhole(const std::string& rest) { return "system: wormhole-clusters\n" + rest; }

constexpr const char* slow_outside =
    "message_flits: 64, rate: 100, outer: {bandwidth: 300 MB/s, network_latency: 50 ns, switch_latency: 20 ns}";

}  // namespace

TEST_CASE("the published wormhole model gives the reference values") {
  const Results results = predict(wormhole("sweep: {rate: [1e-6, 200, 400, 600, 800]}"));
  const std::array expected{20.0957, 23.2882, 27.1392, 31.9013, 37.9915};
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK_THAT(*results.points[i].predicted("published", "latency") / us, to_digits(expected[i], 6));
  CHECK_THAT(limit_of(results.points[0], "published"), to_digits(1929.3, 5));

  const Results slow =
      predict(wormhole(fmt::format("parameters: {{{}}}\nsweep: {{heterogeneity: [0, 0.2]}}", slow_outside)));
  CHECK_THAT(*slow.points[0].predicted("published", "latency") / us, to_digits(79.9317, 6));
  CHECK_THAT(*slow.points[1].predicted("published", "latency") / us, to_digits(80.9505, 6));
  CHECK_THAT(limit_of(slow.points[0], "published"), to_digits(576.57, 5));
  CHECK_THAT(limit_of(slow.points[1], "published"), to_digits(480.48, 5));
}

TEST_CASE("the wormhole simulation gives the reference values") {
  const auto [parameters, value, half_width] = GENERATE(table<std::string, double, double>({
      {"rate: 0.001", 20.194, 0.0005},
      {"rate: 200", 22.84, 0.02},
      {"rate: 400", 27.46, 0.04},
      {"rate: 600", 37.65, 0.15},
      {"rate: 800", 79.7, 1},
      {std::string(slow_outside) + ", heterogeneity: 0.2", 79.9, 0.1},
      {"rate: 400, inner.network_latency: 400 ns, outer.network_latency: 400 ns", 37.07, 0.04},
  }));
  const Results results = run(wormhole("run: {samples: 2e6}\nparameters: {" + parameters + "}"));
  CHECK(agree(results.points[0].interval("latency"), value * us, half_width * us));
}

TEST_CASE("the default wormhole fabric saturates near 931 /s") {
  const Results results = run(wormhole("sweep: {rate: [900, 960, 46550]}\nrun: {precision: 5%}"));
  CHECK(results.points[0].estimate("latency")->status == Status::converged);
  for (const PointResult& point : {results.points[1], results.points[2]}) {
    CHECK(point.estimate("latency")->status == Status::saturated);
    const auto count = [&](const char* item) { return detail(point, simulation, tables::messages, item); };
    CHECK(count("born") == count("delivered") + count("in flight"));
    CHECK(count("in flight") < 500'000);
  }
  CHECK(agree(results.points[1].interval("throughput"), 931, 10));
}

TEST_CASE("the refined wormhole model is within 5% on latency and on saturation") {
  const std::string parameters =
      GENERATE("clusters: 32", "clusters: 32, ports: 4, levels: 4, message_flits: 3",
               "clusters: 32, message_flits: 128, heterogeneity: 0.4", "clusters: 9, levels: 1",
               "clusters: 2, ports: 4, levels: 1, heterogeneity: 0.4", "clusters: 1, levels: 4, message_flits: 128",
               "clusters: 1, ports: 4, levels: 3, message_flits: 3",
               "clusters: 3, ports: 4, message_flits: 5, heterogeneity: 0.2");
  CAPTURE(parameters);
  const std::string fabric = wormhole("parameters: {" + parameters + "}\n");
  const double limit = limit_of(predict(fabric).points[0], "refined");
  const Results near = run(fabric + fmt::format("sweep: {{rate: [{}, {}]}}\nrun: {{precision: 10%, max_samples: 1e6}}",
                                                limit / 1.05, limit / 0.95));
  CHECK(near.points[0].estimate("latency")->status != Status::saturated);
  CHECK(near.points[1].estimate("latency")->status == Status::saturated);
  for (const PointResult& point :
       run(fabric + fmt::format("sweep: {{rate: [{}, {}]}}\nrun: {{max_samples: 1e6}}", 0.4 * limit, 0.75 * limit))
           .points)
    CHECK_THAT(error_of(point, "refined", "latency"), WithinAbs(0, 0.05));
}

TEST_CASE("detail: flit changes no latency") {
  const Results results =
      run(wormhole("parameters: {clusters: 4, rate: 2000}\nsweep: {detail: [message, flit]}\nrun: {samples: 5000}"));
  CHECK(results.points[0].interval("latency")->value == results.points[1].interval("latency")->value);
}

TEST_CASE("a channel's utilisation is its rate of messages times its holding time") {
  const Results results = run(wormhole("parameters: {rate: 600}\nrun: {samples: 300000}"));
  const auto rows = results.points[0].table(simulation, tables::channels);
  const auto row = std::ranges::find(rows, "ICN2 up 1", &Detail::item);
  REQUIRE(row != rows.end());
  CHECK_THAT(row[0].value, WithinRel(600 * 32 * 992.0 / 1023 * row[1].value, 0.01));
}

}  // namespace weft
