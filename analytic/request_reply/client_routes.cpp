#include "analytic/request_reply/client_routes.hpp"

#include <map>
#include <utility>

#include "platforms/systems/network.hpp"

namespace weft::network {
namespace {

constexpr std::size_t routes_wanted = 16384;
constexpr std::size_t least_destinations = 16;
constexpr std::size_t most_draws_of_route = 64;

/// By sender. Of a block, all senders take the same offsets, so that all receivers get as much.
std::vector<std::vector<Stream>> destinations_of(const Traffic& traffic) {
  const Demand demand = traffic.demand();
  std::vector<std::vector<Stream>> all(traffic.senders());
  for (const Stream& stream : demand.streams) all[stream.from].push_back(stream);
  for (const Demand::Block& block : demand.blocks) {
    const NodeId least_offset = block.skips_self ? 1 : 0;
    const std::size_t choices = block.size - least_offset;
    const std::size_t taken = std::min(choices, std::max(least_destinations, routes_wanted / all.size()));
    const double weight = block.weight * static_cast<double>(choices) / static_cast<double>(taken);
    for (std::size_t i = 0; i < taken; ++i) {
      const std::size_t first = i * choices / taken;
      const auto offset = static_cast<NodeId>(least_offset + first + mixed(i, 0) % ((i + 1) * choices / taken - first));
      for (NodeId place = 0; place < block.size; ++place)
        all[block.first_sender + place].push_back(
            {block.first_sender + place, block.first_receiver + (place + offset) % block.size, weight});
    }
  }
  return all;
}

class ClientRounds {
 public:
  ClientRounds(const Parameters& parameters, const Fabric& fabric, const RequestKeys& keys)
      : parameters_(&parameters),
        fabric_(&fabric),
        keys_(&keys),
        paths_(path_finder(parameters, fabric, parameters.sprays())) {}

  void add_round(NodeId client, NodeId server, Ratio share) {
    add_message(client, server, share, false);
    add_message(server, client, share, true);
    if (keys_->service_slots && keys_->service_time > 0)
      add_visits(static_cast<std::uint32_t>(fabric_->channels.size()) + server, share,
                 keys_->service_time / static_cast<double>(*keys_->service_slots));
  }

  QueueingNetwork::Class take_class() {
    QueueingNetwork::Class result{std::exchange(delay_, 0)};
    for (const auto& [station, visits] : std::exchange(visits_, {})) result.visits.push_back(visits);
    return result;
  }

 private:
  void add_message(NodeId from, NodeId to, Ratio share, bool is_reply) {
    Header header = fabric_->routing->header_for(from, to, mixed(++draws_, 0));
    if (!parameters_->routing->always_detours) header.detour = no_detour;
    const MessagePath& path = paths_.path_of(header);
    const bool is_stored = parameters_->switching->piece == SwitchingKind::Piece::stored_message;
    for (const bool is_write : {false, true}) {
      const MessageMix::Kind kind = keys_->kind_of(is_write, is_reply);
      if (kind.weight == 0) continue;
      const Bytes size = parameters_->padded(kind.size);
      const Seconds in_stores = is_stored ? paths_.time_in_stores(path, size) : 0;
      delay_ += share * kind.weight * (path.latency + size / paths_.lone_rate(path) + in_stores);
      for (const auto& [bundle, part] : path.shares)
        add_visits(bundle, share * kind.weight * part, size / paths_.capacity(bundle));
    }
  }

  void add_visits(std::uint32_t station, double count, Seconds each) {
    QueueingNetwork::Visits& sum = visits_[station];
    sum = {station, sum.count + count, sum.work + count * each, sum.square + count * each * each};
  }

  const Parameters* parameters_;
  const Fabric* fabric_;
  const RequestKeys* keys_;
  PathFinder paths_;
  std::uint64_t draws_ = 0;
  Seconds delay_ = 0;
  std::map<std::uint32_t, QueueingNetwork::Visits> visits_;
};

}  // namespace

ClientRoutes::ClientRoutes(const Parameters& parameters, const Fabric& fabric, const Traffic& requests,
                           const RequestKeys& keys) {
  network.stations.resize(fabric.channels.size());
  if (keys.service_slots)
    network.stations.insert(network.stations.end(), fabric.nodes.size(),
                            {.servers = *keys.service_slots, .is_reported_apart = true});
  const auto all = destinations_of(requests);
  ClientRounds rounds(parameters, fabric, keys);
  for (const std::vector<Stream>& streams : all) {
    double sum = 0;
    for (const Stream& stream : streams) sum += stream.weight;
    if (sum == 0) continue;
    const auto draws = std::clamp<std::size_t>(routes_wanted / all.size() / streams.size(), 1, most_draws_of_route);
    for (const auto& [client, server, weight] : streams)
      for (std::size_t draw = 0; draw < draws; ++draw)
        rounds.add_round(client, server, weight / sum / static_cast<double>(draws));
    network.classes.push_back(rounds.take_class());
    weights.push_back(sum);
  }
}

}  // namespace weft::network
