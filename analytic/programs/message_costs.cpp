#include "analytic/programs/message_costs.hpp"

#include <cmath>

#include "analytic/messages/lanes.hpp"
#include "platforms/router_clock.hpp"
#include "platforms/systems/network.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

constexpr Effort counting_effort{.without_symmetry = 1e7, .most = 3e8, .may_be_rough = true};

/// By channel.
std::vector<BytesPerSecond> background_of(const Parameters& parameters, const Fabric& fabric) {
  std::vector<double> flows(fabric.channels.size());
  if (!parameters.has_traffic()) return flows;
  const Hosts hosts = fabric.hosts();
  const Traffic background = traffic(parameters, hosts);
  const auto counted = fabric.is_named() ? fabric.routing->count_flows(background.demand(), counting_effort)
                                         : flows_by_routes(fabric, background);
  if (counted) flows = counted->by_channel(flows.size());
  const BytesPerSecond each = rate_of(parameters, hosts) * mean_padded_size(parameters);
  for (double& flow : flows) flow *= each;
  return flows;
}

/// The share of a link that one buffer's credits can keep busy.
Ratio credit_share(const Parameters& parameters, const RouterClock& clock, const Channel& channel) {
  if (parameters.switching == Rule::router && parameters.buffer_flits) {
    // A message is one packet, so it has the buffer of one virtual channel.
    const RouterSettings& router = parameters.router;
    const double loop = clock.period(channel) + 2 * clock.latency(channel) +
                        static_cast<double>(router.switch_allocation + router.traversal + router.credit_delay);
    return std::min(1.0, static_cast<double>(*parameters.buffer_flits) * clock.period(channel) / loop);
  }
  const CutThroughSettings& settings = parameters.cut_through;
  if (parameters.switching != Rule::cut_through || !settings.buffer_size || !channel.is_cable()) return 1;
  const Seconds packet = settings.packet_size / channel.bandwidth;
  const double packets = std::max(1.0, std::floor(*settings.buffer_size / settings.packet_size)) *
                         static_cast<double>(parameters.virtual_channels.value_or(1));
  return std::min(1.0, packets * packet / (2 * channel.delay + settings.switch_delay + packet));
}

}  // namespace

MessageCosts::MessageCosts(const Parameters& parameters, const Fabric& fabric)
    : routing_(fabric.routing.get()),
      stores_whole_messages_(parameters.switching == Rule::store_and_forward),
      has_detours_(parameters.routing == RoutingKind::valiant),
      has_chance_(has_detours_ || parameters.routing == RoutingKind::ecmp || parameters.topology.ties == Ties::random ||
                  (parameters.routing == RoutingKind::spray && !sprays(parameters))),
      paths_(path_finder(parameters, fabric, sprays(parameters) || parameters.routing == RoutingKind::adaptive)),
      usable_(fabric.channels.size()) {
  const std::vector<BytesPerSecond> background = background_of(parameters, fabric);
  const RouterClock clock(fabric, parameters.largest_flit);
  for (ChannelId id = 0; id < usable_.size(); ++id) {
    const Channel& channel = fabric.channels[id];
    const BytesPerSecond left = channel.bandwidth * credit_share(parameters, clock, channel) - background[id];
    is_overloaded_ = is_overloaded_ || (left <= 0 && !channel.is_fat_pipe);
    usable_[paths_.bundle_of(id)] += left;
  }
}

const MessagePath& MessageCosts::path(NodeId from, NodeId to, std::uint64_t draw) {
  if (from == to) return paths_.along({});
  Header header = routing_->header_for(from, to, draw);
  if (!has_detours_) header.detour = no_detour;
  return paths_.path_of(header);
}

CriticalPath MessageCosts::alone(const MessagePath& path, Bytes size) const {
  if (!stores_whole_messages_) return {.sending = size / paths_.lone_rate(path), .wire = path.latency};
  CriticalPath time{.sending = size / path.ceiling, .wire = path.latency};
  for (const Share& share : path.shares) time.sending += share.weight * size / paths_.capacity(share.bundle);
  return time;
}

}  // namespace weft::network
