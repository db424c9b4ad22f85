#include "platforms/routings/flow_tracer.hpp"

namespace weft {

std::uint32_t FlowTracer::place_of(Lane lane) {
  if (places_[lane] == unseen) {
    places_[lane] = static_cast<std::uint32_t>(reached_.size());
    reached_.push_back({lane});
  }
  return places_[lane];
}

void FlowTracer::find_ways(Lane lane, NodeId to, NodeId detour) {
  const SwitchGraph& graph = routing_->graph();
  const Way way = way_of(lane);
  const SwitchId at = graph.far_end(way.channel);
  ways_.clear();
  if (to == nowhere) {
    const SwitchId group_size = routing_->topology().switches_per_group();
    if (at / group_size == graph.switch_of(detour) / group_size) return;
    to = detour;
  }
  // No detour ends at a switch without hosts, so there any will do.
  if (detour == detour_ends_here) detour = graph.hosts_on(at).empty() ? to : graph.hosts_on(at).front();
  routing_->add_ways({.to = to, .hops = 1, .arrived_by = way, .detour = detour}, ways_);
  if (!ways_.empty() && !ways_.front().is_escape) std::erase_if(ways_, [](Way next) { return next.is_escape; });
}

std::vector<FlowTracer::Stock> FlowTracer::trace(const std::vector<Stock>& starts, NodeId to, NodeId detour,
                                                 const TurnVisitor& visit) {
  for (const auto& [lane, flow] : starts) {
    const std::uint32_t place = place_of(lane);
    reached_[place].flow += flow;
  }
  for (std::size_t i = 0; i < reached_.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows meanwhile.
    find_ways(reached_[i].lane, to, detour);
    reached_[i].first_next = static_cast<std::uint32_t>(nexts_.size());
    reached_[i].ways = static_cast<std::uint32_t>(ways_.size());
    for (const Way way : ways_) {
      nexts_.push_back(place_of(lane_of(way)));
      ++reached_[nexts_.back()].inputs_left;
    }
  }

  // A lane passes its flow on once all of it has come in.
  std::vector<std::uint32_t> complete;
  for (std::uint32_t i = 0; i < reached_.size(); ++i)
    if (reached_[i].inputs_left == 0) complete.push_back(i);
  std::vector<Stock> ends;
  while (!complete.empty()) {
    const Reached here = reached_[complete.back()];
    complete.pop_back();
    places_[here.lane] = unseen;
    if (here.ways == 0) ends.push_back({here.lane, here.flow});
    for (const std::uint32_t next : std::span(nexts_).subspan(here.first_next, here.ways)) {
      visit(here.lane, reached_[next].lane, here.flow / here.ways);
      reached_[next].flow += here.flow / here.ways;
      if (--reached_[next].inputs_left == 0) complete.push_back(next);
    }
  }
  reached_.clear();
  nexts_.clear();
  return ends;
}

}  // namespace weft
