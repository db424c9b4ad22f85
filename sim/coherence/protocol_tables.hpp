#pragma once

#include <array>
#include <optional>
#include <stdexcept>

#include "core/systems/shared_memory.hpp"
#include "sim/coherence/cache.hpp"

namespace weft::shared_memory {

/// What happens to a cache's copy.
enum class Event : std::uint8_t {
  read,
  read_alone,  ///< A read miss learns that no other cache has the line.
  write,
  other_read,
  other_write,   ///< The home asks the owner for the line, for a writer.
  invalidation,  ///< A writer needs no data from it.
  eviction
};
enum class Action : std::uint8_t {
  none,
  get_shared,
  get_modified,
  upgrade,
  write_back,  ///< The line goes to memory.
  supply       ///< The line goes straight to the cache that asked.
};

/// What a home knows of a line. Under `exclusive` the one copy is E or M, and under `owned` one of them is O.
enum class HomeState : std::uint8_t { uncached, shared, exclusive, owned };
enum class HomeEvent : std::uint8_t { get_shared, get_modified, upgrade, owner_gives_up, last_copy_leaves };
enum class HomeAction : std::uint8_t { none, invalidate, ask_owner, invalidate_and_ask_owner };

/// Rows of state, event, action and next state.
template <class From, class On, class Do>
class TransitionTable {
 public:
  struct Row {
    From state;
    On event;
    Do action;
    From next;
  };

  /// A later row replaces an earlier one for the same state and event.
  TransitionTable& with(std::initializer_list<Row> rows) {
    for (const Row& row : rows) rows_[place_of(row.state, row.event)] = row;
    return *this;
  }

  [[nodiscard]] const Row& operator()(From state, On event) const {
    const std::optional<Row>& row = rows_[place_of(state, event)];
    if (!row) throw std::logic_error("the protocol has no row for a state and an event that occur");
    return *row;
  }

 private:
  static constexpr std::size_t most = 8;
  static std::size_t place_of(From state, On event) {
    return static_cast<std::size_t>(state) * most + static_cast<std::size_t>(event);
  }

  std::array<std::optional<Row>, most * most> rows_{};
};

using CacheTable = TransitionTable<State, Event, Action>;
using HomeTable = TransitionTable<HomeState, HomeEvent, HomeAction>;

/// For snooping and for the directory alike.
[[nodiscard]] CacheTable cache_table(ProtocolKind protocol);
/// After its action, the home sends what the node lacks, from memory, unless the owner has supplied it.
[[nodiscard]] HomeTable home_table(ProtocolKind protocol);

}  // namespace weft::shared_memory
