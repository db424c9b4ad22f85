#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sim/coherence/machine.hpp"

namespace weft::shared_memory {

/// Moves the token and lines round the logical ring one fibre at a time, for `detail: message`. It takes every time
/// from the fibres themselves, so that it checks the sums that `LightPaths` and `Fibres` work with.
class RingHops {
 public:
  using Arrival = std::function<void()>;
  using Reached = std::function<void(NodeId)>;

  /// Refuses a ring whose lap takes no time.
  explicit RingHops(Machine& machine);

  [[nodiscard]] NodeId next(NodeId node) const { return hops_[node].next; }
  [[nodiscard]] Seconds lap() const { return lap_; }

  /// From a node to the next. The token has a wavelength of its own.
  void carry_token(NodeId from, const Arrival& arrival) { move_token(from, 0, arrival); }
  /// Calls `reached` when the whole line has come to each node after `from`, up to `to`, which must differ from it.
  void carry_line(NodeId from, NodeId to, Reached reached);

 private:
  /// The way to the next node of the ring. It has several fibres where the two are not neighbours.
  struct Hop {
    NodeId next = 0;
    Route fibres;
  };

  struct Transfer {
    NodeId to;
    Seconds sending;
    Reached reached;
  };

  // Each crosses one fibre of the hop that starts at `node`, and then calls itself.
  void move_token(NodeId node, std::size_t crossed, const Arrival& arrival);
  void move_head(NodeId node, std::size_t crossed, const std::shared_ptr<const Transfer>& transfer);

  /// Books the wavelength that is free first, and returns the wait for it.
  Seconds take_wavelength(ChannelId fibre, Seconds sending);
  [[nodiscard]] Seconds crossing_time(ChannelId fibre) const;

  Machine* machine_;
  std::vector<Hop> hops_;                      ///< By the node that they start at.
  std::vector<std::vector<Instant>> free_at_;  ///< By fibre and wavelength.
  Seconds lap_ = 0;
};

}  // namespace weft::shared_memory
