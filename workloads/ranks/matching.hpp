#pragma once

#include <optional>
#include <set>

#include "workloads/ranks/schedule.hpp"

namespace weft {

/// Pairs sends with receives as MPI does: each takes the oldest of the others that fits it.
class Matching {
 public:
  /// A send or a receive that has found no partner yet.
  struct Entry {
    Rank to;
    Context context;
    Rank from;
    Tag tag;
    std::uint32_t age;  ///< Older ones have lower numbers.
    OperationId operation;

    auto operator<=>(const Entry&) const = default;
  };

  // Each returns the partner, or else keeps the operation for one to come.
  std::optional<OperationId> match_send(OperationId id, const Operation& send);
  std::optional<OperationId> match_receive(OperationId id, const Operation& receive);

  [[nodiscard]] const std::set<Entry>& sends() const { return sends_; }
  [[nodiscard]] const std::set<Entry>& receives() const { return receives_; }

 private:
  std::set<Entry> sends_;
  std::set<Entry> receives_;
  std::uint32_t entries_ = 0;
  bool has_wildcards_ = false;
};

}  // namespace weft
