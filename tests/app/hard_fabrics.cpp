// Fabrics and loads on which a short run misleads.
#include <sstream>

#include "core/text.hpp"
#include "tests/support.hpp"
#include "validate/comparison.hpp"

namespace weft {
namespace {

/// A folder with the scenarios of tests/fabrics.
class Fabrics : public Workspace {
 public:
  Fabrics() { copy(source("tests/fabrics"), path()); }

  PointResult point(const char* name, const Words& flags = {}) const { return run(read(name), flags).points.at(0); }
  PointResult limit(const char* name, const Words& flags = {}) const {
    return saturate(read(name), flags).points.at(0);
  }
};

std::string bottleneck_of(const PointResult& point) { return point.table(simulation, tables::bottleneck).at(0).item; }

}  // namespace

TEST_CASE("a search on a fast fat tree holds its capacity at any precision") {
  // A leaf's 32 hosts send 992 of every 1,023 messages over its 16 links up.
  const PerSecond capacity = 50e9 / 4096 * 16 / 32 * 1023 / 992;
  const std::string precision = GENERATE("20%", "5%", "0.01%");
  const Interval found = *Fabrics().limit("fast-tree.yaml", {"--set", "run.precision=" + precision}).interval("limit");
  CHECK(found.contains(capacity));
  CHECK(found.high < 1.1 * capacity);
}

TEST_CASE("auto places stable points on a fast fat tree") {
  const Fabrics here;
  const Results results = here.run(here.read("fast-tree.yaml"), {"--set", "rate=auto", "--set", "run.max_samples=3e5"});
  CHECK(results.points.size() == 11);
  CHECK_THAT(results.points.back().load, WithinRel(0.95 * 6.294e6, 0.01));
  for (const PointResult& point : results.points) {
    CHECK_FALSE(point.is_saturated());
    CHECK(compare(results, point, "refined", "max_utilisation").verdict != Verdict::fails);
  }
}

TEST_CASE("a search finds one slow host among 200") {
  const PointResult found = Fabrics().limit("one-slow-host.yaml");
  CHECK(found.interval("limit")->contains(125e6 / 8192));
  CHECK_THAT(found.interval("limit")->value, WithinRel(15'259, 0.005));
  CHECK_THAT(bottleneck_of(found), has("slow_"));
}

TEST_CASE("one overloaded channel saturates a point, however little it carries") {
  const Fabrics here;
  CHECK(here.point("hotspot-512.yaml").estimate("latency")->status == Status::saturated);
  CHECK_THAT(here.limit("hotspot-512.yaml").interval("limit")->value, WithinRel(20e3, 0.05));
  for (const char* seed : {"1", "2", "3"}) {
    const PointResult point = here.point("slow-link.yaml", {"--seed", seed, "--set", "run.max_samples=1e5"});
    CHECK(point.estimate("latency")->status == Status::saturated);
    CHECK_THAT(point.estimate("latency")->note, has("slow_UP is offered 200%"));
  }
}

TEST_CASE("a run waits for the few messages that make most of the latency") {
  const Fabrics here;
  // One message in 100,000 takes a second, and all others 2 µs.
  here.write("slow-link.xml", replaced(here.read("slow-link.xml"), "1ms", "1us"));
  const Estimate latency =
      *here.point("slow-link.yaml", {"--set", "rate=100", "--set", "run.max_samples=2e5"}).estimate("latency");
  CHECK(latency.status == Status::imprecise);
  CHECK_THAT(latency.note, has("the time between messages over the slow slow_UP"));
}

TEST_CASE("a loss that is seldom seen gets an upper bound, and fails no model") {
  const Fabrics here;
  int holding = 0;
  for (int seed = 1; seed <= 30; ++seed) {
    const Estimate loss = *here.point("rare-loss.yaml", {"--seed", std::to_string(seed)}).estimate("loss");
    CHECK(loss.status == Status::imprecise);
    CHECK(loss.interval->high > 0);
    CHECK(compare(&loss, 2e-5, 0.05).verdict == Verdict::unclear);
    holding += loss.interval->contains(2e-5) ? 1 : 0;
  }
  CHECK(holding >= 28);
}

TEST_CASE("a loss that cannot happen is exactly 0") {
  const Estimate loss = *run("system: optical-switch\nparameters: {cpus: 2}").points.at(0).estimate("loss");
  CHECK(loss.status == Status::converged);
  CHECK(loss.interval->high == 0);
}

TEST_CASE("a percentile's interval takes in its bin") {
  const Interval median = *run("system: queue\nparameters: {rate: 300}").points.at(0).interval("latency_p50");
  CHECK(median.value == 1e-3);
  CHECK(median.contains(1e-3));
  CHECK(median.high > median.low);
}

TEST_CASE("a run is imprecise until enough bursts have passed") {
  const Words bursts{"--set", "traffic.arrivals=bursty", "--set", "run.max_samples=2e6", "--seed", "3", "--set"};
  const auto with = [&](const Words& more) {
    Words flags = bursts;
    flags.insert(flags.end(), more.begin(), more.end());
    return flags;
  };
  const Fabrics here;
  const PointResult pair = here.point("pair.yaml", with({"traffic.burst=1e6", "--set", "rate=200"}));
  CHECK(pair.estimate("latency")->status == Status::imprecise);
  CHECK_THAT(pair.estimate("latency")->note, has("bursts"));

  copy(source("scenarios/network/tapered-tree.xml"), here.path());
  const Results tree = here.run("system: network\nplatform: tapered-tree.xml", with({"traffic.burst=1e5"}));
  CHECK(tree.points.at(0).estimate("max_utilisation")->status == Status::imprecise);
  CHECK(compare(tree, tree.points[0], "refined", "max_utilisation").verdict == Verdict::unclear);
}

TEST_CASE("a long delay line that is still filling is not saturated") {
  const std::string scenario =
      "system: optical-switch\nparameters: {slaves: 2, units: 8, loop_delay: 1 ms}\nrun: {precision: 3%";
  const Estimate wait = *run(scenario + "}").points.at(0).estimate("delay_line_wait");
  CHECK(wait.status == Status::converged);
  // A first try fails if one of the seven other units keeps the switch busy, and no try fails more often than it is
  // busy.
  CHECK(wait.interval->low > 1e-3 * 0.096 * 7 / 8);
  CHECK(wait.interval->high < 1e-3 * 0.096 / (1 - 0.096));
  CHECK_THAT(run(scenario + ", max_samples: 1e5}").points.at(0).estimate("delay_line_wait")->note, has("delay line"));
}

TEST_CASE("the load offered to the optical switch's busiest port is what the port then carries") {
  const std::string parameters = GENERATE(
      "remote_share: 2%", "remote_share: 30%, fanout: 3, slaves: 2", "remote_share: 50%, wavelengths: 1, cpus: 1",
      "contention: output, fanout: 4, remote_share: 80%, wavelengths: 4, cpus: 1", "units: 2");
  const Workspace here;
  Words flags{"--set", "run.samples=2e5"};
  std::istringstream settings(replaced(replaced(parameters, ": ", "="), ",", ""));
  for (std::string setting; settings >> setting;) flags.insert(flags.end(), {"--set", setting});
  const PointResult point =
      here.run("system: optical-switch\nparameters: {slaves: 3, units: 16, rate: 1e6, cpus: 6}", flags).points.at(0);
  CAPTURE(parameters);
  const Detail offered = point.table(simulation, tables::offered).at(0);
  const Detail carried = std::ranges::max(point.table(simulation, tables::channels), {}, &Detail::value);
  CHECK_THAT(offered.item, has(carried.item.substr(0, carried.item.find(' '))));
  CHECK_THAT(offered.value, WithinRel(carried.value, 0.02));
}

TEST_CASE("intervals stay within their quantity's range, at any magnitude") {
  const std::string scenario = GENERATE(
      "system: queue\nparameters: {rate: 0.1}", "system: queue\nparameters: {rate: 5e299, service_time: 1e-300}",
      "system: queue\nparameters: {rate: 5e-301, service_time: 1e300}",
      "system: wormhole-clusters\nparameters: {clusters: 2, rate: 0.01}",
      "system: multicore-clusters\nparameters: {clusters: 1, traffic.pattern: hotspot, rate: 12000}",
      "system: network\nplatform: pair.xml\nparameters: {message_size: 1000, rate: 995}");
  CAPTURE(scenario);
  const Fabrics here;
  const Results results = here.run(scenario + "\nrun: {samples: 2e4}");
  CHECK_THAT(here.read("out/results.csv") + here.read("out/details.csv"), !has("nan"));
  for (const Metric& metric : results.system.metrics) {
    const auto interval = results.points.at(0).interval(metric.name);
    CAPTURE(metric.name);
    if (!interval) continue;
    CHECK(interval->low >= 0);
    // A host of a platform file may have several links, and so take more than one of them carries.
    const bool is_share = metric.unit == Unit::ratio && metric.name != "accepted_load";
    CHECK(interval->high <= (is_share ? 1 : 1e308));
  }
}

}  // namespace weft
