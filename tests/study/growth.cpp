#include "core/random.hpp"
#include "study/search/by_growth.hpp"
#include "tests/support.hpp"
#include "validate/found_limit.hpp"

namespace weft {
namespace {

std::string random_blocking_fabric(Random& random) {
  const auto any_of = [&](const Words& words) { return words[random.below(words.size())]; };
  const std::string topology = any_of({"kind: mesh, size: 3x3", "kind: mesh, size: 4x2", "kind: torus, size: 4x3",
                                       "kind: torus, size: 7", "kind: fat-tree, ports: 4, levels: 3",
                                       "kind: fat-tree, ports: 6, taper: 2, pods: 3", "kind: hyperx, size: 3x3",
                                       "kind: dragonfly, hosts_per_switch: 2, switches_per_group: 2, global_links: 1"});
  const std::string rule = any_of({"wormhole, flit_size: 64 B", "router, flit_size: 128 B, buffer_flits: 2",
                                   "router, flit_size: 128 B", "cut-through, packet_size: 256 B, buffer_size: 512 B",
                                   "cut-through, packet_size: 256 B, buffer_size: 2 KiB"});
  const bool has_worms = rule.starts_with("wormhole");
  const std::string routing = has_worms ? "minimal" : any_of({"minimal", "ecmp", "adaptive", "valiant", "ugal"});
  const std::string pattern = any_of({"uniform", "uniform", "random-permutation", "hotspot"});
  return fmt::format(
      "system: network\nparameters: {{topology: {{{}}}, switching: {}, switch_delay: 0, routing: {}, traffic.pattern: "
      "{}, message_size: 256 B, load: 0.1}}\n",
      has_worms ? "kind: mesh, size: " + any_of({"3x3", "4x2", "6", "2x2x2"}) : topology, rule, routing, pattern);
}

/// The searches whose lower end a long plain run does not find saturated, and whose upper end it does not find stable.
int searches_that_hold(int fabrics) {
  Random random(27);
  int held = 0;
  for (int i = 0; i < fabrics; ++i) {
    const std::string scenario = random_blocking_fabric(random);
    const auto limit = Workspace().saturate(scenario, {"--set", "run.precision=5%"}).points.at(0).interval("limit");
    bool holds = limit.has_value();
    if (limit) {
      const Results ends =
          run(scenario +
              fmt::format("sweep: {{load: [{}, {}]}}\nrun: {{samples: 3e5, precision: 50%}}", limit->low, limit->high));
      holds = !ends.points.at(0).is_saturated() && ends.points.at(1).estimate("latency")->status != Status::converged;
    }
    if (!holds)
      fmt::print("missed, from {} to {}: {}", limit.value_or(Interval{}).low, limit.value_or(Interval{}).high,
                 scenario);
    held += holds ? 1 : 0;
  }
  fmt::print("{} of {} searches hold\n", held, fabrics);
  return held;
}

const std::string small_tree =
    "system: network\nparameters: {topology: {kind: fat-tree, ports: 8}, switching: cut-through, buffer_size: 16 KiB, "
    "routing: spray}\n";

}  // namespace

TEST_CASE("searches hold the limit that long runs show, on a few random fabrics") { CHECK(searches_that_hold(8) == 8); }
TEST_CASE("searches hold the limit that long runs show, on 100 random fabrics", "[.]") {
  CHECK(searches_that_hold(100) >= 93);
}

TEST_CASE("rounds of probes close in on a limit, also where the throughput collapses past it") {
  const double limit = GENERATE(0.013, 0.37, 0.95, 1.0);
  const double collapse = GENERATE(1.0, 0.5);
  const bool are_alike = GENERATE(false, true);
  CAPTURE(limit, collapse, are_alike);
  const auto probe = [&](const std::vector<double>& loads, Ratio resolution) {
    std::vector<GrowthReading> readings;
    for (const double load : loads) {
      const Ratio share = load > limit ? collapse * limit / load : 1;
      readings.push_back({load,
                          share < 1 - 0.6 * resolution,
                          {share - (are_alike ? 0.1 : 0.6) * resolution, share, resolution, are_alike}});
    }
    return readings;
  };
  const Bracket found =
      find_by_growth({1, 0.01, are_alike, probe, [](const SearchResult&, double) { return true; }}).bracket.value();
  CHECK(found.contains(limit));
  CHECK(found.high.value() / found.low.value() < 1.021);
}

TEST_CASE("a search gives the same bytes on one core and on two") {
  const Workspace one;
  const Workspace two;
  const auto limit =
      one.saturate(small_tree, {"--set", "run.precision=3%", "--jobs", "1"}).points.at(0).interval("limit");
  two.saturate(small_tree, {"--set", "run.precision=3%", "--jobs", "2"});
  CHECK(one.read("out/saturation.csv") == two.read("out/saturation.csv"));
  CHECK(limit.value().half_width() <= 0.03 * limit->high);
}

TEST_CASE("a choice by room on a whole fat tree has the limit of its links") {
  // A leaf's 6 hosts send 18 of their 23 messages over 2 links.
  const PointResult found =
      Workspace()
          .saturate(
              "system: network\nparameters: {topology: {kind: fat-tree, ports: 8, taper: 3, pods: 4}, "
              "switching: flow, routing: adaptive, load: 0.1}")
          .points.at(0);
  CHECK_THAT(found.interval("limit").value().value, WithinRel(2.0 * 23 / (6 * 18), 1e-6));
  CHECK(found.estimate("limit")->is_counted);
}

TEST_CASE("a time limit ends a point or a search with what is known, and says so") {
  const std::string endless = "run: {precision: 0.001%, max_samples: 1e11, time_limit: 1 s}";
  const Estimate wait = *run("system: queue\n" + endless).points.at(0).estimate("wait");
  CHECK(wait.status == Status::imprecise);
  CHECK(wait.is_tentative);
  CHECK_THAT(wait.note, has("run.time_limit"));
  CHECK_THAT(wait.interval.value().value, WithinRel(0.5e-3, 0.2));

  const PointResult searched = Workspace().saturate(small_tree + endless).points.at(0);
  CHECK(searched.estimate("limit")->status == Status::imprecise);
  CHECK_THAT(searched.estimate("limit")->note, has("run.time_limit"));
}

TEST_CASE("large messages that fill a fabric slowly do not pass for an overload") {
  const auto sizes = real_data("sizes/web-search.txt");
  if (!sizes) return;
  // After 500,000 messages this fabric has no more of them under way than after 37,000.
  const PointResult point =
      run("system: network\nparameters: {topology: {kind: fat-tree, ports: 8, levels: 3}, routing: spray, switching: "
          "cut-through, link.latency: 50 ns, buffer_size: 64 KiB, load: 0.3, message_sizes: " +
          sizes->string() + "}\nrun: {precision: 5%, max_samples: 3e4}")
          .points.at(0);
  CHECK(point.estimate("latency")->status == Status::imprecise);
}

TEST_CASE("a curve under auto keeps the bracket of its limit") {
  const Workspace here;
  const std::string scenario =
      "system: network\nparameters: {topology: {kind: mesh, size: 3x3}, traffic.pattern: incast}\n"
      "sweep: {switching: [store-and-forward, cut-through], load: auto}\nrun: {precision: 10%, max_samples: 1e5}";
  const Ending ending = here.command("run", scenario, {"--no-report"});
  // Eight hosts send to one.
  CHECK_THAT(ending.output, has("  0.125") && has(" to 0.125") && !has("has the lowest"));
}

TEST_CASE("a headline that can only be 0 does not keep a run going") {
  const PointResult point =
      run("system: optical-switch\nparameters: {max_loops: 0}\nrun: {precision: 5%}").points.at(0);
  CHECK(point.estimate("scheduler_wait")->status == Status::converged);
  CHECK(point.estimate("scheduler_wait")->samples < 1'000'000);
}

}  // namespace weft
