#include "sim/cut_through/packets.hpp"

namespace weft {

Timing cut_through_timing(const Fabric& fabric, Bytes message_size, const CutThroughDesign& design, ClockRange range) {
  const CutThroughSettings& settings = design.settings;
  const Bytes packet = std::min(settings.packet_size, message_size);
  Timing timing = Timing::of(fabric, packet, static_cast<std::size_t>(std::ceil(message_size / packet)), 1, range);
  timing.mean_size = message_size;
  timing.pieces = timing.flits;
  const auto hops = static_cast<double>(fabric.routing->most_hops());
  timing.slowest_trip = 0;
  for (ChannelId id = 0; id < fabric.channels.size(); ++id) {
    const Channel& channel = fabric.channels[id];
    timing.channels[id].delay = timing.scale.ticks(channel.delay);
    const Seconds sending = channel.sending_time(packet);
    const Seconds credit_loop = 2 * channel.delay + settings.switch_delay + sending;
    const Seconds pace =
        std::max(sending, credit_loop / std::floor(settings.room(channel.bandwidth, channel.delay, 1) / packet));
    if (fabric.topology) {
      const Bytes room = design.virtual_channels * settings.room(channel.bandwidth, channel.delay, 1);
      // A packet keeps its room for its own time too, which is known if all are alike.
      const bool are_alike = !design.sizes_vary && std::fmod(message_size, packet) == 0;
      const Bytes needed = channel.bandwidth * (are_alike ? credit_loop : credit_loop - sending);
      const Bytes usable = are_alike ? std::floor(room / packet + 1e-9) * packet : room;
      timing.credit_shares.push_back(channel.role == ChannelRole::ejection || usable >= needed ? 1 : usable / needed);
    }
    const Seconds trip = hops * (channel.delay + settings.switch_delay + sending) + timing.flits * pace + credit_loop;
    timing.slowest_trip = std::max(timing.slowest_trip, static_cast<double>(timing.scale.ticks(trip)));
  }
  return timing;
}

}  // namespace weft
