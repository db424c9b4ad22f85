#pragma once

#include "platforms/fabric.hpp"
#include "sim/ethernet/design.hpp"

namespace weft::ethernet {

/// The switches' buffers under priority flow control. A byte is charged to the channel by which it came.
class SharedBuffers {
 public:
  SharedBuffers(const Fabric& fabric, const Design& design);

  /// The least `ethernet.buffer_size` that holds every switch's reserves and headrooms.
  [[nodiscard]] Bytes least_size() const { return least_size_; }

  /// Returns whether the packet has found room.
  bool admit(ChannelId channel, Bytes size);
  void release(ChannelId channel, Bytes size);
  [[nodiscard]] bool wants_pause(ChannelId channel) const { return inputs_[channel].wants_pause; }

 private:
  struct Input {
    Bytes held = 0;  ///< In its reserve, and beyond that in the shared part.
    Bytes in_headroom = 0;
    Bytes headroom = 0;
    std::uint32_t at = 0;  ///< Its switch.
    bool wants_pause = false;
  };

  [[nodiscard]] Bytes share_of(const Input& input) const { return std::max(0.0, input.held - reserve_); }
  [[nodiscard]] Bytes threshold(const Input& input) const { return pause_share_ * free_[input.at]; }
  void hold(Input& input, Bytes more);

  Bytes reserve_;
  Ratio pause_share_;
  Bytes resume_offset_;
  Bytes least_size_ = 0;
  std::vector<Input> inputs_;  ///< By channel.
  std::vector<Bytes> free_;    ///< Of each switch's shared part.
};

/// A server counts as a host, as Ethernet ends at its NICs.
[[nodiscard]] bool is_host(const Fabric& fabric, std::uint32_t vertex);

}  // namespace weft::ethernet
