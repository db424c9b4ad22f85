#pragma once

#include "core/message.hpp"

namespace weft {

/// What a workload runs on: the simulation's scheduler, or a model's estimate of it. Of all that is due at one instant,
/// the deliveries come first, then what is due `soon`, and then the timers in their `order`.
class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  [[nodiscard]] virtual Seconds now() const = 0;
  virtual void set_timer(Seconds time, std::uint64_t order, std::function<void()> action) = 0;
  virtual void soon(std::function<void()> action) = 0;
  /// Gives the message its id, and returns that.
  virtual MessageId send(Message message) = 0;
};

/// Sends messages, by its timers or as others are delivered.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// Its messages must name this job. The network outlives the run.
  virtual void start(Network& network, JobId job) = 0;
  /// The last byte has left the host. Wormhole switching does not tell.
  virtual void departed(const Message& /*message*/) {}
  virtual void delivered(const Message& /*message*/) {}
};

}  // namespace weft
