#include "platforms/systems/shared_memory.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "platforms/platform.hpp"
#include "platforms/routings/shortest_paths.hpp"
#include "platforms/systems/network.hpp"

namespace weft::shared_memory {
namespace {

FibreMap map_of(const Parameters& parameters) {
  if (!parameters.topology.empty()) return read_graphml(parameters.topology, parameters.unknown_length, most_nodes);
  return (parameters.layout == Layout::ring ? FibreMap::ring : FibreMap::grid)(parameters.nodes, parameters.length);
}

}  // namespace

Platform platform(const Parameters& parameters) {
  if (parameters.has_fabric()) return network::platform(parameters.network());
  return FibreNetwork(map_of(parameters), parameters.bandwidth).platform();
}

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  if (parameters.has_fabric())
    refuse("a file under `platform:` gives fibres, and `fabric` takes their place; keep one");
  Fabric result = FibreNetwork(map_of(parameters), parameters.bandwidth).wire(platform);
  result.routing = shortest_paths(result);
  return result;
}

Fabric named_fabric(const Parameters& parameters) { return network::named_fabric(parameters.network()); }

Fit fit(const Parameters& parameters, const Fabric& fabric) {
  if (!parameters.has_fabric()) return {};
  const std::size_t hosts = fabric.nodes.size();
  if (hosts > most_nodes)
    return {{{FabricSettings::kind_key, fmt::format("has {} hosts, and the limit is {}", hosts, most_nodes)}}};
  if (parameters.nodes != hosts && parameters.nodes != filled_in<Parameters>({}).nodes)
    return {{{"nodes", fmt::format("is {}, and the fabric has {} hosts; leave it out", parameters.nodes, hosts)}}};
  return {FabricSettings::as_own(network::switching_errors(parameters.network(), fabric))};
}

Values derived_values(const Parameters& parameters, const Fabric& fabric) {
  return parameters.has_fabric() ? FabricSettings::as_own(network::derived_values(parameters.network(), fabric))
                                 : Values{};
}

Values defaults_in_files(const Parameters& parameters) {
  return parameters.has_fabric() ? FabricSettings::as_own(network::defaults_in_files(parameters.network())) : Values{};
}

std::size_t node_count(const Parameters& parameters) {
  return parameters.has_fabric() ? named_fabric(parameters).nodes.size() : map_of(parameters).nodes;
}

std::vector<bool> used_channels(const Parameters& parameters, const Fabric& fabric) {
  std::vector<bool> used(fabric.channels.size());
  const LightPaths paths(parameters, fabric);
  for (NodeId from = 0; from < paths.nodes(); ++from)
    for (NodeId to = 0; to < paths.nodes(); ++to)
      if (!parameters.has_token() || from == paths.before(to))
        for (const ChannelId channel : paths.route(from, to)) used[channel] = true;
  return used;
}

LightPaths::LightPaths(const Parameters& parameters, const Fabric& fabric)
    : fabric_(&fabric), nodes_(static_cast<NodeId>(fabric.nodes.size())), paths_(std::size_t{nodes_} * nodes_) {
  if (parameters.has_fabric()) {
    PathFinder finder = network::path_finder(parameters.network(), fabric, false);
    for (std::size_t pair = 0; pair < paths_.size(); ++pair) {
      const auto from = static_cast<NodeId>(pair / nodes_);
      const auto to = static_cast<NodeId>(pair % nodes_);
      if (from == to) continue;
      const MessagePath& path = finder.path_of(fabric.routing->header_for(from, to, mixed(pair, 0)));
      paths_[pair] = {path.latency + parameters.control_size / finder.lone_rate(path), finder.lone_rate(path)};
    }
    return;
  }
  const auto extended = [&](Path path, NodeId from, NodeId to) {
    for (const ChannelId id : fabric.route(from, to))
      path = {path.time + fabric.channels[id].delay + parameters.interface_time,
              std::min(path.bandwidth, fabric.channels[id].bandwidth)};
    return path;
  };
  if (!parameters.has_token()) {
    for (NodeId from = 0; from < nodes_; ++from)
      for (NodeId to = 0; to < nodes_; ++to) paths_[from * nodes_ + to] = extended({}, from, to);
    return;
  }
  const std::vector<NodeId> tour = short_tour(fabric, parameters.interface_time);
  next_.resize(nodes_);
  for (NodeId i = 0; i < nodes_; ++i) next_[tour[i]] = tour[(i + 1) % nodes_];
  for (NodeId from = 0; from < nodes_; ++from)
    for (NodeId at = from; next_[at] != from; at = next_[at])
      paths_[from * nodes_ + next_[at]] = extended((*this)(from, at), at, next_[at]);
  lap_ = (*this)(0, next_[0]).time + (*this)(next_[0], 0).time;
  lap_bandwidth_ = std::min((*this)(0, next_[0]).bandwidth, (*this)(next_[0], 0).bandwidth);
}

BytesPerSecond LightPaths::mean_bandwidth() const {
  const double pairs = nodes_ * (nodes_ - 1.0);
  Seconds per_byte = 0;
  for (const Path& path : paths_) per_byte += 1 / path.bandwidth / pairs;
  return 1 / per_byte;
}

Route LightPaths::route(NodeId from, NodeId to) const {
  if (next_.empty()) return fabric_->route(from, to);
  Route hops;
  for (; from != to; from = next_[from]) fabric_->routing->extend(hops, from, next_[from]);
  return hops;
}

NodeId LightPaths::before(NodeId node) const {
  return static_cast<NodeId>(std::ranges::find(next_, node) - next_.begin());
}

}  // namespace weft::shared_memory
