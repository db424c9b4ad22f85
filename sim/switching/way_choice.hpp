#pragma once

#include <algorithm>

#include "platforms/routing.hpp"

namespace weft {

/// Sets `ways` to those that are left for the packet at this switch: one, unless the routing goes by room.
template <class Queue>
void find_ways(const Routing& routing, Routing::Choice choice, Header& header, const Queue& queue, Ways& ways) {
  if (choice == Routing::Choice::by_detour && header.hops == routing.hops_to_topology())
    routing.choose_minimal_or_valiant(header, queue);
  ways.clear();
  routing.add_ways(header, ways);
  for (Way& way : ways) way.network = header.network;
  if (choice == Routing::Choice::by_room || ways.size() == 1) return;
  ways.front() = ways[header.pick(ways.size())];
  ways.resize(1);
}

/// The way with the most room, and an escape only if no other is open. `room` is below 0 for a way that is closed.
/// Null if all are.
template <class Room>
[[nodiscard]] const Way* roomiest(const Ways& ways, const Header& header, const Room& room) {
  const Way* best = nullptr;
  std::pair most{false, std::int64_t{-1}};
  // The search starts at a random way, which breaks ties.
  std::size_t index = header.pick(ways.size());
  for (std::size_t left = ways.size(); left > 0; --left, index = index + 1 == ways.size() ? 0 : index + 1) {
    const std::pair<bool, std::int64_t> rank{!ways[index].is_escape, room(ways[index])};
    if (rank.second >= 0 && rank > most) std::tie(best, most) = std::pair(&ways[index], rank);
  }
  return best;
}

/// The virtual channels of each class, looked up ahead of time. Those of one virtual network are numbered in a row.
class VcRanges {
 public:
  VcRanges(const Routing& routing, std::uint32_t virtual_channels) : per_network_(virtual_channels) {
    for (VcClass vc_class = 0; vc_class < routing.classes(); ++vc_class)
      ranges_.push_back(routing.vcs_of(vc_class, virtual_channels));
    ranges_.push_back({0, virtual_channels});
  }
  [[nodiscard]] VcClass class_of(std::uint32_t vc) const {
    vc %= per_network_;
    return static_cast<VcClass>(
        std::ranges::find_if(ranges_, [&](VcRange range) { return vc - range.first < range.count; }) - ranges_.begin());
  }
  [[nodiscard]] VcRange operator[](Way way) const {
    const VcRange range = ranges_[std::min<std::size_t>(way.vc_class, ranges_.size() - 1)];
    return {way.network * per_network_ + range.first, range.count};
  }

 private:
  std::uint32_t per_network_;
  std::vector<VcRange> ranges_;
};

}  // namespace weft
