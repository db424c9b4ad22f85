#include <array>

#include <nlohmann/json.hpp>

#include "core/random.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

/// The cheapest or fastest design under a bound on one metric. Its cost is that of `priced`, a swept bandwidth.
struct Search {
  std::string scenario;
  std::string metric;
  std::string priced;
};

const std::string& one_of(const Words& words, Random& random) { return words[random.below(words.size())]; }

/// Two or three of them, as the items of a list or a map.
std::string some_of(Words words, Random& random) {
  for (const std::size_t count = 2 + random.below(2U); words.size() > count;)
    words.erase(words.begin() + random.below(std::ssize(words)));
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string fabrics(Random& random) {
  return some_of({"tree: {topology: {kind: fat-tree, ports: 8, pods: 4}}",
                  "tapered: {topology: {kind: fat-tree, ports: 10, taper: 4, pods: 2}}",
                  "torus: {topology: {kind: torus, size: 4x4}}", "mesh: {topology: {kind: mesh, size: 4x4}}",
                  "hyperx: {topology: {kind: hyperx, size: 4x2, hosts_per_switch: 2}}",
                  "dragonfly: {topology: {kind: dragonfly, hosts_per_switch: 2, switches_per_group: 2, groups: 4}}"},
                 random);
}

/// A key that is not a number, and some of its values.
std::string choices(const std::string& key, const Words& values, Random& random) {
  return fmt::format("{}: [{}]", key, some_of(values, random));
}

Search collective_search(Random& random) {
  const std::string size = one_of({"16 kB", "256 kB", "2 MB"}, random);
  const std::string kind = one_of({"all-reduce", "all-gather", "all-to-all"}, random);
  const std::string latency = one_of({"0", "100 ns", "1 us"}, random);
  const std::string switching = one_of({"flow", "store-and-forward"}, random);
  const std::string cases = fabrics(random);
  return {fmt::format("system: network\nparameters: {{workload: collective, collective.size: {}, collective.kind: {}, "
                      "link.latency: {}, switching: {}}}\ncases: {{{}}}\nsweep: {{collective.algorithm: [{}], "
                      "link.bandwidth: [5e9, 1e10, 2e10, 5e10]}}\n",
                      size, kind, latency, switching, cases,
                      kind == "all-to-all" ? "pairwise, all-at-once" : "ring, halving-doubling"),
          "completion_time", "link.bandwidth"};
}

Search traffic_search(Random& random) {
  const std::string pattern = one_of({"uniform", "transpose", "bit-complement", "hotspot"}, random);
  const std::string cases = fabrics(random);
  const std::string other = random.chance(0.5)
                                ? choices("routing", {"minimal", "ecmp", "adaptive", "valiant", "ugal"}, random)
                                : choices("switching", {"store-and-forward", "cut-through", "flow"}, random);
  return {fmt::format("system: network\nparameters: {{rate: 1 M/s, message_size: 4 kB, traffic.pattern: {}}}\n"
                      "cases: {{{}}}\nsweep: {{{}, link.bandwidth: [3e9, 6e9, 2e10, 5e10]}}\n",
                      pattern, cases, other),
          one_of({"latency", "latency_p99"}, random), "link.bandwidth"};
}

Search cluster_search(Random& random) {
  const std::string system = one_of({"wormhole-clusters", "multicore-clusters"}, random);
  const std::string patterns =
      choices("traffic.pattern", {"uniform", "hotspot", "local", "shift", "bit-reverse"}, random);
  return {fmt::format("system: {}\nparameters: {{clusters: 4, ports: 4, levels: 1, rate: 2000}}\nsweep: {{{}, "
                      "traffic.arrivals: [poisson, bursty], outer.bandwidth: [5e7, 2e8, 5e8, 1e9]}}\n",
                      system, patterns),
          "latency", "outer.bandwidth"};
}

/// The metric at a design that is stable, if its run can vouch for that.
std::optional<Interval> settled(const PointResult& point, const std::string& metric) {
  if (point.is_saturated() || !point.interval(metric) || point.estimate(metric)->is_tentative) return {};
  return point.interval(metric);
}

double price_of(const PointResult& point) { return std::get<double>(point.coordinates.back()); }

struct SearchTally {
  std::size_t designs = 0;
  std::size_t simulated = 0;
};

/// Simulates every design, draws a goal that rules some of them out, and holds `optimise` against the best.
void check_search(const Search& search, Random& random, SearchTally& tally) {
  const Workspace here;
  const std::string scenario =
      search.scenario + "run: {precision: 5%, max_samples: 3e4, common_random_numbers: true}\n";
  const Results all = here.run(scenario, {"--jobs", "1"});
  std::vector<double> values;
  for (const PointResult& point : all.points)
    if (const auto value = settled(point, search.metric)) values.push_back(value->high);
  REQUIRE_FALSE(values.empty());
  const double bound = 1.02 * values[random.below(values.size())];

  // The objective is the metric, the price, or their product.
  const unsigned form = random.below(3U);
  const auto objective_at = [&](const PointResult& point) {
    const Interval factor = form == 1 ? Interval::around(1, 0) : point.interval(search.metric).value();
    return factor.times(form == 0 ? 1 : price_of(point));
  };
  const Words formulas{search.metric, search.priced, search.metric + " * " + search.priced};
  const std::string goal =
      fmt::format("optimise: {{minimise: {}, subject_to: {} <= {}}}", formulas[form], search.metric, bound);
  double best = infinity;
  for (const PointResult& point : all.points)
    if (const auto value = settled(point, search.metric); value && value->high <= bound)
      best = std::min(best, objective_at(point).high);

  CAPTURE(scenario, goal);
  const Ending ending = here.command("optimise", scenario + goal, {"--json", "--no-report", "--jobs", "1"});
  const auto found = nlohmann::json::parse(ending.output);
  REQUIRE_FALSE(found["best"].is_null());
  const PointResult& picked = all.points.at(found["best"]["point"].get<std::size_t>());
  CHECK(picked.interval(search.metric).value().low <= bound);
  CHECK(objective_at(picked).low <= best);
  tally.designs += all.points.size();
  for (const auto& design : found["designs"]) tally.simulated += design["judged_by"] == "simulation" ? 1U : 0U;
}

void check_searches(unsigned first_seed, unsigned count) {
  constexpr std::array kinds{collective_search, traffic_search, cluster_search};
  SearchTally tally;
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    check_search(kinds.at(seed % kinds.size())(random), random, tally);
  }
  fmt::print("optimise simulated {} of {} designs\n", tally.simulated, tally.designs);
  // An optimiser that simulated every design would pass all else.
  CHECK(4 * tally.simulated < 3 * tally.designs);
}

}  // namespace

TEST_CASE("optimise picks what simulating every design picks, on random searches") { check_searches(0, 9); }

TEST_CASE("optimise picks what simulating every design picks, on 50 more", "[.]") { check_searches(100, 50); }

}  // namespace weft
