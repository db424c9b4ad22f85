#include "sim/table/entries.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t points_per_machine = 64;

std::uint64_t hash_of(std::uint64_t number) { return stable_hash("", number); }

}  // namespace

Entries::Entries(Placement placement, std::size_t seats, std::size_t capacity)
    : placement_(placement), capacity_(capacity), shards_(seats), ring_points_(seats) {}

Seat Entries::owner(Key key) const {
  if (placement_ == Placement::modulo) return mapping_[hash_of(key) % mapping_.size()];
  const auto next = ring_.lower_bound(hash_of(key));
  return (next == ring_.end() ? ring_.begin() : next)->second;
}

std::optional<std::uint64_t> Entries::find(Key key) const {
  if (mapping_.empty()) return {};
  const auto& shard = shards_[owner(key)].get<1>();
  const auto found = shard.find(key);
  return found == shard.end() ? std::nullopt : std::optional(found->second);
}

void Entries::put(Key key, std::uint64_t value) {
  if (mapping_.empty()) return;
  Shard& shard = shards_[owner(key)];
  shard.get<1>().erase(key);
  if (shard.size() == capacity_) shard.pop_front();
  shard.emplace_back(key, value);
}

void Entries::redraw_ring(const Mapping& mapping) {
  std::vector<bool> stays(shards_.size());
  for (const Seat seat : mapping) {
    stays[seat] = true;
    // Counted down from the top, so that no point is the hash of a key.
    while (ring_points_[seat].size() < points_per_machine) {
      const std::uint64_t point = hash_of(--points_drawn_);
      ring_points_[seat].push_back(point);
      ring_[point] = seat;
    }
  }
  for (const Seat seat : mapping_)
    if (!stays[seat])
      for (const std::uint64_t point : std::exchange(ring_points_[seat], {})) ring_.erase(point);
}

Entries::Moves Entries::reshuffle(const Mapping& mapping) {
  if (placement_ == Placement::consistent) redraw_ring(mapping);
  std::vector<std::pair<Seat, Shard::node_type>> moving;
  for (const Seat seat : std::exchange(mapping_, mapping)) {
    Shard& shard = shards_[seat];
    for (auto entry = shard.begin(); entry != shard.end();) {
      const auto current = entry++;
      const Seat next = mapping_.empty() ? seat : owner(current->first);
      if (next != seat || mapping_.empty()) moving.emplace_back(next, shard.extract(current));
    }
  }
  Moves moves;
  for (auto& [seat, entry] : moving) {
    const bool fits = !mapping_.empty() && shards_[seat].size() < capacity_;
    if (fits) {
      shards_[seat].insert(shards_[seat].end(), std::move(entry));
      ++moves.moved;
    } else {
      ++moves.lost;
    }
  }
  return moves;
}

std::size_t Entries::copy(Seat from, Seat to) {
  std::ranges::replace(mapping_, from, to);
  ring_points_[to].swap(ring_points_[from]);
  for (const std::uint64_t point : ring_points_[to]) ring_[point] = to;
  shards_[to].swap(shards_[from]);
  return shards_[to].size();
}

}  // namespace weft::dynamic_table
