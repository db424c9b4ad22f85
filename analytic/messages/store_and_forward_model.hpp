#pragma once

#include <string>

#include "analytic/messages/flow_graph.hpp"
#include "analytic/model.hpp"

namespace weft {

/// The route-aware model of store-and-forward switching with unlimited buffers, along the rate of messages.
[[nodiscard]] Curve store_and_forward_model(FlowGraph graph, Bytes message_size, const StoreName& store);

}  // namespace weft
