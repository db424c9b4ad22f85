#include "sim/router/router.hpp"

#include "platforms/router_clock.hpp"
#include "platforms/routings/rising_classes.hpp"
#include "platforms/systems/network.hpp"
#include "sim/rules/credit_loop.hpp"

namespace weft::network {
namespace {

KeyErrors router_errors_on(const Parameters& /*parameters*/, const Fabric& fabric) {
  for (const Channel& channel : fabric.channels)
    if (channel.is_fat_pipe || channel.is_limiter())
      return {{"switching", fmt::format("`router` needs a buffer at the end of each link, and {} is a {}", channel.name,
                                        channel.is_limiter() ? "limiter" : "fat pipe")}};
  return {};
}

std::size_t enough_router_flits(const Parameters& parameters, const Fabric& fabric) {
  constexpr double least = 8;
  const RouterClock clock(fabric, parameters.flit_size());
  const auto settings = parameters.read<RouterSettings>();
  const auto in_routers = static_cast<double>(settings.pipeline() + settings.credit_delay + 1);
  return CreditLoop(fabric,
                    [&](const Channel& channel) {
                      return 1 + (2 * clock.latency(channel) + in_routers) / clock.period(channel);
                    })
      .buffer(least);
}

PathFinder paths_in_cycles(const Parameters& parameters, const Fabric& fabric, bool sprays) {
  const RouterClock clock(fabric, parameters.flit_size());
  Fabric in_cycles = fabric;
  for (Channel& channel : in_cycles.channels) channel.delay = clock.latency(channel) * clock.cycle();
  const auto settings = parameters.read<RouterSettings>();
  return {in_cycles, static_cast<double>(settings.pipeline()) / settings.internal_speedup * clock.cycle(), sprays};
}

TimedRule make_router(const Parameters& parameters, const Fabric& fabric, ClockRange /*range*/) {
  const RouterDesign design{parameters.read<RouterSettings>(), virtual_channels(parameters, fabric),
                            static_cast<std::int32_t>(buffer_flits(parameters, fabric))};
  return {router_timing(fabric, parameters.flit_size(), parameters.flits(), design),
          [design, rule = parameters.detail == Method::plain ? plain_router : router](const Timing& timing) {
            return rule(timing, design);
          }};
}

const Registration<SwitchingKind> router_kind({
    .name = "router",
    .own_keys = declarations_of<RouterSettings>(),
    .shared_keys = {"flit_size", "buffer_flits", "virtual_channels", "detail"},
    .flits = SwitchingKind::Flits::padded,
    .errors_on = router_errors_on,
    .add_virtual_channels = with_routers,
    .simulated_size = [](const Parameters& parameters) { return parameters.largest_flit; },
    .enough_flits = enough_router_flits,
    .path_finder = paths_in_cycles,
    .make = make_router,
});

}  // namespace
}  // namespace weft::network
