#include "sim/switching/switching.hpp"
#include "sim/systems/network.hpp"
#include "tests/named_fabrics.hpp"
#include "validate/found_limit.hpp"
#include "workloads/sources.hpp"
#include "workloads/systems/network.hpp"

namespace weft {
namespace {

/// Standard deviations, for the unluckiest of a fabric's channels.
constexpr double z = 4.5;

/// What messages show as they move, with no census taken.
struct Moved {
  Ratio utilisation;   ///< Of the busiest channel, while messages are born.
  Ratio noise;         ///< The relative standard deviation of that channel's work.
  Ratio last_arrival;  ///< Over the time of the last birth.
};

Moved move_messages(const std::string& keys, PerSecond rate, MessageId count) {
  const network::Parameters parameters = network_parameters(keys);
  const Fabric fabric = network::named_fabric(parameters);
  const auto [timing, rule] = parameters.switching->make(parameters, fabric, {});
  const auto switching = rule(timing);
  Sources sources(network::traffic(parameters, fabric.hosts()), rate, parameters.message_size, 1);
  Ticks now = 0;
  for (MessageId id = 0; id < count; ++id) {
    now += timing.scale.ticks(sources.time_to_next());
    switching->run_until(now);
    Message message = sources.next_message();
    message.id = id;
    switching->send(message, now);
  }
  Usage busiest;
  for (ChannelId channel = 0; channel < fabric.channels.size(); ++channel)
    if (const Usage usage = switching->usage(channel, now); usage.held > busiest.held) busiest = usage;
  switching->run_until(end_of_time);
  REQUIRE(switching->deliveries.size() == count);
  const Ticks last = std::ranges::max(switching->deliveries, {}, &Delivery::arrival).arrival();
  const auto span = static_cast<double>(now);
  return {static_cast<double>(busiest.held) / span, 1 / std::sqrt(static_cast<double>(busiest.messages)),
          static_cast<double>(last) / span};
}

PerSecond counted_limit(const std::string& keys) {
  const PointResult found = Workspace().saturate("system: network\nparameters: {" + keys + "}").points.at(0);
  REQUIRE(found.estimate("limit")->is_counted);
  return found.interval("limit").value().value;
}

Ratio offered_load(const std::string& keys) {
  const Results results = run("system: network\nparameters: {" + keys + "}\nrun: {samples: 100}");
  return results.points.at(0).table(simulation, tables::offered).at(0).value;
}

}  // namespace

TEST_CASE("a counted limit is where moving messages fill the busiest channel") {
  const std::string fabric =
      GENERATE("topology: {kind: mesh, size: 4x4}", "topology: {kind: mesh, size: 4x4}, traffic.pattern: transpose",
               "topology: {kind: mesh, size: 4x3}, routing: valiant, traffic.pattern: hotspot",
               "topology: {kind: torus, size: 5x5, hosts_per_switch: 2}, traffic.pattern: tornado",
               "topology: {kind: torus, size: 4x4, hosts_per_switch: 3}, routing: ecmp, failures.links: 4",
               "topology: {kind: fat-tree, ports: 6, taper: 2}, routing: ecmp",
               "topology: {kind: fat-tree, ports: 4, levels: 3}, traffic.pattern: random-permutation",
               "topology: {kind: dragonfly, hosts_per_switch: 2}, traffic.pattern: next-group",
               "topology: {kind: dragonfly, switches_per_group: 2, hosts_per_switch: 3}, routing: valiant",
               "topology: {kind: hyperx, size: 3x3, hosts_per_switch: 4}, routing: spray, link.bandwidth: 10 GB/s, "
               "host_link.bandwidth: 50 GB/s, traffic.pattern: local, traffic.share: 0.3");
  const std::string keys = fabric + ", switching: store-and-forward";
  CAPTURE(keys);
  const PerSecond limit = counted_limit(keys);

  const Moved under = move_messages(keys, 0.9 * limit, 200'000);
  CHECK_THAT(under.utilisation, WithinRel(0.9, z * under.noise));
  CHECK(under.last_arrival < 1.02);
  // The busiest channel needs a fifth longer than the births took.
  const Moved over = move_messages(keys, 1.2 * limit, 50'000);
  CHECK(over.last_arrival > 1.2 * (1 - z * over.noise));
}

TEST_CASE("a counted limit holds for flows too") {
  const std::string fabric = GENERATE("topology: {kind: mesh, size: 3x3}, traffic.pattern: hotspot, traffic.share: 0.3",
                                      "topology: {kind: fat-tree, ports: 6, pods: 3, taper: 2}, routing: ecmp");
  const std::string keys = fabric + ", switching: flow";
  CAPTURE(keys);
  const Moved moved = move_messages(keys, 0.6 * counted_limit(keys), 50'000);
  CHECK_THAT(moved.utilisation, WithinRel(0.6, z * moved.noise));
}

TEST_CASE("a cut bounds what a routing that follows the load can carry") {
  const std::string adaptive = "switching: router, virtual_channels: 6, message_size: 256 B, load: 0.1, ";
  // In each row, three hosts send across the middle link.
  CHECK_THAT(offered_load(adaptive + "routing: adaptive, topology: {kind: mesh, size: 8x8}, traffic.pattern: tornado"),
             WithinRel(0.3, 1e-9));
  // Each of 18 hosts sends 18 of its 35 messages over 6 links.
  CHECK_THAT(offered_load(adaptive + "routing: ugal, topology: {kind: mesh, size: 6x6}"),
             WithinRel(0.1 * 18 * 18 / 35 / 6, 1e-9));
  // The one global link to the next group is no bound, as there are ways round it.
  CHECK_THAT(offered_load(adaptive + "routing: ugal, topology: {kind: dragonfly, hosts_per_switch: 2}, "
                                     "traffic.pattern: next-group"),
             WithinRel(0.1, 1e-9));
}

}  // namespace weft
