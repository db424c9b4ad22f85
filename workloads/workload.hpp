#pragma once

#include <optional>

#include "core/message.hpp"

namespace weft {

/// Which message is next, given those delivered so far.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// From the last birth, or from the last time that it was told. Infinite if nothing is due without a delivery.
  [[nodiscard]] virtual Seconds time_to_next() const = 0;
  /// That time has passed, and the message is born under this number. Nothing if all that was due was a step of the
  /// workload's own, such as the end of a computation.
  virtual std::optional<Message> bear(MessageId id) = 0;

  /// Whether births depend on deliveries. If not, it is told nothing, which lets the fabric run ahead.
  [[nodiscard]] virtual bool waits_for_deliveries() const { return false; }
  /// Comes before each birth, departure and delivery.
  virtual void advance_to(Seconds /*now*/) {}
  /// The last byte has left the host. This is told only if the fabric's timing asks for it.
  virtual void departed(const Message& /*message*/) {}
  virtual void delivered(const Message& /*message*/) {}
};

}  // namespace weft
