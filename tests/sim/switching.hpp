#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "sim/switching/switching.hpp"

namespace weft {

struct Sending {
  Ticks time;
  Route route;
  double sizes = 1;  ///< In multiples of the usual size.
};

/// Takes a message to node `i` along the route of sending `i`.
class GivenRoutes : public FixedRouting {
 public:
  explicit GivenRoutes(const std::vector<Sending>& sendings) : sendings_(&sendings) {}

  void extend(Route& route, NodeId /*from*/, NodeId to) const override {
    std::ranges::copy((*sendings_)[to].route, std::back_inserter(route));
  }
  [[nodiscard]] std::size_t most_hops() const override { return 32; }

 private:
  const std::vector<Sending>* sendings_;
};

/// What a rule makes of the sendings, once nothing moves any more.
struct Played {
  std::vector<Delivery> deliveries;  ///< By message.
  std::vector<Ticks> held;           ///< By channel.
};

using Rule = std::unique_ptr<Switching> (*)(const Timing&);

inline Played play(Rule rule, Timing timing, const std::vector<Sending>& sendings) {
  Fabric fabric = timing.fabric != nullptr ? *timing.fabric : Fabric{};
  fabric.routing = std::make_shared<GivenRoutes>(sendings);
  timing.fabric = &fabric;
  const auto switching = rule(timing);
  for (NodeId id = 0; id < sendings.size(); ++id) {
    switching->run_until(sendings[id].time);
    switching->send({id, 0, id, sendings[id].sizes * timing.usual_size()}, sendings[id].time);
  }
  switching->run_until(end_of_time);
  Played played{switching->deliveries, {}};
  std::ranges::sort(played.deliveries, {}, [](const Delivery& delivery) { return delivery.message.id; });
  for (ChannelId channel = 0; channel < timing.channels.size(); ++channel)
    played.held.push_back(switching->usage(channel, end_of_time).held);
  return played;
}

inline std::vector<Delivery> deliveries_of(Rule rule, const Timing& timing, const std::vector<Sending>& sendings) {
  return play(rule, timing, sendings).deliveries;
}

/// A heavy load with many ties. A third of the messages have a size of their own.
inline std::vector<Sending> random_sendings(const Fabric& fabric, const Timing& timing, NodeId senders,
                                            Random& random) {
  std::vector<Sending> sendings(500);
  Ticks now = 0;
  for (Sending& sending : sendings) {
    const NodeId from = random.below(senders);
    now += random.below(2) * timing.channels[0].crossing;
    sending = {now, fabric.route(from, random.below_except(senders, from)),
               random.chance(1.0 / 3) ? 3 * random.uniform() : 1};
  }
  return sendings;
}

/// Channels given by hand.
inline Timing timing_of(std::vector<ChannelTimes> channels, std::int32_t flits) {
  return {nullptr, TickScale(1), std::move(channels), flits, 1};
}

}  // namespace weft
