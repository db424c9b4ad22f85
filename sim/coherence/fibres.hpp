#pragma once

#include <functional>
#include <vector>

#include "core/outcome.hpp"
#include "platforms/systems/shared_memory.hpp"
#include "sim/agenda.hpp"

namespace weft::shared_memory {

/// Carries messages between nodes. One to the sender itself takes no time and is not counted.
class Fibres {
 public:
  using Arrival = std::function<void()>;

  Fibres(const Parameters& parameters, const Fabric& fabric, const LightPaths& paths, Agenda& agenda);

  void send_control(NodeId from, NodeId to, Arrival arrival);
  void send_line(NodeId from, NodeId to, Arrival arrival);
  /// Forwards a line that has been counted already. It takes wavelengths like any other.
  void pass_line(NodeId from, NodeId to, Arrival arrival);
  /// Counts a line toward the sending time, without sending it.
  void count_line(NodeId from, NodeId to);
  /// Counts a message that rides on the token.
  void attach_control();

  /// The time that messages took to send since the last call, each at the bandwidth of the slowest fibre on its way.
  Seconds collect_sending_time() { return std::exchange(sending_time_, 0); }

  /// Leaves what has been sent so far out of `utilisations`.
  void restart();
  /// How full each fibre has been: the share of its wavelengths, or of one if they are unlimited.
  [[nodiscard]] std::vector<Detail> utilisations() const;

 private:
  void count(NodeId from, NodeId to, Bytes size);
  /// At each node the line's head waits for a wavelength of the next fibre, and keeps it until the line has passed.
  void cross(const std::shared_ptr<const Route>& route, std::size_t hop, Seconds sending, Arrival arrival);

  const Parameters* parameters_;
  const Fabric* fabric_;
  const LightPaths* paths_;
  Agenda* agenda_;
  std::vector<std::vector<Instant>> free_at_;  ///< By channel and wavelength.
  Seconds sending_time_ = 0;
  // Since the restart.
  Instant start_;
  std::vector<Bytes> sent_;  ///< By pair of nodes. Empty if there are too many to draw.
  Bytes on_token_ = 0;
};

}  // namespace weft::shared_memory
