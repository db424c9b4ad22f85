#include "sim/flow/flow.hpp"

#include "core/systems/network.hpp"

namespace weft::network {
namespace {

TimedRule make_flow(const Parameters& parameters, const Fabric& fabric, ClockRange range) {
  const FlowDesign design{parameters.switch_delay, parameters.sprays(), parameters.detail == Method::plain};
  return {Timing::of(fabric, parameters.message_size, 1, 1, range),
          [design](const Timing& timing) { return flow_switching(timing, design); }};
}

const Registration<SwitchingKind> flow_kind({.name = "flow",
                                             .shared_keys = {"switch_delay", "detail"},
                                             .piece = SwitchingKind::Piece::fluid,
                                             .follows_events = true,
                                             .make = make_flow});

}  // namespace
}  // namespace weft::network
