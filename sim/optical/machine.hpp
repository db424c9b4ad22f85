#pragma once

#include <cstdint>
#include <deque>

#include "core/outcome.hpp"
#include "platforms/systems/optical_switch.hpp"
#include "sim/engine.hpp"
#include "sim/optical/switch.hpp"
#include "sim/optical/units.hpp"

namespace weft::optical_switch {

/// How far packets are followed. What lies before a saturated stage can still be measured.
enum class Reach { units, own_slave, destinations };

/// Where packets come from, and what is told of them.
class Client {
 public:
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  /// `end_of_time` if no more are born.
  [[nodiscard]] virtual Ticks next_birth() const = 0;
  virtual Packet bear() = 0;
  [[nodiscard]] virtual bool done() const = 0;

  virtual void looped(const Packet& packet, std::uint64_t loops, bool at_master) = 0;
  /// `far_wait` is in the delay line of the destination's slave, if that is another.
  virtual void delivered(const Packet& packet, const Address& destination, Ticks last_bit, Ticks far_wait) = 0;
  /// Every copy has been delivered or lost.
  virtual void ended(const Packet& packet, Ticks time) = 0;
};

/// The units, the slaves and the master. Each switch has a controller, an actor that runs ahead for as long as no other
/// switch can send it anything, so that one waking serves several packets.
class Machine : private EventSource {
 public:
  /// Only the first `slaves` are simulated.
  Machine(const Parameters& parameters, const Fabric& fabric, std::size_t slaves, Reach reach, Client& client);

  [[nodiscard]] static TickScale scale_of(const Parameters& parameters) {
    return TickScale(std::min(parameters.tuning_time, parameters.shortest_loop()));
  }

  void run(Engine& engine);

  [[nodiscard]] std::size_t travelling() const { return packets_.size(); }
  /// Whether so many packets circle that deciding all their tries takes long.
  [[nodiscard]] bool is_crowded() const;
  /// Utilisation by class of unit and port, after a run of this length.
  [[nodiscard]] std::vector<Detail> utilisations(Seconds elapsed) const;

 private:
  struct Wire {
    Ticks duration;
    Ticks delay;
  };

  [[nodiscard]] std::vector<Wire> wires_of(std::span<const Channel> links) const;
  [[nodiscard]] std::vector<Ticks> unit_durations() const;
  [[nodiscard]] const Wire& wire(const Address& unit) const {
    return unit_wires_[unit.slave * parameters_.units + unit.unit];
  }
  [[nodiscard]] std::size_t master() const { return slaves_; }
  [[nodiscard]] std::vector<Port> ports_of(std::size_t node) const;
  void needs(std::size_t node, Slot slot, Needs& ports);
  void transmit(Slot slot, Ticks time);
  void leave_slave(std::size_t slave, const Switch::Passage& passage);
  void leave_master(const Switch::Passage& passage);
  void close_copies(Slot slot, std::size_t count, Ticks time);

  std::optional<Seconds> advance() override;
  void caught_up() override;
  bool begin_round();

  Parameters parameters_;
  std::vector<std::string> hosts_;
  std::size_t slaves_;
  Reach reach_;
  bool is_plain_ = parameters_.detail == Method::plain || parameters_.delay_lines.size() > 1;
  Client* client_;
  TickScale scale_;
  Ticks tuning_;
  std::vector<Wire> unit_wires_;
  std::vector<Wire> trunks_;
  Packets packets_;
  Units units_;
  std::vector<std::unique_ptr<Switch>> switches_;
  std::vector<std::uint64_t> sent_;  ///< By unit.

  std::deque<Gate> controllers_;
  std::vector<std::size_t> due_;
  Ticks lookahead_ = end_of_time;  ///< The least time from a switch to the next.
  Ticks round_start_ = 0;
  Ticks horizon_ = 0;
  bool masters_turn_ = true;
  bool finished_ = false;
};

}  // namespace weft::optical_switch
