#include "workloads/traffic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "core/errors.hpp"
#include "core/random.hpp"

namespace weft {
namespace {

constexpr double most_streams = 7e7;

NodeId bits_reversed(NodeId node, NodeId nodes) {
  NodeId reversed = 0;
  for (NodeId bit = 1; bit < nodes; bit *= 2) reversed = 2 * reversed + ((node & bit) != 0 ? 1 : 0);
  return reversed;
}

/// For the patterns that give each node one partner.
NodeId partner_of(NodeId node, NodeId nodes, const TrafficSettings& settings) {
  const auto side = static_cast<NodeId>(std::sqrt(nodes));
  switch (settings.pattern) {
    case Pattern::hotspot: return static_cast<NodeId>(settings.hotspot);
    case Pattern::shift: return static_cast<NodeId>((node + settings.offset) % nodes);
    case Pattern::transpose: return node % side * side + node / side;
    case Pattern::bit_complement: return nodes - 1 - node;
    case Pattern::bit_reverse: return bits_reversed(node, nodes);
    default: return node;
  }
}

/// The nodes that send anything have a mean weight of 1.
std::vector<Stream> normalised(std::vector<Stream> streams) {
  std::set<NodeId> sources;
  double sum = 0;
  for (const Stream& stream : streams) {
    sources.insert(stream.from);
    sum += stream.weight;
  }
  // In one order, so that the order of a file's rows changes no result.
  std::ranges::sort(streams, {}, [](const Stream& s) { return std::tuple(s.from, s.to, s.weight); });
  for (Stream& stream : streams)
    stream.weight = round_to_digits(stream.weight / sum * static_cast<double>(sources.size()), 12);
  return streams;
}

std::vector<Stream> streams_between(NodeId nodes, const TrafficSettings& settings,
                                    const std::vector<std::string>& names) {
  if (settings.pattern == Pattern::matrix)
    return normalised(read_traffic_matrix(settings.file, nodes, names, settings.format));
  std::vector<Stream> streams;
  for (NodeId node = 0; node < nodes; ++node)
    streams.push_back(
        {node, partner_of(node, nodes, settings), settings.pattern == Pattern::hotspot ? settings.share() : 1});
  if (settings.pattern == Pattern::random_permutation) {
    // The standard library's shuffle differs between its versions.
    Random random(settings.seed);
    for (NodeId node = nodes; node > 1; --node) std::swap(streams[node - 1].to, streams[random.below(node)].to);
  }
  return streams;
}

}  // namespace

Traffic Traffic::uniform(std::vector<double> speeds, std::size_t cluster_size) {
  const auto others = static_cast<double>(speeds.size() * cluster_size - 1);
  return {std::move(speeds), static_cast<NodeId>(cluster_size), static_cast<double>(cluster_size - 1) / others};
}

Traffic Traffic::shaped_by(const TrafficSettings& settings, std::size_t senders_per_node,
                           const std::vector<std::string>& names) const {
  Traffic result = *this;
  if (settings.arrivals == Arrivals::bursty) result.bursts = {settings.burst, settings.duty};
  if (settings.pattern == Pattern::local && speeds.size() > 1) result.inside_share = settings.share();
  if (settings.pattern == Pattern::uniform || settings.pattern == Pattern::local) return result;

  for (double& speed : result.speeds) speed *= settings.pattern == Pattern::hotspot ? 1 - settings.share() : 0;
  const auto size = static_cast<NodeId>(senders_per_node);
  const std::vector<Stream> between_nodes = streams_between(senders() / size, settings, names);
  if (static_cast<double>(between_nodes.size()) * size > most_streams)
    refuse("{}: its rows times the cores of a node pass the limit of {:.0f}", settings.file, most_streams);
  for (const auto& [from, to, weight] : between_nodes)
    for (NodeId place = 0; place < size && from != to && weight > 0; ++place)
      result.streams.push_back({from * size + place, to * size + place, weight * speeds[from * size / cluster_size]});
  if (result.total() == 0)
    refuse("traffic.pattern: takes each of the {} nodes to itself, so none would send", senders() / size);
  return result;
}

double Traffic::total() const {
  double sum = std::reduce(speeds.begin(), speeds.end()) * cluster_size;
  for (const Stream& stream : streams) sum += stream.weight;
  return sum;
}

}  // namespace weft
