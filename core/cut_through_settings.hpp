#pragma once

#include <cstdint>

#include "core/systems/network.hpp"

namespace weft {

enum class Injection { in_turn, in_order };

/// The keys of `switching: cut-through`.
struct CutThroughSettings {
  std::optional<Bytes> buffer_size;
  double spare_packets;  ///< What a buffer of no given size holds beyond what keeps its link full.
  Injection injection;
  // Keys that other rules share.
  Bytes packet_size = 0;
  Seconds switch_delay = 0;

  static CutThroughSettings declare(ParameterReader& read);
  [[nodiscard]] static CutThroughSettings of(const network::Parameters& parameters);
  [[nodiscard]] KeyErrors errors(Bytes largest_message) const;

  /// The room of this many virtual channels at the end of a link. Unless it is given, each has what is sent while a
  /// credit comes back, and a packet more, so that any mix of sizes keeps the link full, and then its spare packets.
  [[nodiscard]] Bytes room(BytesPerSecond bandwidth, Seconds latency, std::uint32_t virtual_channels) const;
};

}  // namespace weft
