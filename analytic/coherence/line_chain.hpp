#pragma once

#include <cstddef>
#include <vector>

#include "core/systems/shared_memory.hpp"

namespace weft::shared_memory {

/// What a shared access finds, and how often.
struct Situation {
  enum class Kind { read_miss, write_miss, upgrade };

  /// Whether one of the other copies is E, or M or O.
  enum class Owner { none, clean, dirty };

  Kind kind;
  std::size_t others;  ///< Copies in other caches.
  Owner owner;
  double per_access;
};

struct LineCopies {
  std::vector<Situation> situations{};  ///< Any other access hits, and needs nothing.
  // Per access.
  double dirty_evictions = 0;
  double clean_evictions = 0;
  // In lines. Accesses that have lines to themselves never meet.
  double cached = infinity;
  double shared = infinity;
};

/// Under the workload `addresses`, from a Markov chain on the copies of one line.
[[nodiscard]] LineCopies sharing_of_addresses(const Parameters& parameters, std::size_t nodes);
[[nodiscard]] LineCopies sharing_as_drawn(const Parameters& parameters, std::size_t nodes);

}  // namespace weft::shared_memory
