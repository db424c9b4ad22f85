#pragma once

#include <cstdint>
#include <map>

#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/member.hpp>
#include <boost/multi_index/sequenced_index.hpp>
#include <boost/multi_index_container.hpp>

#include "workloads/churn.hpp"

namespace weft::dynamic_table {

/// The machines that hold the table, in the order of its slots.
using Mapping = std::vector<Seat>;

/// The table's real entries, each on the machine that owns its key.
class Entries {
 public:
  using Key = std::uint64_t;
  using Entry = std::pair<Key, std::uint64_t>;
  /// In the order in which they came to the machine, and by key.
  using Shard = boost::multi_index_container<
      Entry, boost::multi_index::indexed_by<
                 boost::multi_index::sequenced<>,
                 boost::multi_index::hashed_unique<boost::multi_index::member<Entry, Key, &Entry::first>>>>;

  struct Moves {
    std::size_t moved = 0;
    std::size_t lost = 0;
  };

  /// Has a machine do something to its own shard.
  using Ask = std::function<void(Seat, const std::function<void()>&)>;

  /// Without `ask`, the caller handles all shards itself.
  Entries(Placement placement, std::size_t seats, std::size_t capacity, Ask ask = {});

  /// The table must have a machine.
  [[nodiscard]] Seat owner(Key key) const;

  [[nodiscard]] std::optional<std::uint64_t> find(Key key) const;
  /// A full machine drops the entry that it has held longest. With no machine, nothing is kept.
  void put(Key key, std::uint64_t value);

  Moves reshuffle(const Mapping& mapping);
  /// A spare takes a machine's entries and its place. Returns how many it took.
  std::size_t copy(Seat from, Seat to);

  [[nodiscard]] const Shard& shard(Seat seat) const { return shards_[seat]; }

 private:
  template <class Task>
  void at(Seat seat, const Task& task) const {
    if (ask_)
      ask_(seat, task);
    else
      task();
  }
  /// Sends the entries that are no longer its own to their owners. Returns how many have none.
  std::size_t hand_over(Seat seat, std::vector<std::vector<Shard::node_type>>& arriving);
  void redraw_ring(const Mapping& mapping);

  Placement placement_;
  std::size_t capacity_;
  Ask ask_;
  Mapping mapping_;
  std::vector<Shard> shards_;
  std::map<std::uint64_t, Seat> ring_;
  std::vector<std::vector<std::uint64_t>> ring_points_;  ///< By seat.
  std::uint64_t points_drawn_ = 0;
};

}  // namespace weft::dynamic_table
