#pragma once

#include "core/message.hpp"

namespace weft {

/// Which message is next, given those delivered so far. Its times count from the last birth, or from the last delivery
/// that it was told of if that came later.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// Unless a delivery comes first. Infinite if no message is due without one.
  [[nodiscard]] virtual Seconds time_to_next() const = 0;
  /// That time has passed, and the message is born under this number.
  virtual Message bear(MessageId id) = 0;

  /// Whether births depend on deliveries. If not, it is told of none, which lets the fabric run ahead.
  [[nodiscard]] virtual bool waits_for_deliveries() const { return false; }
  /// In the order of their times.
  virtual void delivered(const Message& /*message*/, Seconds /*after*/) {}
};

}  // namespace weft
