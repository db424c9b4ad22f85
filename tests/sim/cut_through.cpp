#include "tests/sim/births.hpp"

namespace weft {
namespace {

/// A full packet of 1,000 B takes 100 ns on a link of 10 GB/s, and a tick is 0.1 ps.
constexpr Ticks nanosecond = 10'000;

Outcome in_packets(const std::string& keys, const std::vector<Birth>& births) {
  return outcome_of("switching: cut-through, packet_size: 1000, link.bandwidth: 10 GB/s, " + keys, births,
                    end_of_time / 2);
}

std::vector<Ticks> arrivals(const std::string& keys, const std::vector<Birth>& births) {
  std::vector<Ticks> times;
  for (const Delivery& delivery : in_packets(keys, births).deliveries) times.push_back(delivery.time / nanosecond);
  return times;
}

const std::map<std::string, Words> packet_choices{{"buffer_size", {"1000", "2500", "enough", "1 MB"}},
                                                  {"link.latency", {"0", "30 ns", "100 ns"}},
                                                  {"host_link.bandwidth", {"10 GB/s", "10 GB/s", "3 GB/s", "25 GB/s"}},
                                                  {"switch_delay", {"0", "100 ns"}},
                                                  {"injection", {"in-turn", "in-order"}},
                                                  {"ugal_threshold", {"0", "1"}}};

}  // namespace

TEST_CASE("packets cut through in the times worked out by hand") {
  using Times = std::vector<Ticks>;
  for (const std::string detail : {"fast", "plain"}) {
    CAPTURE(detail);
    const std::string line =
        "topology: {kind: mesh, size: 4}, link.latency: 30 ns, switch_delay: 70 ns, detail: " + detail;
    CHECK(arrivals(line, {{0, {0, 0, 3, 1000}}}) == Times{5 * 30 + 4 * 70 + 100});
    CHECK(arrivals(line, {{0, {0, 0, 3, 50'500}}}) == Times{5 * 30 + 4 * 70 + 5050});
    // A packet cannot outrun its tail, which comes from the slow host's link.
    CHECK(arrivals(line + ", host_link.bandwidth: 2 GB/s", {{0, {0, 0, 0, 1000}}}) == Times{2 * 30 + 70 + 500});
    // Two packets go in each loop of 2 × 30 + 70 + 100.
    CHECK(arrivals(line + ", buffer_size: 2000", {{0, {0, 0, 3, 21'000}}}) == Times{5 * 30 + 4 * 70 + 100 + 10 * 230});

    const std::vector<Birth> two{{0, {0, 0, 1, 3000}}, {10 * nanosecond, {1, 0, 1, 1000}}};
    constexpr Ticks trip = 3 * 30 + 2 * 70;
    CHECK(arrivals(line, two) == Times{trip + 400, trip + 200});
    CHECK(arrivals(line + ", injection: in-order", two) == Times{trip + 300, trip + 400});

    // Host 0's first packet waits for the channel into host 2, and its second passes it on the way to host 3.
    const std::string star = "topology: {kind: fat-tree, ports: 6, levels: 1}, switch_delay: 0, detail: " + detail;
    const Times blocked = arrivals(star, {{0, {0, 1, 2, 1000}},
                                          {0, {1, 4, 2, 1000}},
                                          {0, {2, 5, 2, 1000}},
                                          {nanosecond, {3, 0, 2, 1000}},
                                          {nanosecond, {4, 0, 3, 1000}}});
    CHECK(blocked.at(3) == 400);
    CHECK(blocked.at(4) == 201);
  }
}

TEST_CASE("cut-through's fast path equals its plain twin") {
  Random random(GENERATE(1U, 2U, 3U));
  for_random_fabrics(random, packet_choices, [&](const std::string& keys, NodeId hosts) {
    const std::vector<Birth> births = overload(random, hosts, 400, 50 * nanosecond, 500);
    const Outcome plain = in_packets(keys + ", detail: plain", births);
    const Outcome fast = in_packets(keys, births);
    CHECK(plain.deliveries.size() == births.size());
    CHECK((fast.deliveries == plain.deliveries));
    CHECK((fast.usage == plain.usage));
  });
}

TEST_CASE("remembered and interpolated lone latencies are those of a lone run") {
  const std::string fabric =
      GENERATE(as<std::string>{}, "topology: {kind: fat-tree, ports: 4, levels: 3}, routing: spray, buffer_size: 8 KiB",
               "topology.kind: dragonfly, global_link.latency: 500 ns, routing: ugal");
  const Workspace here;
  here.write("sizes.txt", "100 0\n10000 90\n3000000 100\n");
  // At so light a load nearly every message is alone.
  const Results results = here.run(
      "system: network\nrun: {samples: 300}\nparameters: {switching: cut-through, link.latency: 50 ns, "
      "message_sizes: sizes.txt, load: 1e-7, " +
      fabric + "}");
  CHECK_THAT(results.points.at(0).interval("slowdown").value().value, WithinRel(1, 1e-3));
  CHECK_THAT(results.points.at(0).interval("slowdown_p99").value().value, WithinRel(1, 5e-3));
}

TEST_CASE("cut-through under overload delivers every message") {
  Random random(4);
  for_random_fabrics(random, packet_choices, [&](const std::string& keys, NodeId hosts) {
    CHECK(in_packets(keys, overload(random, hosts, 10'000, 20 * nanosecond, 700)).deliveries.size() == 10'000);
  });
}

}  // namespace weft
