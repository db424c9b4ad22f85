#pragma once

#include <memory>

#include "core/systems/network.hpp"
#include "workloads/collectives/pipeline.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

enum class Pieces {
  chunks,          ///< Each chunk is a message.
  long_flows,      ///< Each stream is a few messages.
  few_long_flows,  ///< As few as can be, for a workload of many collectives.
};

/// `long_flows` where the switching rule allows that, and `detail` is not `plain`.
[[nodiscard]] Pieces pieces_for(const network::Parameters& parameters);

[[nodiscard]] std::unique_ptr<Application> run_pipeline(const CollectivePlan& plan, const std::vector<NodeId>& hosts,
                                                        Pieces pieces);

/// The most into which that cuts a stream.
[[nodiscard]] std::uint32_t messages_per_stream(const Pipeline& pipeline, Pieces pieces);

}  // namespace weft
