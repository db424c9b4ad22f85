#include "sim/systems/network.hpp"
#include "tests/named_fabrics.hpp"

namespace weft {
namespace {

struct Birth {
  Ticks time;
  Message message;
};

struct Outcome {
  std::vector<Delivery> deliveries;
  std::vector<Ticks> usage;

  bool operator==(const Outcome&) const = default;
};

/// Runs until nothing is left to happen.
Outcome outcome_of(const std::string& keys, const std::vector<Birth>& births) {
  const network::Parameters parameters = network_parameters("switching: router, flit_size: 50, " + keys);
  const Fabric fabric = network::named_fabric(parameters);
  const auto [timing, rule] = network::switching_of(parameters, fabric);
  const auto switching = rule(timing);
  for (const auto& [time, message] : births) {
    switching->run_until(time);
    switching->send(message, time);
  }
  constexpr Ticks long_enough = 1'000'000;
  switching->run_until(births.back().time + long_enough);
  Outcome outcome{switching->deliveries, {}};
  std::ranges::sort(outcome.deliveries, {}, [](const Delivery& delivery) { return delivery.message.id; });
  for (ChannelId channel = 0; channel < fabric.channels.size(); ++channel) {
    const Usage usage = switching->usage(channel, 0);
    outcome.usage.insert(outcome.usage.end(), {usage.held, usage.stalled, static_cast<Ticks>(usage.messages)});
  }
  return outcome;
}

/// A cycle is 1 ns.
Ticks lone_latency(const std::string& keys, NodeId to, int flits) {
  return outcome_of(keys, {{7, {0, 0, to, 50.0 * flits}}}).deliveries.at(0).time - 7;
}

std::string random_router(Random& random, std::uint32_t classes) {
  const auto one_of = [&](const Words& words) { return any_of(words, random); };
  std::string keys = fmt::format("virtual_channels: {}, ", classes + random.below(3U));
  for (const auto& [key, values] :
       std::map<std::string, Words>{{"buffer_flits", {"1", "2", "4", "9"}},
                                    {"link.latency", {"0", "0", "3 ns"}},
                                    {"host_link.bandwidth", {"400 Gb/s", "400 Gb/s", "170 Gb/s"}},
                                    {"router.routing_cycles", {"0", "1", "3"}},
                                    {"router.vc_allocation_cycles", {"1", "1", "2"}},
                                    {"router.switch_allocation_cycles", {"1", "1", "2"}},
                                    {"router.traversal_cycles", {"1", "2"}},
                                    {"router.credit_delay", {"0", "2"}},
                                    {"router.vc_allocator", {"islip", "separable"}},
                                    {"router.switch_allocator", {"islip", "separable"}},
                                    {"router.input_speedup", {"1", "1", "2"}},
                                    {"router.output_speedup", {"1", "1", "2"}},
                                    {"router.internal_speedup", {"1", "1", "1.7", "2"}},
                                    {"router.hold_switch", {"no", "no", "yes"}},
                                    {"router.wait_for_tail_credit", {"no", "yes"}},
                                    {"ugal_threshold", {"0", "1"}}})
    keys += fmt::format("{}: {}, ", key, one_of(values));
  return keys;
}

/// Bursts far past what the fabric can carry, with pauses in which it runs empty.
std::vector<Birth> overload(Random& random, NodeId hosts, std::size_t count) {
  std::vector<Birth> births;
  const NodeId shift = random.below(hosts);
  for (Ticks time = 0; births.size() < count; time += random.chance(0.005) ? 5000 : random.below(5) / 4) {
    const NodeId from = random.below(hosts);
    const NodeId to = random.chance(0.5) ? (from + shift) % hosts : random.below(hosts);
    births.push_back({time, {births.size(), from, to, 50.0 * (1 + random.below(6))}});
  }
  return births;
}

template <class Check>
void for_random_fabrics(std::uint64_t seed, int rounds, std::size_t messages, const Check& check) {
  const Workspace here;
  Random random(seed);
  for (int round = 0; round < rounds; ++round) {
    for (const std::string& topology : small_topologies(here)) {
      for (const std::string& routing : all_routings) {
        const Fabric fabric = network::named_fabric(network_parameters(topology + ", routing: " + routing));
        const std::string keys = random_router(random, fabric.routing->classes()) + topology + ", routing: " + routing;
        CAPTURE(keys);
        check(keys, overload(random, static_cast<NodeId>(fabric.nodes.size()), messages));
      }
    }
  }
}

}  // namespace

TEST_CASE("a lone packet passes routers in the cycles worked out by hand") {
  for (const std::string detail : {"fast", "plain"}) {
    const std::string mesh = "topology: {kind: mesh, size: 8x8}, detail: " + detail;
    CHECK(lone_latency(mesh, 0, 1) == 5 + 2);
    CHECK(lone_latency(mesh, 63, 20) == 5 * 15 + 2 + 19);
    CHECK(lone_latency(mesh + ", router.routing_cycles: 0", 2, 4) == 4 * 3 + 2 + 3);
    // A credit is back 5 cycles after its flit won the switch, so 2 flits go in every 5.
    CHECK(lone_latency(mesh + ", buffer_flits: 2", 2, 9) == 5 * 3 + 2 + 4 * 5);
    CHECK(lone_latency(mesh + ", buffer_flits: 2, router.credit_delay: 3", 2, 9) == 5 * 3 + 2 + 4 * 8);
    // Links longer than the ring of cycles, and a loop of 2 × 5,000 + 3.
    CHECK(lone_latency(mesh + ", link.latency: 5 us, host_link.latency: 0", 1, 9) == 5 * 2 + 4999 + 2 + 10'003);
  }
}

TEST_CASE("the router's fast path equals its plain twin cycle for cycle") {
  for_random_fabrics(1, 2, 300, [](const std::string& keys, const std::vector<Birth>& births) {
    const Outcome plain = outcome_of(keys + ", detail: plain", births);
    CHECK(plain.deliveries.size() == births.size());
    CHECK((outcome_of(keys, births) == plain));
  });
}

TEST_CASE("routers under overload deliver every packet") {
  for_random_fabrics(2, 2, 5000, [](const std::string& keys, const std::vector<Birth>& births) {
    CHECK(outcome_of(keys, births).deliveries.size() == births.size());
  });
}

}  // namespace weft
