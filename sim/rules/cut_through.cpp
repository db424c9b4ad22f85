#include "sim/cut_through/cut_through.hpp"

#include "platforms/routings/rising_classes.hpp"
#include "platforms/systems/network.hpp"

namespace weft::network {
namespace {

/// The buffer's size is the largest of any channel.
Values cut_through_values(const Parameters& parameters, const Fabric& fabric) {
  const CutThroughSettings settings = CutThroughSettings::of(parameters);
  Bytes buffer = 0;
  for (const Channel& channel : fabric.channels)
    if (channel.is_cable()) buffer = std::max(buffer, settings.room(channel.bandwidth, channel.delay, 1));
  return {{"buffer_size", buffer}};
}

KeyErrors cut_through_errors(const Parameters& parameters, Bytes size) {
  const KeyErrors found = CutThroughSettings::of(parameters).errors(size);
  return found.empty() ? parameters.packet_errors(size) : found;
}

TimedRule make_cut_through(const Parameters& parameters, const Fabric& fabric, ClockRange range) {
  const CutThroughDesign design{CutThroughSettings::of(parameters), virtual_channels(parameters, fabric),
                                parameters.routing->chooses == RoutingKind::Choosing::by_packet,
                                !parameters.message_sizes.empty()};
  return {cut_through_timing(fabric, parameters.message_size, design, range),
          [design, rule = parameters.detail == Method::plain ? plain_cut_through : cut_through](const Timing& timing) {
            return rule(timing, design);
          }};
}

const Registration<SwitchingKind> cut_through_kind({
    .name = "cut-through",
    .own_keys = declarations_of<CutThroughSettings>(),
    .shared_keys = {"packet_size", "switch_delay", "virtual_channels", "detail"},
    .piece = SwitchingKind::Piece::packet,
    .errors = cut_through_errors,
    .add_virtual_channels = with_rising_classes,
    .simulated_size = [](const Parameters& parameters) { return parameters.packet_size; },
    .derived_values = cut_through_values,
    .make = make_cut_through,
});

}  // namespace
}  // namespace weft::network
