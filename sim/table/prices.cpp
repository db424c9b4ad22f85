#include "sim/table/prices.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace weft::dynamic_table {

Seconds Prices::copy(Seat from, Seat to) const {
  if (parameters_->costs != Costs::network) return parameters_->stated_copy_time();
  return engine_->transfer({{fabric_->nodes[from], fabric_->nodes[to], parameters_->shard_size()}});
}

Seconds Prices::typical_copy() const {
  if (parameters_->costs != Costs::network) return parameters_->stated_copy_time();
  const Channel slowest = std::ranges::min(fabric_->channels, {}, &Channel::bandwidth);
  return 2 * slowest.delay + slowest.occupancy(parameters_->shard_size());
}

Seconds Prices::typical_reshuffle() const {
  return parameters_->costs == Costs::network ? typical_copy() : parameters_->stated_reshuffle_time();
}

// Every machine is full, and streams what it gives and takes through the switch at once.
Seconds Prices::reshuffle(const Mapping& before, const Mapping& after) const {
  if (parameters_->costs != Costs::network) return parameters_->stated_reshuffle_time();
  if (before.empty() || after.empty()) return 0;
  const Bytes all = parameters_->shard_size() * static_cast<double>(before.size());
  const Bytes kept =
      all / static_cast<double>(parameters_->placement == Placement::modulo ? std::lcm(before.size(), after.size())
                                                                            : std::max(before.size(), after.size()));
  std::vector<int> roles(fabric_->channels.size());
  for (const Mapping* mapping : {&before, &after})
    for (const Seat seat : *mapping) ++roles[seat];

  // No two of these share a link, so of those that are alike one is enough.
  std::set<std::tuple<bool, Bytes, BytesPerSecond, Seconds>> kinds;
  std::vector<Engine::Transfer> transfers;
  for (const bool sends : {true, false}) {
    const Mapping& mapping = sends ? before : after;
    for (const Seat seat : mapping) {
      const Bytes size = all / static_cast<double>(mapping.size()) - (roles[seat] == 2 ? kept : 0);
      const Channel& link = fabric_->channels[seat];
      if (size < 1 || !kinds.emplace(sends, size, link.bandwidth, link.delay).second) continue;
      transfers.push_back({fabric_->nodes[seat], fabric_->nodes.back(), size});
      if (!sends) std::swap(transfers.back().from, transfers.back().to);
    }
  }
  return engine_->transfer(transfers);
}

}  // namespace weft::dynamic_table
