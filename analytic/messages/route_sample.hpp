#pragma once

#include <map>

#include "analytic/messages/lanes.hpp"

namespace weft {

/// A fixed sample of the traffic's routes. Turns alone cannot tell how long routes are, or who shares them.
struct RouteSample {
  /// Routes that take the same turns of a `FlowGraph`.
  struct Kind {
    std::vector<std::uint32_t> turns;
    Ratio share;
    Seconds lone = 0;  ///< The latency of a message that meets no other.
  };
  /// Of the messages that took a turn: how often another from the same sender crossed the channel too.
  struct Repeats {
    double messages = 0;
    double repeats = 0;
    double by_other_turns = 0;  ///< Those of the repeats that came from another channel.
  };

  RouteSample() = default;
  /// `turn_numbers` has, for each of the lanes' turns into a lane, its number in the graph.
  RouteSample(const Fabric& fabric, const Traffic& traffic, const Lanes& lanes,
              const std::vector<std::uint32_t>& turn_numbers);

  std::vector<Kind> kinds;
  std::map<std::uint32_t, Repeats> repeats;  ///< By turn.
  double sender_flow = 0;                    ///< What the sender of a message sends, on average.
};

}  // namespace weft
