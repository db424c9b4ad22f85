#pragma once

#include "analytic/messages/wormhole_model.hpp"

namespace weft {

/// How messages cross channels. With no buffer to fill, they are stored and forwarded as one flit.
struct Carriage {
  std::size_t flits;
  Bytes flit_size;
  std::optional<std::size_t> buffer_flits;
};

/// `refined`, for any routes and any pattern.
[[nodiscard]] Curve route_aware_model(FlowGraph graph, const Carriage& carriage, Arrivals arrivals,
                                      const StoreName& store);

/// Says so if the arrivals are bursty.
[[nodiscard]] Curve ignoring_bursts(Curve curve, Arrivals arrivals);

/// The same predictions, with a remark on the latency.
[[nodiscard]] Curve with_note(Curve curve, const std::string& note);

}  // namespace weft
