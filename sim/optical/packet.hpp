#pragma once

#include <cstdint>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "sim/switching/calendar.hpp"

namespace weft::optical_switch {

struct Address {
  std::uint16_t slave = 0;
  std::uint16_t unit = 0;

  bool operator==(const Address&) const = default;
};

struct Packet {  // NOLINT(bugprone-exception-escape): moving a small_vector may allocate.
  MessageId id = 0;
  Address source{};
  std::uint32_t cpu = 0;          ///< Within its unit.
  std::uint32_t open_copies = 0;  ///< Neither delivered nor lost yet.
  Slot behind = no_slot;          ///< In its CPU's queue.
  Ticks birth = 0;
  Ticks scheduler_wait = 0;
  Ticks own_wait = 0;
  Ticks master_wait = 0;
  boost::container::small_vector<Address, 2> destinations{};
};

/// The packets under way.
class Packets {
 public:
  Slot add(const Packet& packet) {
    if (free_.empty()) {
      free_.push_back(static_cast<Slot>(packets_.size()));
      packets_.emplace_back();
    }
    const Slot slot = free_.back();
    free_.pop_back();
    packets_[slot] = packet;
    return slot;
  }
  void remove(Slot slot) { free_.push_back(slot); }

  [[nodiscard]] Packet& operator[](Slot slot) { return packets_[slot]; }
  [[nodiscard]] std::size_t size() const { return packets_.size() - free_.size(); }

 private:
  std::vector<Packet> packets_;
  std::vector<Slot> free_;
};

}  // namespace weft::optical_switch
