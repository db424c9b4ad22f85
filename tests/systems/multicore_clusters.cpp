#include "analytic/systems/multicore_clusters.hpp"

#include "platforms/platform.hpp"
#include "platforms/systems/multicore_clusters.hpp"
#include "tests/analytic/turns.hpp"
#include "tests/sim/switching.hpp"
#include "tests/support.hpp"
#include "workloads/systems/multicore_clusters.hpp"

namespace weft {
namespace {

std::string multicore(const std::string& rest) { return "system: multicore-clusters\n" + rest; }

}  // namespace

TEST_CASE("the published multi-core model gives the reference values") {
  const Results results = predict(multicore("sweep: {cores: [1, 2, 4], rate: [1e-6, 200, 500, 1000]}"));
  const std::array expected{87.413, 88.917, 91.830, 99.936, 79.384, 81.731, 87.521, 125.978, 63.326, 65.538, 72.521};
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK_THAT(*results.points[i].predicted("published", "latency") / us, WithinAbs(expected[i], 0.00051));
  CHECK(results.points[11].predicted("published", "latency") == infinity);
  CHECK_THAT(limit_of(results.points[0], "published"), to_digits(2170, 4));
  CHECK_THAT(limit_of(results.points[4], "published"), to_digits(1265.8, 5));
  CHECK_THAT(limit_of(results.points[8], "published"), to_digits(949.4, 4));
  const auto inside = [&](std::size_t point) {
    return *results.points[point].predicted("published", "internal_share");
  };
  CHECK_THAT(1 - inside(0) / inside(4), to_digits(0.508, 3));
  CHECK_THAT(1 - inside(0) / inside(8), to_digits(0.756, 3));
}

TEST_CASE("with more cores than clusters the report says why there is no prediction") {
  const Workspace here;
  REQUIRE(here.command("run", multicore("parameters: {cores: 16, rate: 20}")).succeeded());
  CHECK_THAT(here.read("out/report.html"), has("more cores per node than clusters"));
  CHECK_THAT(here.read("out/results.csv"), has(",published,,,,"));
}

TEST_CASE("the multi-core simulation gives the reference values") {
  const Results results = run(multicore("sweep: {rate: [0.01, 200, 500, 1000, 1500, 1900]}\nrun: {samples: 1e6}"));
  const std::array expected{90.2, 91.6, 94.3, 102.0, 121.3, 188.0};
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK_THAT(results.points[i].interval("latency")->value / us, WithinRel(expected[i], i == 5 ? 0.03 : 0.01));
}

TEST_CASE("a lone message takes the time worked out by hand on each kind of route") {
  const auto parameters = filled_in<multicore_clusters::Parameters>(
      {{"chips", 2.0}, {"cores", 2.0}, {"on_chip.bandwidth", 8192e6}, {"between_chips.latency", 3 * us}});
  const Fabric channels = fabric(parameters, platform(parameters));
  const auto timing = Timing::of(channels, 8192, 1, 1);
  const auto to = [&](NodeId core) {
    return timing.scale.seconds(deliveries_of(store_and_forward, timing, {{0, channels.route(0, core)}}).at(0).time) /
           us;
  };
  CHECK_THAT(to(1), WithinRel(1, 1e-9));
  CHECK_THAT(to(2), WithinRel(1 + 3 + 1, 1e-9));
  CHECK_THAT(to(16), WithinRel(1 + 3 + 2 * 8.197 + 2 * 8.202 + 3 + 1, 1e-9));
  CHECK_THAT(to(128), WithinRel(1 + 3 + 6 * 16.394 + 3 + 1, 1e-9));
}

TEST_CASE("counting the cores' turns gives what following every route gives") {
  const Values buses = GENERATE(Values{}, Values{{"on_chip.latency", us}}, Values{{"between_chips.latency", us}},
                                Values{{"on_chip.latency", us}, {"between_chips.latency", us}, {"locality", 0.6}});
  auto parameters = filled_in<multicore_clusters::Parameters>(buses);
  parameters.shape = {3, 4, 2};
  parameters.chips = GENERATE(1U, 3U);
  parameters.cores = GENERATE(1U, 2U);
  const Fabric channels = fabric(parameters, platform(parameters));
  CHECK(same_turns(turns_of(parameters, channels), turns_by_routes(channels, traffic(parameters))));
}

TEST_CASE("the refined multi-core model is within 3% at 85% of saturation") {
  const std::string parameters =
      GENERATE("cores: 1", "cores: 8, chips: 2, locality: 0.2", "cores: 2, locality: 0.9",
               "cores: 4, chips: 2, locality: 0.5, on_chip.bandwidth: 2 GB/s, between_chips.bandwidth: 1 GB/s");
  CAPTURE(parameters);
  const std::string fabric = multicore("parameters: {" + parameters + "}\n");
  const double limit = limit_of(predict(fabric).points[0], "refined");
  const Results results = run(fabric + fmt::format("sweep: {{rate: [{}, {}]}}", 0.85 * limit, 1.03 * limit));
  CHECK_THAT(error_of(results.points[0], "refined", "latency"), WithinAbs(0, 0.03));
  CHECK(results.points[1].estimate("latency")->status == Status::saturated);
}

}  // namespace weft
