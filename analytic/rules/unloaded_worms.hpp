#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analytic/messages/flow_graph.hpp"

namespace weft {

struct Worms {
  std::size_t flits;
  Bytes flit_size;
  std::size_t buffer_flits;
  std::optional<MessageSizes> sizes{};  ///< If they vary, in place of `flits`.

  /// The mean over messages of a function of the flits that follow the head flit.
  [[nodiscard]] double mean_of(const std::function<double(double)>& function) const;
};

/// What the wormhole model needs that does not depend on the load.
struct UnloadedWorms {
  UnloadedWorms(FlowGraph flows, const Worms& worms);

  FlowGraph graph;
  Moments following;               ///< The flits after the head flit.
  std::vector<Ratio> turn_shares;  ///< Of its channel's messages, those that take one such turn.
  std::vector<Moments> bodies;     ///< How long a message that never waits holds a channel.
  std::vector<Seconds> slacks;     ///< How long a header may wait before the buffer behind it is full.
  std::vector<Seconds> lags;   ///< Behind a store: how much later the last flit reaches it than this channel needs it.
  bool has_long_lags = false;  ///< One shorter than a body absorbs about as much waiting further on as it causes.
  /// By the number of channels after the next: the share of messages whose head flit is that far when the last leaves.
  std::vector<Ratio> reaches;
  Seconds unit = 1;  ///< Of the bodies and slacks, and so of all the solver's times and rates.
  MessageLatency lone;

 private:
  /// The time from one flit to the next on a channel.
  struct Pace {
    Moments of_flits;
    Seconds on_arrival = 0;  ///< As the channels behind alone set it.
  };

  void add_pace(Seconds threshold, Seconds next, const std::vector<Seconds>& crossings, std::vector<Pace>& paces,
                const Worms& worms);
  /// By orbit: the share of its flits that a slow channel further on holds back.
  [[nodiscard]] std::vector<Ratio> shares_slowed_ahead(const std::function<bool(std::size_t)>& is_slow,
                                                       const Worms& worms) const;
};

}  // namespace weft
