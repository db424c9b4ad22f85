#include "sim/router/clocks.hpp"

#include "platforms/router_clock.hpp"
#include "platforms/wiring.hpp"

namespace weft {
namespace {
constexpr double longest_period = 1e9;
}

Timing router_timing(const Fabric& fabric, Bytes flit_size, std::size_t flits, const RouterDesign& design) {
  const RouterClock clock(fabric, flit_size);
  const RouterSettings& settings = design.settings;
  Timing timing{&fabric, TickScale::of_cycle(clock.cycle()), {}, static_cast<std::int32_t>(flits), flit_size};
  const auto hops = static_cast<double>(fabric.routing->most_hops());
  for (const Channel& channel : fabric.channels) {
    if (clock.period(channel) > longest_period)
      refuse("{} is more than {} times slower than the fastest link", channel.name, longest_period);
    const double period = std::ceil(clock.period(channel));
    const double delay = clock.latency(channel) + static_cast<double>(settings.pipeline());
    const double credit_loop = period + delay + clock.latency(channel) + static_cast<double>(settings.credit_delay);
    const double pace =
        std::max({period, static_cast<double>(settings.switch_allocation), credit_loop / design.buffer});
    timing.channels.push_back({static_cast<Ticks>(period), timing.scale.ticks(delay * clock.cycle()), design.buffer});
    // No credit is back sooner. A host's flits need no switch, and a fast router may pass one within a cycle.
    const bool is_from_host = channel.role == ChannelRole::injection || channel.role == ChannelRole::unknown;
    const double in_routers =
        settings.internal_speedup > 1 ? 0 : static_cast<double>(settings.switch_allocation + settings.traversal - 1);
    const double least_loop =
        2 * clock.latency(channel) + 2 + (is_from_host ? 0 : in_routers + static_cast<double>(settings.credit_delay));
    timing.credit_shares.push_back(
        std::min(1.0, design.virtual_channels * clock.period(channel) * design.buffer / least_loop));
    timing.slowest_trip =
        std::max(timing.slowest_trip, std::ceil(hops * (period + delay) + timing.flits * pace + credit_loop));
  }
  static_cast<void>(
      timing.scale.ticks(timing.slowest_trip * clock.cycle()));  // Refuses a trip that outlasts the clock.
  return timing;
}

std::vector<Wire> wires_of(const Timing& timing) {
  const RouterClock clock(*timing.fabric, timing.flit_size);
  std::vector<Wire> wires;
  for (const Channel& channel : timing.fabric->channels)
    wires.emplace_back(clock.period(channel), clock.latency(channel));
  return wires;
}

std::vector<std::uint32_t> input_ports(const Fabric& fabric) {
  // A channel that the wiring does not have is a host's own, and any port will do.
  std::vector<std::uint32_t> ports(fabric.channels.size());
  for (const Wiring::Connection& connection : fabric.wiring->connections())
    ports[connection.channel] = connection.input_port;
  return ports;
}

}  // namespace weft
