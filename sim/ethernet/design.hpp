#pragma once

#include "sim/ethernet/transport.hpp"

namespace weft::ethernet {

struct Design {
  EthernetSettings settings;
  Framing framing;
  Transport transport;
  Seconds switch_delay;
  bool chooses_by_packet;
  Seconds round_trip = 0;         ///< Of the longest route, when it is empty.
  bool remembers_routes = false;  ///< Or else each switch asks the routing, which gives the same results.

  [[nodiscard]] bool trims() const { return static_cast<bool>(transport.queue_limit); }
};

}  // namespace weft::ethernet
