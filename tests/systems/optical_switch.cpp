#include "tests/support.hpp"

namespace weft {
namespace {

std::string optical(const std::string& rest) { return "system: optical-switch\n" + rest; }

}  // namespace

TEST_CASE("the published optical model gives the reference values") {
  const Results results = predict(optical("sweep: {cpus: [2, 6, 7, 8, 18, 19]}"));
  const auto published = [&](std::size_t point, const char* metric) {
    return *results.points[point].predicted("published", metric) / ns;
  };
  CHECK_THAT(published(0, "scheduler_wait"), to_digits(0.198, 3));
  CHECK_THAT(published(0, "delay_line_wait"), to_digits(0.091, 2));
  CHECK_THAT(published(1, "scheduler_wait"), to_digits(12.943, 5));
  CHECK_THAT(published(1, "delay_line_wait"), to_digits(0.639, 3));
  CHECK((published(2, "delay_line_drift") < 0 && published(3, "delay_line_drift") > 0));
  CHECK((published(4, "scheduler_drift") < 0 && published(5, "scheduler_drift") > 0));
  CHECK_THAT(results.points[1].predictions.at("published").notes.at("delay_line_wait"), has("reconstruction"));
}

TEST_CASE("a scheduling unit is an M/D/1 queue from 10% to 95% load") {
  const Results results =
      run(optical("parameters: {contention: output, units: 4, cpus: 10, packet_size: 500}\n"
                  "sweep: {rate: [1e5, 3e5, 5e5, 7e5, 9e5, 9.5e5]}\nrun: {samples: 2e6, confidence: 99%}"));
  for (const PointResult& point : results.points) {
    const Ratio load = point.load / 1e6;
    CHECK(agree(point.interval("scheduler_wait"), 100 * ns * load / (2 * (1 - load))));
  }
}

TEST_CASE("the delay line gives the reference values and saturates at 7 CPUs") {
  const Results results = run(optical("sweep: {cpus: {from: 2, to: 7}}\nrun: {max_samples: 8e6}"));
  const std::array expected{0.915, 1.76, 3.30, 7.3, 46.9};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK_THAT(results.points[i].interval("delay_line_wait")->value / ns, WithinRel(expected[i], i == 4 ? 0.05 : 0.03));
    CHECK_THAT(error_of(results.points[i], "refined", "delay_line_wait"), WithinAbs(0, i == 4 ? 0.06 : 0.03));
  }
  CHECK(results.points[5].estimate("delay_line_wait")->status == Status::saturated);
  CHECK(agree(results.points[5].interval("scheduler_wait"), 14.300 * ns));
}

TEST_CASE("the refined optical model holds on the full machine") {
  const Results results =
      run(optical("parameters: {contention: output}\nsweep: {remote_share: [0, 0.1, 0.8]}\nrun: {max_samples: 3e6}"));
  CHECK_THAT(results.points[0].interval("delay_line_wait")->value / ns, WithinRel(0.024, 0.03));
  for (const PointResult& point : results.points)
    for (const char* metric : {"scheduler_wait", "delay_line_wait", "latency"})
      CHECK_THAT(error_of(point, "refined", metric), WithinAbs(0, 0.03));
}

TEST_CASE("behind a saturated master both waits are still measured") {
  const PointResult point = run(optical("parameters: {cpus: 3, remote_share: 0.1}\nrun: {precision: 2%}")).points[0];
  CHECK(point.estimate("latency")->status == Status::saturated);
  CHECK(point.predicted("refined", "latency") == infinity);
  CHECK_THAT(error_of(point, "refined", "delay_line_wait"), WithinAbs(0, 0.05));
}

TEST_CASE("with no loops allowed the loss is counted") {
  const PointResult point = run(optical("parameters: {max_loops: 0}\nrun: {samples: 300000}")).points[0];
  const auto count = [&](const char* item) { return detail(point, simulation, tables::messages, item); };
  CHECK(count("born") == count("delivered") + count("lost") + count("in flight"));
  CHECK_THAT(count("lost") / count("born"), WithinRel(0.96 / 1.96, 0.02));
  CHECK_THAT(error_of(point, "refined", "loss"), WithinAbs(0, 0.02));
}

}  // namespace weft
