#include <limits>

#include "core/systems/network.hpp"
#include "sim/switching/switching.hpp"

namespace weft::network {
namespace {

/// Only the plain twin can choose its way by the queues.
TimedRule make_store_and_forward(const Parameters& parameters, const Fabric& fabric, ClockRange range) {
  return {Timing::of(fabric, parameters.flit_size(), 1, std::numeric_limits<std::int32_t>::max(), range),
          fabric.routing->is_oblivious() ? store_and_forward : store_and_forward_limited};
}

const Registration<SwitchingKind> store_and_forward_kind({.name = "store-and-forward",
                                                          .piece = SwitchingKind::Piece::stored_message,
                                                          .make = make_store_and_forward});

}  // namespace
}  // namespace weft::network
