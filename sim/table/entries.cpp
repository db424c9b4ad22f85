#include "sim/table/entries.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t points_per_machine = 64;

std::uint64_t hash_of(std::uint64_t number) { return stable_hash("", number); }

}  // namespace

Entries::Entries(Placement placement, std::size_t seats, std::size_t capacity, Ask ask)
    : placement_(placement), capacity_(capacity), ask_(std::move(ask)), shards_(seats), ring_points_(seats) {}

Seat Entries::owner(Key key) const {
  if (placement_ == Placement::modulo) return mapping_[hash_of(key) % mapping_.size()];
  const auto next = ring_.lower_bound(hash_of(key));
  return (next == ring_.end() ? ring_.begin() : next)->second;
}

std::optional<std::uint64_t> Entries::find(Key key) const {
  if (mapping_.empty()) return {};
  const Seat seat = owner(key);
  std::optional<std::uint64_t> value;
  at(seat, [&] {
    const auto& shard = shards_[seat].get<1>();
    if (const auto found = shard.find(key); found != shard.end()) value = found->second;
  });
  return value;
}

void Entries::put(Key key, std::uint64_t value) {
  if (mapping_.empty()) return;
  const Seat seat = owner(key);
  at(seat, [&] {
    Shard& shard = shards_[seat];
    shard.get<1>().erase(key);
    if (shard.size() == capacity_) shard.pop_front();
    shard.emplace_back(key, value);
  });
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

std::size_t Entries::hand_over(Seat seat, std::vector<std::vector<Shard::node_type>>& arriving) {
  Shard& shard = shards_[seat];
  if (mapping_.empty()) return std::exchange(shard, {}).size();
  for (auto entry = shard.begin(); entry != shard.end();) {
    const auto current = entry++;
    if (const Seat next = owner(current->first); next != seat) arriving[next].push_back(shard.extract(current));
  }
  return 0;
}

Entries::Moves Entries::reshuffle(const Mapping& mapping) {
  if (placement_ == Placement::consistent) redraw_ring(mapping);
  std::vector<std::vector<Shard::node_type>> arriving(shards_.size());
  Moves moves;
  for (const Seat seat : std::exchange(mapping_, mapping)) at(seat, [&] { moves.lost += hand_over(seat, arriving); });
  for (const Seat seat : mapping_)
    at(seat, [&] {
      Shard& shard = shards_[seat];
      for (Shard::node_type& entry : arriving[seat]) {
        const bool fits = shard.size() < capacity_;
        if (fits) shard.insert(shard.end(), std::move(entry));
        ++(fits ? moves.moved : moves.lost);
      }
    });
  return moves;
}

std::size_t Entries::copy(Seat from, Seat to) {
  std::ranges::replace(mapping_, from, to);
  ring_points_[to].swap(ring_points_[from]);
  for (const std::uint64_t point : ring_points_[to]) ring_[point] = to;
  Shard sent;
  at(from, [&] { sent.swap(shards_[from]); });
  at(to, [&] { shards_[to].swap(sent); });
  return shards_[to].size();
}

}  // namespace weft::dynamic_table
