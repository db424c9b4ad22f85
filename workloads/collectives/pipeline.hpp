#pragma once

#include "workloads/collectives/plan.hpp"

namespace weft {

/// A collective as streams of chunks between ranks. A stage passes a chunk on once it has come by all its streams.
struct Pipeline {
  using Stage = std::uint32_t;
  struct Stream {
    Rank from;
    Rank to;
    Rail rail;
    Stage source;
    Stage target;
    Bytes size;        ///< Of all its chunks, as they are sent.
    Seconds overhead;  ///< From a chunk's arrival until the target has it.
  };

  /// Except in a ring, each comes after those into its source.
  std::vector<Stream> streams;
  Stage stages = 0;
  std::uint32_t chunks = 1;
  /// If it is not 0, so many stages in a row make a ring, and each has its first chunk from the start.
  Stage ring_size = 0;
};

/// Of all groups. `hosts` are by rank.
[[nodiscard]] Pipeline pipeline_of(const CollectivePlan& plan, const std::vector<NodeId>& hosts);

}  // namespace weft
