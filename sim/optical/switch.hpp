#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "sim/optical/packet.hpp"

namespace weft::optical_switch {

/// What a packet needs free at once, as indices of a switch's ports, in order.
using Needs = boost::container::small_vector<std::uint16_t, 4>;

/// What is taken by a passing packet: an output, or the tuner that all outputs share.
class Port {
 public:
  /// It is busy for `tuning`, and one of its `wavelengths` for `holding`.
  explicit Port(Ticks tuning, std::size_t wavelengths = 0, Ticks holding = 0)
      : tuning_(tuning), holding_(holding), released_(wavelengths) {}

  [[nodiscard]] Ticks free_at() const { return free_at_; }
  [[nodiscard]] std::uint64_t packets() const { return packets_; }
  /// The least mean time between packets.
  [[nodiscard]] double spacing() const {
    return std::max(static_cast<double>(tuning_),
                    released_.empty() ? 0 : static_cast<double>(holding_) / static_cast<double>(released_.size()));
  }

  void take(Ticks now) {
    free_at_ = now + tuning_;
    ++packets_;
    if (released_.empty()) return;
    released_[(packets_ - 1) % released_.size()] = now + holding_;
    free_at_ = std::max(free_at_, released_[packets_ % released_.size()]);
  }

 private:
  Ticks tuning_;
  Ticks holding_;
  std::vector<Ticks> released_;  ///< A ring, as wavelengths come free in the order in which they were taken.
  Ticks free_at_ = 0;
  std::uint64_t packets_ = 0;
};

/// A switch, its delay lines and its controller.
class Switch {
 public:
  struct Passage {
    Slot packet;
    Ticks arrival;
    Ticks end;  ///< Of its time in the delay lines.
    std::uint64_t loops;
    bool lost;
  };

  struct Rules {
    std::vector<Ticks> delay_lines;  ///< From the shortest to the longest.
    std::optional<std::size_t> max_loops;
    std::function<void(Slot, Needs&)> needs;
    std::function<void(const Passage&)> ended;
  };

  /// Waits until the controller may run, and returns the time before which no other switch can send it anything more.
  /// Nothing at the end of the run.
  using Turn = std::function<std::optional<Ticks>()>;

  Switch(std::vector<Port> ports, Rules rules) : rules_(std::move(rules)), ports_(std::move(ports)) {}
  Switch(const Switch&) = delete;
  Switch& operator=(const Switch&) = delete;
  virtual ~Switch() = default;

  virtual void expect(Ticks arrival, MessageId id, Slot packet) = 0;
  [[nodiscard]] virtual Ticks next_event() const = 0;
  [[nodiscard]] virtual std::size_t circling() const = 0;
  /// The life of the controller's actor.
  virtual void control(const Turn& await_turn) = 0;

  [[nodiscard]] const std::vector<Port>& ports() const { return ports_; }

 protected:
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] Ticks free_at(const Needs& needs) const {
    Ticks latest = 0;
    for (const std::uint16_t port : needs) latest = std::max(latest, ports_[port].free_at());
    return latest;
  }
  void take(const Needs& needs, Ticks now) {
    for (const std::uint16_t port : needs) ports_[port].take(now);
  }

 private:
  Rules rules_;
  std::vector<Port> ports_;
};

/// Its controller decides every try of every packet.
[[nodiscard]] std::unique_ptr<Switch> plain_switch(std::vector<Port> ports, Switch::Rules rules);
/// The same for one delay line, with no event for a try that must fail.
[[nodiscard]] std::unique_ptr<Switch> one_line_switch(std::vector<Port> ports, Switch::Rules rules);

}  // namespace weft::optical_switch
