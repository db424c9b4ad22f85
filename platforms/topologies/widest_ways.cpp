#include "platforms/topologies/widest_ways.hpp"

#include <algorithm>
#include <numeric>

namespace weft {
namespace {

/// 200 m of fibre. Cables of one machine room differ by less, and the traffic must stay spread over them.
constexpr Seconds same_latency = 1e-6;
/// A path that is a little narrower than the widest adds more capacity than it costs time.
constexpr Ratio same_width = 0.9;

struct PathQuality {
  BytesPerSecond width = 0;
  Seconds latency = infinity;
};

}  // namespace

WidestWays::WidestWays(const SwitchGraph& graph, const DistanceTable& distances,
                       const std::vector<DistanceTable::Length>& lengths)
    : graph_(&graph), distances_(&distances), lengths_(&lengths), by_goal_(graph.switches()) {}

bool WidestWays::are_all_alike(const SwitchGraph& graph, std::uint32_t most_hops) {
  const ChannelId first = graph.first_between_switches();
  Seconds least = infinity;
  Seconds most = 0;
  for (ChannelId channel = first; channel < graph.channels(); ++channel) {
    if (graph.bandwidth(channel) != graph.bandwidth(first)) return false;
    least = std::min(least, graph.latency(channel));
    most = std::max(most, graph.latency(channel));
  }
  return most_hops == 0 || (most - least) * most_hops <= same_latency;
}

std::vector<bool> WidestWays::channels_toward(SwitchId goal) const {
  const auto distances = distances_->toward(goal);
  std::vector<SwitchId> nearest_first(graph_->switches());
  std::iota(nearest_first.begin(), nearest_first.end(), 0);
  std::ranges::sort(nearest_first, {}, [&](SwitchId at) { return distances[at]; });

  std::vector<bool> chosen(graph_->channels());
  std::vector<PathQuality> best(graph_->switches());
  best[goal] = {infinity, 0};
  const auto over = [&](ChannelId channel) -> PathQuality {
    const SwitchId next = graph_->far_end(channel);
    if (distances[next] + (*lengths_)[channel] != distances[graph_->near_end(channel)]) return {};
    return {std::min(graph_->bandwidth(channel), best[next].width), graph_->latency(channel) + best[next].latency};
  };
  for (const SwitchId at : nearest_first) {
    PathQuality& here = best[at];
    const auto is_wide = [&](ChannelId channel) { return over(channel).width >= same_width * here.width; };
    for (const ChannelId channel : graph_->outputs(at)) here.width = std::max(here.width, over(channel).width);
    for (const ChannelId channel : graph_->outputs(at))
      if (is_wide(channel)) here.latency = std::min(here.latency, over(channel).latency);
    for (const ChannelId channel : graph_->outputs(at))
      chosen[channel] = is_wide(channel) && over(channel).latency <= here.latency + same_latency;
  }
  return chosen;
}

}  // namespace weft
