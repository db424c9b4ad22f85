#include "tests/support.hpp"

namespace weft {
namespace {

/// Rates that differ in their seventh digit have seeds of their own.
void check_coverage(double rate, const std::string& stop) {
  const Results results = run(fmt::format(
      "system: queue\nsweep: {{rate: {{from: {}, to: {}, points: 1000}}}}\nrun: {{{}}}", rate, rate + 1e-3, stop));
  const auto covered = std::ranges::count_if(results.points, [](const PointResult& point) {
    return point.interval("wait").value().contains(point.predicted("exact", "wait").value());
  });
  fmt::print("{} of {} intervals hold the mean\n", covered, results.points.size());
  CHECK(covered >= 930);
  CHECK(covered < 1000);
}

}  // namespace

TEST_CASE("intervals cover at 30% load with fixed samples") { check_coverage(300, "samples: 20000"); }
TEST_CASE("intervals cover at 90% load with fixed samples") { check_coverage(900, "samples: 100000"); }
TEST_CASE("intervals cover at 30% load when stopping at a precision") { check_coverage(300, "precision: 3%"); }
TEST_CASE("intervals cover at 90% load when stopping at a precision") { check_coverage(900, "precision: 10%"); }

TEST_CASE("intervals cover under heavy-tailed sizes, on two links and on many") {
  // Each host's link is shared by its flows alike, which slows each by 1 / (1 - load) on average, whatever the sizes.
  const int hosts = GENERATE(2, 32);
  const Workspace here;
  here.write("sizes.txt", "100 0\n1000 80\n10000 97\n100000 99.7\n1000000 100\n");
  const Results results = here.run(fmt::format(
      "system: network\nparameters: {{topology: {{kind: fat-tree, ports: {}, levels: 1}}, switching: flow, "
      "switch_delay: 0, "
      "traffic.pattern: shift, message_sizes: sizes.txt}}\nsweep: {{load: {{from: 0.25, to: 0.250001, points: 150}}}}\n"
      "run: {{precision: 25%}}",
      hosts));
  const auto covered = std::ranges::count_if(
      results.points, [](const PointResult& point) { return point.interval("slowdown").value().contains(4.0 / 3); });
  fmt::print("{} of {} intervals hold the mean slowdown on {} links\n", covered, results.points.size(), hosts);
  CHECK(covered >= 140);
}

TEST_CASE("the queue gives the M/D/1 and M/M/1 results") {
  const Results results = run("system: queue\nsweep: {service: [constant, exponential]}\nrun: {confidence: 99%}");
  CHECK(results.points[0].predicted("exact", "wait") == 0.5e-3);
  CHECK(results.points[1].predicted("exact", "wait") == 1e-3);
  CHECK(agree(results.points[0].interval("wait"), 0.5e-3));
  CHECK(agree(results.points[1].interval("wait"), 1e-3));
  CHECK(agree(results.points[1].interval("latency_p99"), std::log(100) / 500));
  CHECK(agree(results.points[1].interval("throughput"), 500));
}

TEST_CASE("an overloaded queue is saturated and still has a throughput") {
  const Results results = run("system: queue\nsweep: {rate: [970, 1030, 50000]}\nrun: {precision: 5%}");
  CHECK(results.points[0].estimate("wait")->status == Status::converged);
  for (const PointResult& point : {results.points[1], results.points[2]}) {
    CHECK(point.estimate("wait")->status == Status::saturated);
    CHECK_FALSE(point.interval("wait"));
    CHECK(agree(point.interval("throughput"), 1000));
  }
}

TEST_CASE("a run that gives up is imprecise") {
  const Estimate wait = *run("system: queue\nrun: {precision: 0.01%, max_samples: 30000}").points[0].estimate("wait");
  CHECK(wait.status == Status::imprecise);
  CHECK(wait.samples == 30000);
}

}  // namespace weft
