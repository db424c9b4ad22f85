#pragma once

#include "core/random.hpp"
#include "sim/switching/switching.hpp"
#include "tests/named_fabrics.hpp"

namespace weft {

struct Birth {
  Ticks time;
  Message message;
};

struct Outcome {
  std::vector<Delivery> deliveries;
  std::vector<Ticks> usage;
  std::map<MessageId, Ticks> departures{};

  bool operator==(const Outcome&) const = default;
};

/// Sends these messages over a named topology, and runs until `end` after the last.
inline Outcome outcome_of(const std::string& keys, const std::vector<Birth>& births, Ticks end) {
  const network::Parameters parameters = network_parameters(keys);
  const Fabric fabric = network::named_fabric(parameters);
  auto [timing, rule] = parameters.switching->make(parameters, fabric, {});
  for (const Birth& birth : births)
    timing.virtual_networks = std::max(timing.virtual_networks, birth.message.virtual_network + 1U);
  const auto switching = rule(timing);
  switching->tells_departures = true;
  for (const auto& [time, message] : births) {
    switching->run_until(time);
    switching->send(message, time);
  }
  end += births.back().time;
  switching->run_until(end);
  Outcome outcome;
  for (const Delivery& delivery : switching->deliveries) {
    if (delivery.is_departure)
      outcome.departures[delivery.message.id] = delivery.time;
    else
      outcome.deliveries.push_back(delivery);
  }
  std::ranges::sort(outcome.deliveries, {}, [](const Delivery& delivery) { return delivery.message.id; });
  for (ChannelId channel = 0; channel < fabric.channels.size(); ++channel) {
    const Usage usage = switching->usage(channel, end);
    outcome.usage.insert(outcome.usage.end(), {usage.held, usage.stalled, static_cast<Ticks>(usage.messages)});
  }
  return outcome;
}

/// Bursts far past what a fabric can carry, with pauses in which it runs empty. Times and sizes are in these units.
inline std::vector<Birth> overload(Random& random, NodeId hosts, std::size_t count, Ticks time_unit, Bytes size_unit) {
  std::vector<Birth> births;
  const NodeId shift = random.below(hosts);
  const unsigned networks = 1 + random.below(3U);
  for (Ticks time = 0; births.size() < count; time += random.chance(0.005) ? 5000 : random.below(5) / 4) {
    const NodeId from = random.below(hosts);
    const NodeId to = random.chance(0.5) ? (from + shift) % hosts : random.below(hosts);
    births.push_back({time * time_unit, {births.size(), from, to, size_unit * (1 + random.below(6))}});
    births.back().message.virtual_network = static_cast<VirtualNetwork>(random.below(networks));
  }
  return births;
}

/// Calls `check` with the keys and the hosts of every small topology under every routing. The other keys get one of
/// their values at random.
template <class Check>
void for_random_fabrics(Random& random, const std::map<std::string, Words>& choices, const Check& check) {
  const Workspace here;
  for (const std::string& topology : small_topologies(here)) {
    for (const std::string& routing : all_routings) {
      std::string keys = fmt::format("{}, routing: {}", topology, routing);
      const Fabric fabric = network::named_fabric(network_parameters(keys));
      keys += fmt::format(", virtual_channels: {}", fabric.routing->classes() + random.below(3U));
      for (const auto& [key, values] : choices)
        keys += fmt::format(", {}: {}", key, values[random.below(values.size())]);
      CAPTURE(keys);
      check(keys, static_cast<NodeId>(fabric.nodes.size()));
    }
  }
}

}  // namespace weft
