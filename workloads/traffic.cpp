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

/// The node in the same place of the cell that is a step further on in every dimension.
NodeId moved_on_grid(NodeId node, const HostLayout& layout, NodeId (*step)(NodeId length)) {
  NodeId stride = layout.hosts_per_cell;
  NodeId moved = node % stride;
  for (const NodeId length : layout.grid) {
    moved += (node / stride + step(length)) % length * stride;
    stride *= length;
  }
  return moved;
}

/// For the patterns that give each node one partner.
NodeId partner_of(NodeId node, NodeId nodes, const TrafficSettings& settings, const HostLayout& layout) {
  const auto side = static_cast<NodeId>(std::sqrt(nodes));
  switch (settings.pattern) {
    case Pattern::incast:
    case Pattern::hotspot: return static_cast<NodeId>(settings.hotspot);
    case Pattern::shift: return static_cast<NodeId>((node + settings.offset) % nodes);
    case Pattern::transpose: return node % side * side + node / side;
    case Pattern::bit_complement: return nodes - 1 - node;
    case Pattern::bit_reverse: return bits_reversed(node, nodes);
    case Pattern::shuffle: return 2 * node % nodes + 2 * node / nodes;
    case Pattern::tornado: return moved_on_grid(node, layout, [](NodeId length) { return (length - 1) / 2; });
    case Pattern::neighbour: return moved_on_grid(node, layout, [](NodeId) { return NodeId{1}; });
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
                                    const std::vector<std::string>& names, HostLayout layout) {
  if (settings.pattern == Pattern::matrix) return normalised(read_traffic_matrix(settings, nodes, names));
  if (!settings.grid.empty()) layout = {.grid = parse_grid_size(settings.grid)};
  if (layout.grid.empty()) layout = {.grid = {nodes}};
  std::vector<Stream> streams;
  for (NodeId node = 0; node < nodes; ++node)
    streams.push_back(
        {node, partner_of(node, nodes, settings, layout), settings.pattern == Pattern::hotspot ? settings.share() : 1});
  if (settings.pattern == Pattern::random_permutation) {
    // The standard library's shuffle differs between its versions.
    Random random(settings.seed);
    for (NodeId node = nodes; node > 1; --node) std::swap(streams[node - 1].to, streams[random.below(node)].to);
  }
  return streams;
}

}  // namespace

Traffic Traffic::uniform(std::vector<double> speeds, Partition clusters) {
  std::vector<Ratio> shares;
  for (NodeId cluster = 0; cluster < clusters.count(); ++cluster)
    shares.push_back(static_cast<double>(clusters.size(cluster) - 1) / (clusters.nodes() - 1));
  return {std::move(speeds), std::move(clusters), std::move(shares)};
}

Traffic Traffic::shaped_by(const TrafficSettings& settings, std::size_t senders_per_node,
                           const std::vector<std::string>& names, const HostLayout& layout) const {
  Traffic result = *this;
  result.to_self = settings.to_self;
  if (settings.arrivals == Arrivals::bursty) result.bursts = {settings.burst, settings.duty};
  if (settings.pattern == Pattern::local && speeds.size() > 1)
    std::ranges::fill(result.inside_shares, settings.share());
  if (settings.pattern == Pattern::next_group) {
    result.clusters = {senders() / layout.hosts_per_group, layout.hosts_per_group};
    result.speeds.assign(result.clusters.count(), 1);
    result.inside_shares.assign(result.clusters.count(), inside_shares.front());
    result.to_next_cluster = true;
    return result;
  }
  if (settings.pattern == Pattern::uniform || settings.pattern == Pattern::local) return result;

  for (double& speed : result.speeds) speed *= settings.pattern == Pattern::hotspot ? 1 - settings.share() : 0;
  const auto size = static_cast<NodeId>(senders_per_node);
  const std::vector<Stream> between_nodes = streams_between(senders() / size, settings, names, layout);
  if (static_cast<double>(between_nodes.size()) * size > most_streams)
    refuse("{}: its rows times the cores of a node pass the limit of {:.0f}", settings.file, most_streams);
  for (const auto& [from, to, weight] : between_nodes)
    for (NodeId place = 0; place < size && (from != to || settings.to_self) && weight > 0; ++place)
      result.streams.push_back({from * size + place, to * size + place, weight * speed_of(from * size)});
  if (result.total() == 0)
    refuse("traffic.pattern: takes each of the {} nodes to itself, so none would send", senders() / size);
  return result;
}

Demand Traffic::demand() const {
  Demand result{.streams = streams};
  const bool skips_self = !to_self && !to_next_cluster;
  for (NodeId cluster = 0; cluster < clusters.count(); ++cluster) {
    const NodeId first = clusters.first(cluster);
    const NodeId size = clusters.size(cluster);
    if (speeds[cluster] > 0)
      result.blocks.push_back({first, to_next_cluster ? (first + size) % senders() : first, size,
                               speeds[cluster] / (size - (skips_self ? 1 : 0)), skips_self});
  }
  return result;
}

std::vector<double> Traffic::cluster_weights() const {
  std::vector<double> weights = speeds;
  for (NodeId cluster = 0; cluster < clusters.count(); ++cluster) weights[cluster] *= clusters.relative_size(cluster);
  return weights;
}

double Traffic::total() const {
  const std::vector<double> weights = cluster_weights();
  double sum = std::reduce(weights.begin(), weights.end()) * clusters.size(0);
  for (const Stream& stream : streams) sum += stream.weight;
  return sum;
}

}  // namespace weft
