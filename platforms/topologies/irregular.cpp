#include "platforms/topologies/irregular.hpp"

namespace weft {
namespace {

/// Past this many pairs of a host and a switch, a few classes too many are better than the time to count them.
constexpr double most_counted_pairs = 2e7;
constexpr VcClass few_classes = 4;

std::vector<bool> climbing_channels(const SwitchGraph& graph, const std::vector<SwitchId>& heights) {
  std::vector<bool> climbs;
  for (ChannelId channel = 0; channel < graph.channels(); ++channel)
    climbs.push_back(heights[graph.far_end(channel)] > heights[graph.near_end(channel)]);
  return climbs;
}

}  // namespace

IrregularTopology::IrregularTopology(std::shared_ptr<SwitchGraph> switches, std::vector<DistanceTable::Length> lengths,
                                     const std::vector<SwitchId>& heights, bool takes_widest)
    : lengths_(std::move(lengths)),
      climbs_(climbing_channels(*switches, heights)),
      distances_(*switches, lengths_, climbs_),
      takes_widest_(takes_widest) {
  graph = std::move(switches);
  if (takes_widest && !WidestWays::are_all_alike(*graph, distances_.most_hops))
    widest_.emplace(*graph, distances_, lengths_);
}

void IrregularTopology::add_shortest(SwitchId at, NodeId to, Ways& ways) const {
  const auto distances = distances_.toward(graph->switch_of(to));
  const DistanceTable::Length left = distances[at];
  const auto outputs = graph->outputs(at);
  // Each is written and then kept or not, as a branch here would be mispredicted.
  std::size_t count = ways.size();
  ways.resize(count + outputs.size());
  for (const ChannelId channel : outputs) {
    ways[count].channel = channel;
    count += distances[graph->far_end(channel)] + lengths_[channel] == left ? 1U : 0U;
  }
  ways.resize(count);
}

void IrregularTopology::add_fixed(SwitchId at, NodeId to, Ways& ways) const {
  const std::size_t first = ways.size();
  const SwitchId goal = graph->switch_of(to);
  for (const ChannelId channel : graph->outputs(at))
    if (is_best(channel, goal)) ways.push_back({channel});
  // Hosts in a row take the ways in turn, and each switch shuffles the rows in its own way.
  const std::size_t count = ways.size() - first;
  if (count > 1) keep_one(ways, first, to + mixed(at, to / count));
}

void IrregularTopology::add_ways(Paths paths, Place place, NodeId to, Ways& ways) const {
  const std::size_t first = ways.size();
  if (paths == Paths::one)
    add_fixed(place.at, to, ways);
  else
    add_shortest(place.at, to, ways);
  const bool has_descended = !place.is_start() && !climbs_[place.arrived_by.channel];
  for (Way& way : std::span(ways).subspan(first))
    way.vc_class = static_cast<VcClass>(place.arrived_by.vc_class + (has_descended && climbs_[way.channel] ? 1 : 0));
}

VcClass IrregularTopology::classes(Paths paths) const {
  const auto all = static_cast<VcClass>(distances_.most_valleys + 1);
  const bool is_large = static_cast<double>(graph->hosts()) * graph->switches() > most_counted_pairs;
  if (paths == Paths::all || all == 1 || (is_large && all <= few_classes)) return all;
  if (!fixed_classes_) fixed_classes_ = count_fixed_classes();
  return *fixed_classes_;
}

VcClass IrregularTopology::count_fixed_classes() const {
  struct Ahead {
    int valleys = -1;  ///< Until it is known.
    bool starts_with_climb = false;
  };
  int most = 0;
  std::vector<Ahead> ahead;
  Ways path;
  for (NodeId to = 0; to < graph->hosts(); ++to) {
    ahead.assign(graph->switches(), {});
    ahead[graph->switch_of(to)].valleys = 0;
    for (SwitchId from = 0; from < graph->switches(); ++from) {
      if (graph->hosts_on(from).empty() || !joins(from, graph->switch_of(to))) continue;
      for (SwitchId at = from; ahead[at].valleys < 0; at = graph->far_end(path.back().channel)) add_fixed(at, to, path);
      for (; !path.empty(); path.pop_back()) {
        const ChannelId channel = path.back().channel;
        const Ahead& next = ahead[graph->far_end(channel)];
        ahead[graph->near_end(channel)] = {next.valleys + (!climbs_[channel] && next.starts_with_climb ? 1 : 0),
                                           climbs_[channel]};
      }
      most = std::max(most, ahead[from].valleys);
    }
  }
  return static_cast<VcClass>(most + 1);
}

std::vector<SwitchId> search_order(const SwitchGraph& graph) {
  std::vector<SwitchId> order(graph.switches(), unreached);
  std::vector<SwitchId> found{graph.switch_of(0)};
  order[found[0]] = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const ChannelId channel : graph.outputs(found[i])) {
      const SwitchId next = graph.far_end(channel);
      if (order[next] != unreached) continue;
      order[next] = static_cast<SwitchId>(found.size());
      found.push_back(next);
    }
  }
  return order;
}

}  // namespace weft
