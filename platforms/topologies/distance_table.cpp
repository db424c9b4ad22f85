// Bellman and Ford's relaxation, for a block of goals at a time. The inner loops compile to vector instructions, which
// makes it many times as fast as a search from each goal.

#include "platforms/topologies/distance_table.hpp"

#include <array>

namespace weft {
namespace {

using Length = DistanceTable::Length;
constexpr std::size_t block_size = 32;
/// By goal.
using Block = std::array<Length, block_size>;

struct Arc {
  SwitchId to;
  Length length;
  bool climbs;
};
using Arcs = std::vector<std::vector<Arc>>;

/// Sweeps the switches, up and down by turns, until `update` leaves them all as they are.
template <class State, class Update>
void settle(std::vector<State>& states, const Update& update) {
  for (bool changed = true, upward = true; changed; upward = !upward) {
    changed = false;
    for (std::size_t i = 0; i < states.size(); ++i) {
      const std::size_t at = upward ? i : states.size() - 1 - i;
      const State next = update(at);
      changed = changed || next != states[at];
      states[at] = next;
    }
  }
}

std::vector<Block> distances_to(const Arcs& arcs, std::size_t first_goal) {
  Block far;
  far.fill(DistanceTable::longest);
  std::vector<Block> distances(arcs.size(), far);
  for (std::size_t i = 0; i < block_size && first_goal + i < arcs.size(); ++i) distances[first_goal + i][i] = 0;
  settle(distances, [&](std::size_t at) {
    Block least = distances[at];
    for (const Arc arc : arcs[at]) {
      const Block& next = distances[arc.to];
      for (std::size_t i = 0; i < block_size; ++i)
        least[i] = std::min(least[i], static_cast<Length>(next[i] + arc.length));
    }
    return least;
  });
  return distances;
}

/// The most that lie ahead on any shortest path from a switch.
struct Ahead {
  Block hops{};
  Block valleys_after_climb{};
  Block valleys_after_descent{};

  bool operator==(const Ahead&) const = default;
};

std::vector<Ahead> most_ahead(const Arcs& arcs, const std::vector<Block>& distances) {
  std::vector<Ahead> ahead(arcs.size());
  settle(ahead, [&](std::size_t at) {
    Ahead most;
    const Block here = distances[at];
    for (const Arc arc : arcs[at]) {
      const Block& there = distances[arc.to];
      const Block& hops = ahead[arc.to].hops;
      const Block& valleys = arc.climbs ? ahead[arc.to].valleys_after_climb : ahead[arc.to].valleys_after_descent;
      const Length valley = arc.climbs ? 1 : 0;
      for (std::size_t i = 0; i < block_size; ++i) {
        const Length on_path = static_cast<Length>(there[i] + arc.length) == here[i] ? -1 : 0;
        most.hops[i] = std::max(most.hops[i], static_cast<Length>((hops[i] + 1) & on_path));
        most.valleys_after_climb[i] = std::max(most.valleys_after_climb[i], static_cast<Length>(valleys[i] & on_path));
        most.valleys_after_descent[i] =
            std::max(most.valleys_after_descent[i], static_cast<Length>((valleys[i] + valley) & on_path));
      }
    }
    return most;
  });
  return ahead;
}

}  // namespace

DistanceTable::DistanceTable(const SwitchGraph& graph, const std::vector<Length>& lengths,
                             const std::vector<bool>& climbs)
    : switches_(graph.switches()), table_(switches_ * switches_) {
  Arcs arcs(switches_);
  for (SwitchId at = 0; at < switches_; ++at)
    for (const ChannelId channel : graph.outputs(at))
      arcs[at].push_back({graph.far_end(channel), lengths[channel], climbs[channel]});

  for (SwitchId first = 0; first < switches_; first += block_size) {
    const std::vector<Block> distances = distances_to(arcs, first);
    const std::vector<Ahead> ahead = most_ahead(arcs, distances);
    for (SwitchId from = 0; from < switches_; ++from) {
      for (SwitchId i = 0; i < block_size && first + i < switches_; ++i) {
        table_[(first + i) * switches_ + from] = distances[from][i];
        if (graph.hosts_on(from).empty() || graph.hosts_on(first + i).empty()) continue;
        most_hops = std::max(most_hops, static_cast<std::uint32_t>(ahead[from].hops[i]));
        most_valleys = std::max(most_valleys, static_cast<std::uint32_t>(ahead[from].valleys_after_climb[i]));
      }
    }
  }
}

}  // namespace weft
