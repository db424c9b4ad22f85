#pragma once

#include "core/description.hpp"
#include "core/parameter.hpp"

namespace weft {

/// Thresholds and steps of rate are given for a link of 100 Gb/s, and scale with the link.
inline constexpr BytesPerSecond reference_link = 12.5e9;

/// How a message goes on the wire.
struct Framing {
  Bytes payload;  ///< Of a full packet.
  Bytes header;
  Bytes ack;

  [[nodiscard]] Bytes full_packet() const { return payload + header; }
  /// Of the bytes that messages of this size put on a link.
  [[nodiscard]] Ratio payload_share(Bytes size = infinity) const {
    return std::min(size, payload) / (std::min(size, payload) + header);
  }
};

/// The keys of `switching: ethernet`.
struct EthernetSettings {
  enum class Recovery { go_back_n, selective };

  Ratio loss;
  std::optional<Bytes> header_size;
  std::optional<Bytes> ack_size;
  Bytes pause_size;
  std::optional<Bytes> buffer_size;
  Bytes reserve;
  std::optional<Bytes> headroom;
  Ratio pause_share;
  Bytes resume_offset;
  Recovery recovery;
  Seconds nack_interval;
  std::optional<Seconds> timeout;

  static EthernetSettings declare(ParameterReader& read);
};

/// What befalls packets, in the order of `packet_event_metrics()`.
enum class PacketEvent { pause, mark, trim, drop, resend };
inline constexpr std::size_t packet_event_kinds = 5;

[[nodiscard]] std::vector<Metric> packet_event_metrics();

}  // namespace weft
