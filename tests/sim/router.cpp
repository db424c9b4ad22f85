#include "tests/sim/births.hpp"

namespace weft {
namespace {

/// A cycle is 1 ns.
Outcome through_routers(const std::string& keys, const std::vector<Birth>& births) {
  return outcome_of("switching: router, flit_size: 50, " + keys, births, 1'000'000);
}

Ticks lone_latency(const std::string& keys, NodeId to, int flits) {
  return through_routers(keys, {{7, {0, 0, to, 50.0 * flits}}}).deliveries.at(0).time - 7;
}

const std::map<std::string, Words> router_choices{{"buffer_flits", {"1", "2", "4", "9"}},
                                                  {"link.latency", {"0", "0", "3 ns"}},
                                                  {"host_link.bandwidth", {"400 Gb/s", "400 Gb/s", "170 Gb/s"}},
                                                  {"router.routing_cycles", {"0", "1", "3"}},
                                                  {"router.vc_allocation_cycles", {"1", "1", "2"}},
                                                  {"router.switch_allocation_cycles", {"1", "1", "2"}},
                                                  {"router.traversal_cycles", {"1", "2"}},
                                                  {"router.stages", {"pipelined", "batched"}},
                                                  {"router.credit_delay", {"0", "2"}},
                                                  {"router.vc_allocator", {"islip", "separable"}},
                                                  {"router.switch_allocator", {"islip", "separable"}},
                                                  {"router.vc_passes", {"1", "1", "2"}},
                                                  {"router.switch_passes", {"1", "1", "3"}},
                                                  {"router.input_speedup", {"1", "1", "2"}},
                                                  {"router.output_speedup", {"1", "1", "2"}},
                                                  {"router.internal_speedup", {"1", "1", "1.7", "2"}},
                                                  {"router.hold_switch", {"no", "no", "yes"}},
                                                  {"router.wait_for_tail_credit", {"no", "yes"}},
                                                  {"ugal_threshold", {"0", "1"}}};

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
    const std::string long_links = mesh + ", link.latency: 5 us, host_link.latency: 0";
    CHECK(lone_latency(long_links + ", buffer_flits: 8", 1, 9) == 5 * 2 + 4999 + 2 + 10'003);
    CHECK(lone_latency(long_links, 1, 9) == 5 * 2 + 4999 + 2 + 8);
  }
}

TEST_CASE("a packet passes a long one of another virtual network, and waits for one of its own") {
  const auto arrival = [](VirtualNetwork network) {
    const Message small{.id = 1, .from = 1, .to = 2, .size = 50, .virtual_network = network};
    return through_routers("topology: {kind: mesh, size: 3}", {{0, {0, 0, 2, 5000}}, {20, small}})
        .deliveries.at(1)
        .time;
  };
  CHECK(arrival(1) <= 20 + 5 * 2 + 2 + 2);
  CHECK(arrival(0) > 100);
}

TEST_CASE("a batched stage holds up a packet on another port until it has finished, and a pipelined one does not") {
  const std::string stage = GENERATE("routing", "vc_allocation", "switch_allocation", "traversal");
  const auto gap = [&](const std::string& keys) {
    // Through one switch, a cycle apart, and with no port in common.
    const Outcome outcome = through_routers(
        fmt::format("topology: {{kind: fat-tree, ports: 4, levels: 1}}, router.{}_cycles: 3, {}", stage, keys),
        {{7, {0, 0, 1, 50}}, {8, {1, 2, 3, 50}}});
    return outcome.deliveries.at(1).time - outcome.deliveries.at(0).time;
  };
  for (const std::string detail : {"fast", "plain"}) {
    CHECK(gap("detail: " + detail) == 1);
    CHECK(gap("router.stages: batched, detail: " + detail) == 3);
  }
}

TEST_CASE("the router's fast path equals its plain twin cycle for cycle") {
  Random random(GENERATE(1U, 2U));
  for_random_fabrics(random, router_choices, [&](const std::string& keys, NodeId hosts) {
    const std::vector<Birth> births = overload(random, hosts, 300, 1, 50);
    const Outcome plain = through_routers(keys + ", detail: plain", births);
    CHECK(plain.deliveries.size() == births.size());
    CHECK((through_routers(keys, births) == plain));
  });
}

TEST_CASE("routers under overload deliver every packet") {
  Random random(GENERATE(3U, 4U));
  for_random_fabrics(random, router_choices, [&](const std::string& keys, NodeId hosts) {
    CHECK(through_routers(keys, overload(random, hosts, 5000, 1, 50)).deliveries.size() == 5000);
  });
}

}  // namespace weft
