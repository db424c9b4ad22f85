#pragma once

#include "sim/router/design.hpp"

namespace weft {

/// A tick of the routers' own clock, which may be faster than the links' cycle.
using Step = std::int64_t;

class StepClock {
 public:
  explicit StepClock(double speedup) : steps_per_thousand_(std::llround(1000 * speedup)) {}

  [[nodiscard]] Step first_step(Ticks cycle) const {
    if (steps_per_thousand_ == 1000) return cycle;
    return cycle / 1000 * steps_per_thousand_ + cycle % 1000 * steps_per_thousand_ / 1000;
  }
  [[nodiscard]] Ticks cycle_of(Step step) const {
    if (steps_per_thousand_ == 1000) return step;
    return step / steps_per_thousand_ * 1000 + (step % steps_per_thousand_ * 1000 + 999) / steps_per_thousand_;
  }

 private:
  std::int64_t steps_per_thousand_;
};

/// A channel's two wires: flits go one way and credits the other. What finds a wire busy queues for it.
class Wire {
 public:
  Wire(double period, double latency) : period_(std::llround(period * whole)), latency_(static_cast<Ticks>(latency)) {}

  /// Sends a flit in this cycle or as soon after as it can, and returns the cycle in which the far end can use it.
  Ticks carry_flit(Ticks cycle) {
    if (cycle > free_cycle_) std::tie(free_cycle_, free_part_) = std::pair(cycle, 0);
    free_part_ += period_;
    free_cycle_ += free_part_ >> part_bits;
    free_part_ &= whole - 1;
    ++flits_;
    return free_cycle_ + (free_part_ > 0 ? 1 : 0) + latency_;
  }

  /// The same for a credit. Those of one step travel together.
  Ticks carry_credit(Ticks cycle, Step step) {
    if (step != std::exchange(credit_step_, step)) credit_cycle_ = std::max(cycle, credit_cycle_ + 1);
    return credit_cycle_ + 1 + latency_;
  }

  [[nodiscard]] Ticks latency() const { return latency_; }
  /// The first cycle in which another flit can start.
  [[nodiscard]] Ticks free_cycle() const { return free_cycle_; }
  /// The cycles spent on flits so far.
  [[nodiscard]] Ticks held() const {
    return static_cast<Ticks>(static_cast<__int128_t>(flits_) * period_ >> part_bits);
  }

 private:
  // A slow link's flits take a fractional number of cycles.
  static constexpr int part_bits = 20;
  static constexpr std::int64_t whole = std::int64_t{1} << part_bits;

  std::int64_t period_;
  Ticks latency_;
  Ticks free_cycle_ = 0;
  std::int64_t free_part_ = 0;
  std::int64_t flits_ = 0;
  Step credit_step_ = -1;
  Ticks credit_cycle_ = -1;
};

[[nodiscard]] std::vector<Wire> wires_of(const Timing& timing);

/// By channel: which of its router's input ports it enters by.
[[nodiscard]] std::vector<std::uint32_t> input_ports(const Fabric& fabric);

}  // namespace weft
