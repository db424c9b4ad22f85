#include "platforms/systems/shared_memory.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/memory_trace.hpp"
#include "platforms/fibre_map.hpp"
#include "platforms/platform.hpp"
#include "platforms/shortest_paths.hpp"

namespace weft::shared_memory {
namespace {

FibreMap map_of(const Parameters& parameters) {
  if (!parameters.topology.empty()) return read_graphml(parameters.topology, parameters.unknown_length, most_nodes);
  return (parameters.layout == Layout::ring ? FibreMap::ring : FibreMap::grid)(parameters.nodes, parameters.length);
}

}  // namespace

Platform platform(const Parameters& parameters) {
  const FibreMap map = map_of(parameters);
  Platform result;
  result.properties = {{"weft.routing", "shortest-delay"}, {"weft.nodes", std::to_string(map.nodes)}};
  for (std::size_t node = 0; node < map.nodes; ++node) result.add_host(fmt::format("n{}", node));
  for (const auto& [a, b, length] : map.fibres)
    result.join(a, b,
                result.add_link({fmt::format("fibre-{}-{}", a, b), parameters.bandwidth, length * light_per_metre}));
  return result;
}

Fabric fabric(const Parameters& /*parameters*/, const Platform& platform) {
  return shortest_path_fabric(platform, "fibre");
}

void check_files(const Parameters& parameters) {
  const std::size_t nodes = map_of(parameters).nodes;
  if (parameters.workload == Workload::trace) read_memory_trace(parameters.trace, nodes, [](const MemoryReference&) {});
}

LightPaths::LightPaths(const Parameters& parameters, const Fabric& fabric)
    : fabric_(&fabric), nodes_(static_cast<NodeId>(fabric.nodes.size())), paths_(std::size_t{nodes_} * nodes_) {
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
