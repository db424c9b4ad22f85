#pragma once

#include <string>

#include "analytic/messages/flow_graph.hpp"
#include "analytic/model.hpp"

namespace weft {

struct Worms {
  std::size_t flits;
  Bytes flit_size;
  std::size_t buffer_flits;
  std::optional<MessageSizes> sizes{};  ///< If they vary, in place of `flits`.

  /// The mean over messages of a function of the flits that follow the head flit.
  [[nodiscard]] double mean_of(const std::function<double(double)>& function) const;
};

/// The mean latency of a message that meets no other.
[[nodiscard]] MessageLatency lone_worms(const FlowGraph& graph, const Worms& worms);

/// The route-aware model of wormhole switching, along the rate of messages.
[[nodiscard]] Curve wormhole_model(FlowGraph graph, const Worms& worms, const StoreName& store);

}  // namespace weft
