#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "analytic/messages/message_latency.hpp"
#include "analytic/messages/route_sample.hpp"
#include "analytic/theory/moments.hpp"

namespace weft {

/// A fabric under its traffic, with channels that cannot be told apart taken as one orbit.
/// A regular fabric of any size has a few dozen orbits, and a user's edit splits only those that it reaches.
struct FlowGraph {
  /// Given the traffic that the turns are of, its predictions follow bursts and have percentiles.
  FlowGraph(const Fabric& fabric, const Lanes& lanes, const Traffic* traffic = nullptr);
  FlowGraph(const Fabric& fabric, const Turns& all_turns, const Traffic* traffic = nullptr)
      : FlowGraph(fabric, Lanes(all_turns, fabric.channels.size()), traffic) {}

  struct Orbit {
    Channel channel;  ///< One of them.
    std::string label;
    // As in `Lanes`.
    VcClass vc_class;
    double link_flow;

    double count = 0;
    std::map<std::uint32_t, double> count_by_group{};
    // Per channel.
    Flow flow{};
    Flow endings{};
    /// Of the messages from other inputs than a message's own, those that have its sender, and so left after or before
    /// it.
    Ratio same_sender = 0;

    /// None for an orbit without traffic, whose times must not set the scale for the others.
    [[nodiscard]] Seconds occupancy(Bytes size) const { return flow.total() > 0 ? channel.occupancy(size) : 0; }
  };

  /// Turns that cannot be told apart. `from` and `to` are orbits, and `from` may be `outside`.
  struct TurnOrbit : Turn {
    double fan_in = 0;   ///< Such turns into one channel.
    double fan_out = 0;  ///< Such turns out of one channel.
  };

  /// Whether messages wait for this turn in a queue that never fills.
  [[nodiscard]] bool leaves_store(const TurnOrbit& turn) const {
    return turn.from == outside || orbits[turn.from].channel.into_store;
  }

  /// Of the messages on a channel, those that came by one such turn.
  [[nodiscard]] Ratio share_of_input(const TurnOrbit& turn) const {
    return turn.flow.total() / orbits[turn.to].flow.total();
  }

  enum class Since { birth, last_store };
  /// By orbit: the share of its messages that are on, or have crossed, an orbit that is `marked`.
  [[nodiscard]] std::vector<Ratio> shares_that_passed(const std::function<bool(std::size_t)>& marked,
                                                      Since since = Since::birth) const;

  /// What a model finds: the mean wait at each turn, and the mean holding time of each orbit.
  struct Solution {
    std::vector<Seconds> waits;
    std::vector<Seconds> holding;
    bool saturated = false;
    // By orbit, for bursts and percentiles. With no residuals, holding times are constant.
    std::vector<Ratio> loads{};        ///< Its utilisation, counting all that keeps messages from it.
    std::vector<Moments> residuals{};  ///< Of what one message ahead makes another wait.
    /// What a message waits at its source, over the backlog that it finds there. It is up to 2 if messages take turns.
    double sharing_at_sources = 1;
    std::string note{};

    /// For a solution whose times are multiples of `unit`.
    [[nodiscard]] Solution in_seconds(Seconds unit) const;
  };

  /// Adds the waits along the routes to the latency of lone messages, and names the bottleneck.
  [[nodiscard]] Prediction prediction(PerSecond rate, const Solution& solution, MessageLatency lone,
                                      const StoreName& store) const;

  /// Nothing if its iteration does not settle.
  using Solver = std::function<std::optional<Solution>(PerSecond)>;
  /// The same for a rule under which holding times grow with the load, and so go up and down together. What the solver
  /// refers to must live as long as this graph.
  [[nodiscard]] Prediction under_blocking(PerSecond rate, const Solver& solve, const MessageLatency& lone,
                                          const StoreName& store) const;

  /// Gives each sampled route its lone latency: the sum of its orbits' `hops`, and the longest of their `bodies`.
  void time_routes(const std::vector<Seconds>& hops, const std::vector<Seconds>& bodies = {});

  /// The mean over messages of the sum of some time of each orbit on their route.
  [[nodiscard]] MessageLatency transfer(const std::vector<Seconds>& times) const;

  /// Adds to the transfer of each kind of message the share that `flow` is of that kind, times `time`.
  void add_transfer(MessageLatency& latency, Flow flow, Seconds time) const;

  std::vector<Orbit> orbits;
  std::vector<TurnOrbit> turns;
  std::vector<std::string> groups;
  std::size_t most_hops;
  Flow births;                    ///< In the whole fabric.
  Seconds time_off_channels = 0;  ///< The mean time of a lone message that its turns do not account for.
  RouteSample sample;
  std::optional<Traffic::Bursts> bursts;

 private:
  void find_same_senders();
  [[nodiscard]] Prediction mean_latency(const Solution& solution, MessageLatency lone, const StoreName& store) const;
  void add_bursts_and_percentiles(Prediction& prediction, PerSecond rate, Solution solution, const MessageLatency& lone,
                                  const StoreName& store) const;
};

}  // namespace weft
