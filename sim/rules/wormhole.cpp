#include "platforms/systems/network.hpp"
#include "sim/rules/credit_loop.hpp"
#include "sim/switching/switching.hpp"

namespace weft::network {
namespace {

/// A wormhole switch takes no time, and needs no second flit of buffer for a wire that is a small part of one.
CreditLoop wormhole_loop(const Parameters& parameters, const Fabric& fabric) {
  constexpr Ratio nearly_full = 0.95;
  return {fabric, [flit = parameters.flit_size()](const Channel& channel) {
            return (1 + 2 * channel.delay / channel.sending_time(flit)) * nearly_full;
          }};
}

KeyErrors wormhole_errors(const Parameters& parameters, Bytes /*size*/) {
  if (!parameters.workload.has_end()) return {};
  return {{"switching", "`wormhole` carries no workload that ends; take `cut-through`, `router` or `flow`"}};
}

KeyErrors wormhole_errors_on(const Parameters& parameters, const Fabric& fabric) {
  if (fabric.routing->classes() > 1)
    return {{"switching", fmt::format("`wormhole` has no virtual channels, and this routing needs {} here, or it can "
                                      "deadlock; take `router` or `cut-through`",
                                      fabric.routing->classes())}};
  const CreditLoop loop = wormhole_loop(parameters, fabric);
  if (!parameters.buffer_flits || static_cast<double>(*parameters.buffer_flits) >= loop.flits) return {};
  return {
      {"buffer_flits",
       fmt::format("the latency of {} needs a buffer of {:.0f} flits, and `wormhole` does not follow the credits that "
                   "a smaller one waits for; take `switching: router`, or leave the key out",
                   loop.channel, loop.flits)}};
}

/// Only the plain twin can choose its way by the queues.
TimedRule make_wormhole(const Parameters& parameters, const Fabric& fabric, ClockRange range) {
  Timing timing =
      Timing::of(fabric, parameters.flit_size(), parameters.flits(), buffer_flits(parameters, fabric), range);
  timing.defers_flight = true;
  return {timing, fabric.routing->is_oblivious() ? wormhole : flit_by_flit};
}

const Registration<SwitchingKind> wormhole_kind({
    .name = "wormhole",
    .shared_keys = {"flit_size", "buffer_flits"},
    .flits = SwitchingKind::Flits::equal,
    .errors = wormhole_errors,
    .errors_on = wormhole_errors_on,
    .enough_flits = [](const Parameters& parameters,
                       const Fabric& fabric) { return wormhole_loop(parameters, fabric).buffer(1); },
    .make = make_wormhole,
});

}  // namespace
}  // namespace weft::network
