// Fabrics drawn at random, whose capacity the test works out from all their routes.
#include <cstdint>
#include <cstdlib>
#include <set>

#include "core/random.hpp"
#include "platforms/systems/network.hpp"
#include "sim/engine.hpp"
#include "study/encoding.hpp"
#include "tests/support.hpp"
#include "workloads/systems/network.hpp"

namespace weft {
namespace {

constexpr Bytes message_size = 2048;

/// WEFT_FABRICS asks for more than usual.
std::uint64_t fabrics_to_draw(std::uint64_t usual) {
  const char* asked = std::getenv("WEFT_FABRICS");
  return asked != nullptr ? std::stoul(asked) : usual;
}

class DrawnFabric : public Workspace {
 public:
  explicit DrawnFabric(std::uint64_t seed) : random_(seed) {
    draw_pattern();
    write("p.xml", R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="world" routing="Full">)" +
                       draw_links() + "</zone></platform>");
    find_capacity();
  }

  [[nodiscard]] std::string scenario(const std::string& switching) const {
    return fmt::format(
        "system: network\nplatform: p.xml\nparameters: {{switching: {}, message_size: {}, traffic.pattern: {}, "
        "traffic.arrivals: {}, traffic.file: {}}}\n",
        switching, message_size, pattern_, arrivals_, pattern_ == "matrix" ? "m.csv" : "unused");
  }

  PerSecond capacity = 0;
  std::set<std::string> bottlenecks;

 private:
  double log_uniform(double low, double high) { return low * std::pow(high / low, random_.uniform()); }

  void draw_pattern() {
    constexpr std::array patterns{"uniform",   "hotspot",        "local",       "shift",
                                  "transpose", "bit-complement", "bit-reverse", "random-permutation",
                                  "matrix"};
    pattern_ = patterns.at(random_.below(patterns.size()));
    if (pattern_ == "transpose") {
      const auto side = static_cast<std::size_t>(log_uniform(2, 32));
      hosts_ = side * side;
    } else if (pattern_.starts_with("bit")) {
      hosts_ = std::size_t{4} << random_.below(8U);
    } else if (pattern_ == "random-permutation") {
      hosts_ = std::max<std::size_t>(hosts_, 8);
    } else if (pattern_ == "matrix") {
      std::string rows;
      for (std::size_t row = 0; row < 2 * hosts_; ++row) {
        const std::size_t from = random_.below(hosts_);
        rows += fmt::format("{},{},{}\n", from, random_.below_except(hosts_, from), log_uniform(1, 1e4));
      }
      write("m.csv", rows);
    }
  }

  [[nodiscard]] std::string cluster(char name, std::size_t hosts, const std::string& more) const {
    return fmt::format(
        R"(<cluster id="{0}" prefix="{0}" suffix="" radical="0-{1}" speed="1Gf" bw="{2}Bps" lat="{3}s" {4}/>)", name,
        hosts - 1, bandwidth_, latency_, more);
  }

  /// A fat tree, or two racks with a link between them, of which the second may be one host.
  std::string draw_links() {
    if (random_.chance(0.3)) {
      auto per_switch = static_cast<std::size_t>(std::sqrt(hosts_));
      while (hosts_ % per_switch != 0) --per_switch;
      if (per_switch > 1)
        return cluster('a', hosts_,
                       fmt::format(R"(topology="FAT_TREE" topo_parameters="2;{},{};1,{};1,1")", per_switch,
                                   hosts_ / per_switch, 1 + random_.below(per_switch)));
    }
    const std::size_t second = random_.chance(0.5) ? 1 : 1 + random_.below(hosts_ - 1);
    const double speed = random_.chance(0.5) ? log_uniform(1e-3, 1) : static_cast<double>(second);
    return cluster('a', hosts_ - second, R"(router_id="hub-a")") + cluster('b', second, R"(router_id="hub-b")") +
           fmt::format(R"(<link id="trunk" bandwidth="{}Bps" latency="{}s" sharing_policy="SPLITDUPLEX"/>
<zoneRoute src="a" dst="b" gw_src="hub-a" gw_dst="hub-b"><link_ctn id="trunk" direction="UP"/></zoneRoute>)",
                       speed * bandwidth_, latency_);
  }

  void find_capacity() {
    const auto parameters =
        filled_in<network::Parameters>({{"traffic.pattern", pattern_}, {"traffic.file", (*this / "m.csv").string()}});
    const Fabric fabric = decode_surveyed(
        in_worker([&] { return encode_surveyed(survey(parameters, Engine(*this / "p.xml").contents())); }));
    const Traffic demand = traffic(parameters, fabric.hosts());
    std::vector<Seconds> work(fabric.channels.size());
    const auto send = [&](NodeId from, NodeId to, double weight) {
      for (const ChannelId channel : fabric.route(from, to))
        work[channel] += weight * message_size / fabric.channels[channel].bandwidth;
    };
    for (const auto& [from, to, weight] : demand.streams) send(from, to, weight);
    for (NodeId from = 0; from < hosts_ && demand.speeds[0] > 0; ++from)
      for (NodeId to = 0; to < hosts_; ++to)
        if (from != to) send(from, to, demand.speeds[0] / static_cast<double>(hosts_ - 1));
    capacity = 1 / std::ranges::max(work);
    for (ChannelId channel = 0; channel < work.size(); ++channel)
      if (work[channel] * capacity > 1 - 1e-6) bottlenecks.insert(fabric.label(channel));
  }

  Random random_;
  std::size_t hosts_ = static_cast<std::size_t>(log_uniform(2, 1001));
  BytesPerSecond bandwidth_ = log_uniform(5e4, 5e10);
  Seconds latency_ = random_.chance(0.25) ? 0 : log_uniform(0.01, 1000) * message_size / bandwidth_;
  std::string arrivals_ = random_.chance(0.2) ? "bursty" : "poisson";
  std::string pattern_;
};

}  // namespace

TEST_CASE("store-and-forward fabrics drawn at random saturate at their capacity") {
  const std::uint64_t fabrics = fabrics_to_draw(30);
  std::uint64_t right = 0;
  for (std::uint64_t seed = 0; seed < fabrics; ++seed) {
    const DrawnFabric here(seed);
    const std::string scenario = here.scenario("store-and-forward");
    CAPTURE(seed, scenario, here.read("p.xml"), here.capacity);
    const PointResult found = here.saturate(scenario).points.at(0);
    if (found.interval("limit").value().contains(here.capacity) &&
        here.bottlenecks.contains(found.table(simulation, tables::bottleneck).at(0).item))
      ++right;

    const Results sides = here.run(scenario + fmt::format("sweep: {{rate: [{}, {}]}}\nrun: {{max_samples: 1e5}}",
                                                          0.9 * here.capacity, 1.1 * here.capacity));
    CHECK_FALSE(sides.points.at(0).is_saturated());
    CHECK(sides.points.at(1).estimate("latency")->status == Status::saturated);
  }
  fmt::print("{} of {} searches hold the limit and name a channel that sets it\n", right, fabrics);
  CHECK(100 * right >= 93 * fabrics);
}

TEST_CASE("wormhole searches on fabrics drawn at random agree with plain runs on both sides") {
  for (std::uint64_t seed = 0; seed < fabrics_to_draw(6); ++seed) {
    const DrawnFabric here(seed);
    const std::string scenario = here.scenario("wormhole");
    CAPTURE(seed, scenario, here.read("p.xml"), here.capacity);
    const Interval limit = here.saturate(scenario + "run: {precision: 5%}").points.at(0).interval("limit").value();
    CAPTURE(limit.low, limit.high);
    CHECK(limit.high <= 1.02 * here.capacity);

    // Over the limit, the fabric's own count of what it delivered must fall short too.
    const Results sides = here.run(scenario + fmt::format("sweep: {{rate: [{}, {}]}}\nrun: {{samples: 5e6}}",
                                                          0.97 * limit.low, 1.05 * limit.high));
    const auto left_behind = [](const PointResult& point) {
      return detail(point, simulation, tables::messages, "in flight") /
             detail(point, simulation, tables::messages, "born");
    };
    CHECK_FALSE(sides.points.at(0).is_saturated());
    CHECK(sides.points.at(1).is_saturated());
    CHECK(left_behind(sides.points[1]) > left_behind(sides.points[0]));
    fmt::print("fabric {}: limit from {:.3f} to {:.3f} of its capacity, {} under it\n", seed, limit.low / here.capacity,
               limit.high / here.capacity, name_of(sides.points[0].estimate("latency")->status));
  }
}

}  // namespace weft
