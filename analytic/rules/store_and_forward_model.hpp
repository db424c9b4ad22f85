#pragma once

#include <string>

#include "analytic/messages/flow_graph.hpp"
#include "analytic/model.hpp"

namespace weft {

/// The route-aware model of store-and-forward switching, along the rate of messages. A buffer has room for at
/// least two, or is unlimited.
[[nodiscard]] Curve store_and_forward_model(FlowGraph graph, Bytes message_size, std::optional<std::size_t> buffer,
                                            const StoreName& store);

}  // namespace weft
