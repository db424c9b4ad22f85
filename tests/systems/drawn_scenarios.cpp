// Scenarios drawn at random that set only the topology, the links and the workload, held against bounds by hand.
#include <array>
#include <cstdint>

#include "core/random.hpp"
#include "tests/programs.hpp"

namespace weft {
namespace {

constexpr Seconds switch_delay = 100 * ns;

class Draw {
 public:
  explicit Draw(std::uint64_t seed) : random_(seed) {}

  double log_uniform(double low, double high) { return std::round(low * std::pow(high / low, random_.uniform())); }
  unsigned from(unsigned low, unsigned high) { return low + random_.below(high - low + 1); }

  std::string full_tree() {
    constexpr std::array trees{"ports: 4, levels: 2", "ports: 4, levels: 3",          "ports: 6, levels: 2",
                               "ports: 8, levels: 2", "ports: 8, levels: 2, pods: 3", "ports: 4, levels: 4",
                               "ports: 12, levels: 1"};
    return fmt::format("kind: fat-tree, {}", trees.at(random_.below(trees.size())));
  }

  std::string topology() {
    constexpr std::array grids{"mesh", "torus", "hyperx"};
    const unsigned kind = from(0, 5);
    const std::array lengths{from(2, 4), from(2, 4), from(1, 2)};
    if (kind < grids.size())
      return fmt::format("kind: {}, size: {}x{}, hosts_per_switch: {}", grids.at(kind), lengths[0], lengths[1],
                         lengths[2]);
    if (kind == 3)
      return fmt::format("kind: dragonfly, switches_per_group: {}, global_links: {}", lengths[0], lengths[2]);
    return kind == 4 ? full_tree() : fmt::format("kind: fat-tree, ports: 12, taper: 2, pods: {}", lengths[0]);
  }

  [[nodiscard]] std::string scenario(const std::string& topology, const std::string& workload) const {
    return fmt::format("system: network\nparameters: {{topology: {{{}}}, link: {{bandwidth: {}, latency: {}}}, {}}}\n",
                       topology, bandwidth, latency, workload);
  }

  /// Of an empty message over this many links between switches.
  [[nodiscard]] Seconds alpha(double links) const { return (links + 2) * latency + (links + 1) * switch_delay; }

 private:
  Random random_;

 public:
  BytesPerSecond bandwidth = log_uniform(1e8, 1e11);
  Seconds latency = from(0, 3) == 0 ? 0 : log_uniform(10, 1000) * ns;
};

double drawn_value(const PointResult& point, const std::string& metric) { return point.interval(metric).value().value; }

void check_between(double value, double low, double high) {
  CHECK(value >= low * (1 - 1e-5));
  CHECK(value <= high * (1 + 1e-5));
}

}  // namespace

TEST_CASE("a drawn collective takes no less than its hosts' links need, and no more than if all shared one link") {
  Draw draw(GENERATE(range<std::uint64_t>(0, 40)));
  struct Algorithm {
    const char* keys;
    double phases;
    bool is_logarithmic;
  };
  constexpr std::array algorithms{Algorithm{"kind: all-reduce", 2, false}, Algorithm{"kind: all-gather", 1, false},
                                  Algorithm{"kind: all-to-all", 1, false},
                                  Algorithm{"kind: all-reduce, algorithm: halving-doubling", 2, true},
                                  Algorithm{"kind: reduce-scatter, algorithm: halving-doubling", 1, true}};
  const Algorithm algorithm = algorithms.at(draw.from(0, 4));
  const Bytes size = draw.log_uniform(8, 1e10);
  const std::string scenario = draw.scenario(
      draw.topology(), fmt::format("workload: collective, collective: {{{}, size: {}}}", algorithm.keys, size));
  CAPTURE(scenario);
  const PointResult point = run(scenario).points[0];
  const double hosts = drawn_value(point, "hosts");
  const double steps = algorithm.phases * (algorithm.is_logarithmic ? std::ceil(std::log2(hosts)) : hosts - 1);
  const Seconds sending = algorithm.phases * (hosts - 1) / hosts * size / draw.bandwidth;
  CHECK(point.estimate("completion_time")->status == Status::exact);
  check_between(completion(point), sending + steps * draw.alpha(0),
                hosts * sending + steps * draw.alpha(drawn_value(point, "diameter")));
}

TEST_CASE("a drawn lone message takes its size over the bandwidth, and the latency of its path") {
  Draw draw(GENERATE(range<std::uint64_t>(100, 120)));
  const Bytes size = draw.log_uniform(1, 1e11);
  const Workspace here;
  here.write("m.csv", fmt::format("0,0,{},{}\n", draw.from(1, 3), size));
  const std::string scenario = draw.scenario(draw.topology(), "workload: messages, file: m.csv");
  CAPTURE(scenario, size);
  const PointResult point = here.run(scenario).points[0];
  const Seconds sending = size / draw.bandwidth;
  check_between(completion(point), sending + draw.alpha(0), sending + draw.alpha(drawn_value(point, "diameter")));
}

TEST_CASE("drawn light traffic is all carried, and takes what its shortest and longest paths allow") {
  Draw draw(GENERATE(range<std::uint64_t>(200, 220)));
  const std::string scenario = draw.scenario(draw.topology(), "load: 0.05");
  CAPTURE(scenario);
  const PointResult point = run(scenario).points[0];
  const Seconds hop = 8192 / draw.bandwidth + draw.latency;
  // No channel of these fabrics is a quarter full, so a wait is under a sixth of a hop.
  check_between(drawn_value(point, "latency"), 2 * hop, (drawn_value(point, "diameter") + 2) * hop * 7 / 6);
  CHECK_THAT(drawn_value(point, "accepted_load"), WithinRel(0.05, 0.05));
}

TEST_CASE("a drawn ring all-reduce of 100 MB or more on a full fat tree is within 10% of its α-β cost") {
  Draw draw(GENERATE(range<std::uint64_t>(300, 308)));
  const Bytes size = draw.log_uniform(1e8, 2e8);
  const std::string scenario =
      draw.scenario(draw.full_tree(), fmt::format("workload: collective, collective.size: {}", size)) +
      "cases: {default: {}, flow: {switching: flow}, packets: {switching: cut-through}}";
  CAPTURE(scenario);
  const Results results = run(scenario);
  for (const PointResult& point : results.points) {
    const double hosts = drawn_value(point, "hosts");
    const Seconds alpha = draw.alpha(drawn_value(point, "diameter") / 2);
    CHECK_THAT(completion(point), WithinRel(2 * (hosts - 1) * (alpha + size / hosts / draw.bandwidth), 0.1));
  }
}

}  // namespace weft
