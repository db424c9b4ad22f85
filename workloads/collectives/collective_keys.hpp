#pragma once

#include "core/description.hpp"
#include "core/parameter.hpp"
#include "workloads/collectives/nccl.hpp"

namespace weft {

inline constexpr std::array collective_names{"all-reduce", "all-gather", "reduce-scatter", "all-to-all",
                                             "broadcast",  "reduce",     "send-receive"};

/// The keys of `workload: collective`. Workloads that have collectives share those that say how they run.
struct CollectiveKeys {
  CollectiveKind kind;
  Algorithm algorithm;
  std::optional<Protocol> protocol;  ///< NCCL chooses it if there is none.
  Bytes size;
  std::size_t window;
  std::optional<std::size_t> ranks;  ///< Of each group.
  std::size_t groups;
  Seconds launch_time;

  static CollectiveKeys declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;
  /// `algorithm`, if it fits that kind.
  [[nodiscard]] Algorithm algorithm_for(CollectiveKind other) const;
};

}  // namespace weft
