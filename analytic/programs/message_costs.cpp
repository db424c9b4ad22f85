#include "analytic/programs/message_costs.hpp"

#include "analytic/messages/lanes.hpp"
#include "analytic/rules/rule_models.hpp"
#include "platforms/systems/network.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

/// By channel.
std::vector<BytesPerSecond> background_of(const Parameters& parameters, const Fabric& fabric) {
  std::vector<double> flows(fabric.channels.size());
  if (!parameters.has_traffic()) return flows;
  const Hosts hosts = fabric.hosts();
  const Traffic background = traffic(parameters, hosts);
  const auto counted = flows_of(fabric, background);
  if (counted) flows = counted->by_channel(flows.size());
  const BytesPerSecond each = rate_of(parameters, hosts) * mean_padded_size(parameters);
  for (double& flow : flows) flow *= each;
  return flows;
}

/// A routing that goes by the load is taken to even it out under any switching rule.
bool spreads_evenly(const Parameters& parameters) {
  return parameters.sprays() || (!parameters.routing->sprays && parameters.routing->in_models().sprays);
}

}  // namespace

MessageCosts::MessageCosts(const Parameters& parameters, const Fabric& fabric)
    : routing_(fabric.routing.get()),
      stores_whole_messages_(parameters.switching->piece == SwitchingKind::Piece::stored_message),
      stored_packet_(parameters.has_transport() ? parameters.packet_size : 0),
      has_detours_(parameters.routing->always_detours),
      has_chance_(
          parameters.topology.ties == Ties::random ||
          (parameters.routing->in_models().chooses != RoutingKind::Choosing::never && !spreads_evenly(parameters))),
      paths_(path_finder(parameters, fabric, spreads_evenly(parameters))),
      inside_host_{{}, parameters.servers.inside().latency, parameters.servers.inside().bandwidth},
      usable_(fabric.channels.size()) {
  const std::vector<BytesPerSecond> background = background_of(parameters, fabric);
  const auto make_shares = kind_named<RuleModels>(parameters.switching->name)->credit_shares;
  const auto share_of = make_shares != nullptr ? make_shares(parameters, fabric) : nullptr;
  for (ChannelId id = 0; id < usable_.size(); ++id) {
    const Channel& channel = fabric.channels[id];
    const BytesPerSecond left = channel.bandwidth * (share_of ? share_of(channel) : 1) - background[id];
    is_overloaded_ = is_overloaded_ || (left <= 0 && !channel.is_fat_pipe);
    usable_[paths_.bundle_of(id)] += left;
  }
}

const MessagePath& MessageCosts::path(const Message& message, std::uint64_t draw) {
  if (message.from == message.to) return inside_host_;
  Header header = routing_->header_of(message, draw);
  if (!has_detours_) header.detour = no_detour;
  return paths_.path_of(header);
}

CriticalPath MessageCosts::alone(const MessagePath& path, Bytes size) const {
  if (!stores_whole_messages_)
    return {
        .sending = size / paths_.lone_rate(path),
        .wire = path.latency + (keeps_connections() ? paths_.time_in_stores(path, std::min(size, stored_packet_)) : 0)};
  CriticalPath time{.sending = size / path.ceiling, .wire = path.latency};
  for (const Share& share : path.shares) time.sending += share.weight * size / paths_.capacity(share.bundle);
  return time;
}

}  // namespace weft::network
