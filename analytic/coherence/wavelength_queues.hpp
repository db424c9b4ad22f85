#pragma once

#include <map>

#include "platforms/systems/shared_memory.hpp"

namespace weft::shared_memory {

/// The queues in which lines wait for a wavelength, when they go between any two nodes alike.
class WavelengthQueues {
 public:
  /// The parameters must limit the wavelengths.
  WavelengthQueues(const Parameters& parameters, const LightPaths& paths);

  /// Of one line over its whole route, if the nodes together send so many. Infinite if a fibre cannot carry them.
  [[nodiscard]] Seconds wait(PerSecond lines) const;
  /// The mean number of fibres on a route.
  [[nodiscard]] double hops() const { return hops_; }

 private:
  /// Per line that is sent.
  struct Fibre {
    double lines = 0;
    Seconds work = 0;
    std::map<ChannelId, double> fed_by;
  };

  std::map<ChannelId, Fibre> fibres_;
  std::size_t wavelengths_;
  double nodes_;
  double hops_ = 0;
};

}  // namespace weft::shared_memory
