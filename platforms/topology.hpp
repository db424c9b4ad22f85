#pragma once

#include "platforms/fabric.hpp"

namespace weft {

/// Which switches and hosts there are, and which channel joins which ports.
class Topology {
 public:
  Topology() = default;
  Topology& operator=(const Topology&) = delete;
  virtual ~Topology() = default;

  /// The hosts, switches and links, as a platform file holds them.
  [[nodiscard]] virtual Platform platform() const = 0;

  /// The channels and wiring of that platform, whose links a user's file may have changed. It has no routing yet.
  /// Channels are numbered in the order of their links, and the way up comes before the way down.
  [[nodiscard]] Fabric wire(const Platform& platform) const;

 protected:
  Topology(const Topology&) = default;

 private:
  /// Whether each way over a full-duplex link is a channel of its own, or one channel stands for both.
  [[nodiscard]] virtual bool splits_links() const { return true; }
  /// Sorts the channels into classes, and says what else is special about them. They start in the one class "link",
  /// with their links' latencies as their delays.
  virtual void classify(Fabric& /*fabric*/) const {}
};

}  // namespace weft
