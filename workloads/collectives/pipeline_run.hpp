#pragma once

#include <memory>

#include "workloads/collectives/pipeline.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

enum class Pieces {
  chunks,      ///< Each chunk is a message.
  long_flows,  ///< Each stream is a few messages.
};

[[nodiscard]] std::unique_ptr<Application> run_pipeline(const CollectivePlan& plan, const std::vector<NodeId>& hosts,
                                                        Pieces pieces);

/// The most into which that cuts a stream.
[[nodiscard]] std::uint32_t messages_per_stream(const Pipeline& pipeline, Pieces pieces);

}  // namespace weft
