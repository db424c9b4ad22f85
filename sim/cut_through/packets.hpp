#pragma once

#include <cmath>

#include "sim/cut_through/design.hpp"

namespace weft {

/// Room is counted in whole bytes.
using ByteCount = std::int64_t;
inline constexpr ByteCount boundless_room = ByteCount{1} << 60U;

[[nodiscard]] inline Ticks crossing_of(Bytes size, double ticks_per_byte) {
  return static_cast<Ticks>(std::max(1.0, size * ticks_per_byte + 0.5));
}

/// What the fast path and its twin both take as given: sizes, times and the numbers of buffers.
class PacketRules {
 public:
  PacketRules(const Timing& timing, const CutThroughDesign& design)
      : timing_(&timing),
        design_(design),
        switch_delay_(timing.scale.ticks(design.settings.switch_delay)),
        classes_(timing.fabric->routing->classes()) {}

  [[nodiscard]] std::uint32_t packets_of(const Message& message) const {
    return static_cast<std::uint32_t>(
        std::max(1.0, std::ceil(message.size / design_.settings.packet_size * (1 - 1e-12))));
  }
  [[nodiscard]] Bytes size_of(const Message& message, std::uint32_t packet, std::uint32_t packets) const {
    return packet + 1 < packets ? design_.settings.packet_size : message.size - packet * design_.settings.packet_size;
  }
  [[nodiscard]] static ByteCount room_for(Bytes size) { return static_cast<ByteCount>(std::ceil(size * (1 - 1e-12))); }

  [[nodiscard]] Header header_of(const Message& message, std::uint32_t packet) const {
    const Routing& routing = *timing_->fabric->routing;
    if (design_.routes_each_packet) return routing.header_of(message, mixed(mixed(timing_->seed, message.id), packet));
    // Packets take the planes in turn, and so do messages of one packet.
    return routing.header_of(message,
                             timing_->draw_for(message) + (planes_ == 1 ? 0 : (message.id + packet) % planes_));
  }
  /// Orders the packets that are ready at one instant.
  [[nodiscard]] static MessageId number_of(const Message& message, std::uint32_t packet) {
    return mixed(message.id, packet);
  }

  [[nodiscard]] Ticks switch_delay() const { return switch_delay_; }
  [[nodiscard]] bool is_in_order() const { return design_.settings.injection == Injection::in_order; }

  /// In each virtual network, a channel has a buffer for each class, and one for ways of any class. Each pools that
  /// class's virtual channels.
  [[nodiscard]] std::uint32_t buffers_per_channel() const { return timing_->virtual_networks * (classes_ + 1); }
  [[nodiscard]] std::uint32_t buffer_of(Way way) const {
    return way.network * (classes_ + 1) + std::min<std::uint32_t>(way.vc_class, classes_);
  }
  [[nodiscard]] ByteCount capacity(ChannelId id, std::uint32_t buffer) const {
    const Channel& channel = timing_->fabric->channels[id];
    if (!channel.is_cable() || channel.is_fat_pipe) return boundless_room;
    buffer %= classes_ + 1;
    const VcClass vc_class = buffer == classes_ ? any_class : static_cast<VcClass>(buffer);
    const std::uint32_t count = timing_->fabric->routing->vcs_of(vc_class, design_.virtual_channels).count;
    return static_cast<ByteCount>(design_.settings.room(channel.bandwidth, channel.delay, count));
  }

  /// UGAL's queue, in packets. `free` gives a buffer's room that is neither taken nor promised. What a full link has in
  /// flight does not count.
  template <class FreeRoom>
  [[nodiscard]] double queue_for(Way way, const FreeRoom& free) const {
    ByteCount taken = 0;
    for (std::uint32_t buffer = 0; buffer < buffers_per_channel(); ++buffer)
      if (const std::uint32_t vc_class = buffer % (classes_ + 1);
          vc_class < classes_ && (way.vc_class == any_class || way.vc_class == vc_class))
        taken += capacity(way.channel, buffer) - free(buffer);
    const Channel& channel = timing_->fabric->channels[way.channel];
    const Bytes in_flight = channel.bandwidth * (2 * channel.delay + design_.settings.switch_delay);
    return std::max(0.0, static_cast<double>(taken) - in_flight) / timing_->flit_size;
  }

 private:
  const Timing* timing_;
  CutThroughDesign design_;
  Ticks switch_delay_;
  std::uint32_t classes_;
  std::uint32_t planes_ = timing_->fabric->routing->planes();
};

/// How a way ranks for `roomiest`. Beside an escape, a way is open only if the packet is sure of room on it, so that
/// packets wait for room only on escapes.
[[nodiscard]] inline std::int64_t rank_by_room(const Routing& routing, Way way, ByteCount unpromised,
                                               ByteCount needed) {
  return routing.has_escapes() && !way.is_escape && unpromised < needed ? -1 : boundless_room + unpromised;
}

}  // namespace weft
