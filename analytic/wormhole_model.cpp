// docs/wormhole-model.md has the derivation, under the same names.

#include "analytic/wormhole_model.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "analytic/moments.hpp"
#include "analytic/queueing.hpp"

namespace weft {
namespace {

constexpr int most_rounds = 400;
constexpr double settled = 1e-9;
constexpr Ratio nearly_one = 1 - 1e-9;

/// What does not depend on the load.
struct Unloaded {
  Unloaded(FlowGraph flows, const Worms& worms);

  FlowGraph graph;
  std::vector<Ratio> turn_shares;  ///< Of its channel's messages, those that take one such turn.
  std::vector<Moments> bodies;     ///< How long a message that never waits holds a channel.
  std::vector<Seconds> slacks;     ///< How long a header may wait before the buffer behind it is full.
  std::size_t reach;               ///< How many channels ahead the header is when the last flit leaves.
  MessageLatency lone;

 private:
  void add_pace(Seconds threshold, Seconds next, const std::vector<Seconds>& crossings, std::vector<Moments>& paces,
                double following_flits);
};

Unloaded::Unloaded(FlowGraph flows, const Worms& worms)
    : graph(std::move(flows)), reach(std::min(graph.most_hops, 1 + (worms.flits - 1) / worms.buffer_flits)) {
  for (const auto& turn : graph.turns)
    turn_shares.push_back(turn.from == outside ? 0 : turn.flow.total() / graph.bundles[turn.from].flow.total());
  std::vector<Seconds> crossings;
  std::vector<Seconds> hops;
  for (const auto& bundle : graph.bundles) {
    crossings.push_back(bundle.channel.occupancy(worms.flit_size));
    hops.push_back(crossings.back() + bundle.channel.delay);
    slacks.push_back(static_cast<double>(worms.buffer_flits - 1) * crossings.back());
  }
  lone = graph.transfer(hops);

  const auto following = static_cast<double>(worms.flits - 1);
  std::vector<Moments> paces(graph.bundles.size());
  Seconds threshold = 0;
  for (const Seconds next : std::set<Seconds>(crossings.begin(), crossings.end()))
    add_pace(std::exchange(threshold, next), next, crossings, paces, following);
  for (std::size_t i = 0; i < paces.size(); ++i) {
    const auto& bundle = graph.bundles[i];
    const bool frees_at_once = bundle.channel.into_store || bundle.endings.total() >= nearly_one * bundle.flow.total();
    bodies.push_back(Moments::constant(frees_at_once ? crossings[i] : hops[i])
                         .then({following * paces[i].mean, following * following * paces[i].square}));
  }
}

// Flits follow at the pace of the slowest channel behind them, or ahead of them up to a store. The mean of that pace
// is the integral of the chance that it exceeds a threshold. This adds the stretch from `threshold` to `next`.
void Unloaded::add_pace(Seconds threshold, Seconds next, const std::vector<Seconds>& crossings,
                        std::vector<Moments>& paces, double following_flits) {
  const std::size_t count = graph.bundles.size();
  std::vector<Ratio> slow_behind(count);
  std::vector<Ratio> slow_ahead(count);
  for (std::size_t hop = 0; hop < graph.most_hops; ++hop) {
    std::vector<Ratio> behind(count);
    std::vector<Ratio> ahead(count);
    for (std::size_t i = 0; i < graph.turns.size(); ++i) {
      const auto& turn = graph.turns[i];
      if (turn.from == outside) continue;
      behind[turn.to] += turn.fan_in * turn.flow.total() / graph.bundles[turn.to].flow.total() * slow_behind[turn.from];
      if (!graph.leaves_store(turn)) ahead[turn.from] += turn.fan_out * turn_shares[i] * slow_ahead[turn.to];
    }
    for (std::size_t i = 0; i < count; ++i) {
      slow_behind[i] = crossings[i] > threshold ? 1 : behind[i];
      slow_ahead[i] = crossings[i] > threshold ? 1 : ahead[i];
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    paces[i].add(1 - (1 - slow_behind[i]) * (1 - slow_ahead[i]),
                 {next - threshold, next * next - threshold * threshold});
    graph.add_transfer(lone, graph.bundles[i].endings * graph.bundles[i].count,
                       following_flits * slow_behind[i] * (next - threshold));
  }
}

/// A time that differs for a message that follows another on the channel without a gap.
struct ByKind {
  Moments follower;
  Moments leader;
};

struct ChannelState {
  ByKind holding{};
  Ratio follower_share = 0;
  Seconds mean_wait = 0;  ///< Of the headers that hold a channel while they wait for this one.

  [[nodiscard]] Moments any_holding() const { return either(follower_share, holding.follower, holding.leader); }
};

struct TurnState {
  Moments tailing_wait{};  ///< Of a header right behind a message that took the same turn.
  Moments fresh_wait{};    ///< Of any other.
  Ratio fresh_blocked = 0;
  Ratio tailing_share = 0;
  Ratio returns = 0;  ///< The chance that this input has a header waiting when another input's message leaves.

  [[nodiscard]] Seconds wait() const { return std::lerp(fresh_wait.mean, tailing_wait.mean, tailing_share); }
};

/// Sums over a channel's inputs.
struct Inputs {
  PerSecond stored_rate = 0;
  PerSecond held_rate = 0;
  double stored_queue = 0;
  double held_queue = 0;
  double held_queue_squares = 0;
  double returns = 0;
  double return_squares = 0;
  Seconds smoothing = 0;  ///< The wait that arrivals from stores have done upstream, times their rate.
};

class Solver {
 public:
  Solver(const Unloaded& unloaded, PerSecond rate)
      : unloaded_(&unloaded), graph_(&unloaded.graph), rate_(rate), turns_(graph_->turns.size()) {
    for (const Moments& body : unloaded.bodies) channels_.push_back({.holding = {body, body}});
  }

  FlowGraph::Solution solve() {
    FlowGraph::Solution solution{std::vector<Seconds>(turns_.size()), std::vector<Seconds>(channels_.size())};
    for (int round = 0; round < most_rounds && !overloaded_; ++round) {
      update_waits();
      update_holding();
      double change = 0;
      for (std::size_t i = 0; i < turns_.size(); ++i) {
        const Seconds before = std::exchange(solution.waits[i], turns_[i].wait());
        change = std::max(change, std::abs(solution.waits[i] - before) /
                                      (before + channels_[graph_->turns[i].to].holding.leader.mean));
      }
      if (change < settled) break;
    }
    for (std::size_t i = 0; i < channels_.size(); ++i) solution.holding[i] = channels_[i].any_holding().mean;
    solution.saturated = overloaded_;
    return solution;
  }

 private:
  [[nodiscard]] PerSecond rate_of(std::size_t turn) const { return rate_ * graph_->turns[turn].flow.total(); }

  [[nodiscard]] std::vector<Inputs> sum_inputs() const {
    std::vector<Inputs> all(channels_.size());
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const auto& turn = graph_->turns[i];
      Inputs& inputs = all[turn.to];
      const PerSecond rate = turn.fan_in * rate_of(i);
      if (graph_->leaves_store(turn)) {
        inputs.stored_rate += rate;
        inputs.stored_queue += rate * turns_[i].wait();
        if (turn.from != outside)
          inputs.smoothing +=
              rate * md1_wait(rate_of(i), std::min(unloaded_->bodies[turn.from].mean, unloaded_->bodies[turn.to].mean));
      } else {
        inputs.held_rate += rate;
        inputs.held_queue += rate * turns_[i].wait();
        inputs.held_queue_squares += rate * turns_[i].wait() * rate_of(i) * turns_[i].wait();
        inputs.returns += turn.fan_in * turns_[i].returns;
        inputs.return_squares += turn.fan_in * turns_[i].returns * turns_[i].returns;
      }
    }
    return all;
  }

  void update_waits() {
    const std::vector<Inputs> inputs = sum_inputs();
    std::vector<double> followers(channels_.size());
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const auto& turn = graph_->turns[i];
      if (graph_->leaves_store(turn))
        wait_in_store(i, inputs[turn.to]);
      else
        wait_on_channel(i, inputs[turn.to]);
      followers[turn.to] +=
          turn.fan_in * turn.flow.total() * std::lerp(turns_[i].fresh_blocked, 1, turns_[i].tailing_share);
    }
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      const double flow = graph_->bundles[i].flow.total();
      if (flow == 0) continue;
      channels_[i].follower_share = followers[i] / flow;
      if (inputs[i].held_rate > 0) channels_[i].mean_wait = inputs[i].held_queue / inputs[i].held_rate;
      overloaded_ = overloaded_ || !(rate_ * flow * channels_[i].any_holding().mean < 1);
    }
  }

  /// An M/G/1 queue whose first service in a busy period differs from the others (Welch).
  void wait_in_store(std::size_t i, const Inputs& inputs) {
    const ChannelState& channel = channels_[graph_->turns[i].to];
    const Moments holding = channel.any_holding();
    const PerSecond rate = inputs.stored_rate + inputs.held_rate;
    const Ratio queued_load = inputs.stored_rate * channel.holding.follower.mean;
    overloaded_ = overloaded_ || !(queued_load < 1);
    if (overloaded_) return;
    const Seconds poisson_wait =
        (rate * holding.square / 2 + inputs.held_queue * channel.holding.follower.mean) / (1 - queued_load);
    const Seconds wait = std::max(0.0, poisson_wait - inputs.smoothing / inputs.stored_rate);
    turns_[i].fresh_wait = Moments::constant(wait);
    turns_[i].fresh_blocked = std::min(1.0, rate * holding.mean);
  }

  /// The header holds its own channel, so it meets only the other inputs, and at most one header of each.
  void wait_on_channel(std::size_t i, const Inputs& inputs) {
    const auto& turn = graph_->turns[i];
    const ChannelState& channel = channels_[turn.to];
    const Moments holding = channel.any_holding();
    const Moments& queued = channel.holding.follower;
    const PerSecond own_rate = rate_of(i);
    const PerSecond other_rate = std::max(0.0, inputs.held_rate - own_rate) + inputs.stored_rate;
    TurnState& state = turns_[i];
    const Seconds wait = state.wait();
    const auto queue_of = [&](double count, double pairs) {
      return Moments{count * queued.mean, count * queued.square + pairs * queued.mean * queued.mean};
    };

    // A fresh header sees the channel as it is while its own input is away.
    const Ratio blocked = std::min(nearly_one, other_rate * holding.mean);
    const double own_queue = own_rate * wait;
    const PerSecond all_rate = inputs.held_rate + inputs.stored_rate;
    const Ratio not_behind_us =
        other_rate > 0 ? std::max(0.0, 1 - own_rate / std::max(other_rate, all_rate - own_rate)) : 0;
    const double waiting = (std::max(0.0, inputs.held_queue - own_queue) + inputs.stored_queue) * not_behind_us;
    const double pairs = std::max(
        0.0, waiting * waiting - (inputs.held_queue_squares - own_queue * own_queue) * not_behind_us * not_behind_us);
    state.fresh_blocked = blocked;
    state.fresh_wait = {};
    if (blocked > 0)
      state.fresh_wait.add(blocked, holding.residual().then(queue_of(waiting / blocked, pairs / (blocked * blocked))));

    // A tailing header sees those that came while the message before it waited and passed.
    const Seconds window = channel.mean_wait + holding.mean;
    const double come = std::max(0.0, inputs.returns - state.returns) + inputs.stored_rate * window;
    const double come_pairs = std::max(0.0, come * come - (inputs.return_squares - state.returns * state.returns));
    state.tailing_wait = queue_of(come, come_pairs);

    state.tailing_share = channels_[turn.from].follower_share * unloaded_->turn_shares[i];
    const Ratio present = std::min(nearly_one, own_rate * (wait + holding.mean));
    const PerSecond hazard = own_rate * (1 - state.tailing_share) / (1 - present);
    const Ratio was_ahead = std::lerp(present, state.returns, state.tailing_share);
    state.returns = 1 - (1 - was_ahead * state.tailing_share) * std::exp(-hazard * window);
  }

  /// A channel is held for the message's body, and for the header's waits within its reach.
  void update_holding() {
    std::vector<ByKind> ahead(channels_.size());
    for (std::size_t hop = 0; hop < unloaded_->reach; ++hop) {
      std::vector<ByKind> further(channels_.size());
      for (std::size_t i = 0; i < turns_.size(); ++i) {
        const auto& turn = graph_->turns[i];
        if (graph_->leaves_store(turn)) continue;
        const TurnState& state = turns_[i];
        const Moments as_follower = ahead[turn.to].follower.beyond(unloaded_->slacks[turn.to]);
        const Moments as_leader = ahead[turn.to].leader.beyond(unloaded_->slacks[turn.to]);
        Moments fresh = either(state.fresh_blocked, as_follower, as_leader);
        fresh.add(1, {state.fresh_wait.mean, state.fresh_wait.square + 2 * state.fresh_wait.mean * as_follower.mean});
        const Ratio share = unloaded_->turn_shares[i];
        further[turn.from].leader.add(turn.fan_out * share, fresh);
        further[turn.from].follower.add(turn.fan_out * share,
                                        either(share, state.tailing_wait.then(as_follower), fresh));
      }
      ahead = std::move(further);
    }
    for (std::size_t i = 0; i < channels_.size(); ++i)
      channels_[i].holding = {unloaded_->bodies[i].then(ahead[i].follower), unloaded_->bodies[i].then(ahead[i].leader)};
  }

  const Unloaded* unloaded_;
  const FlowGraph* graph_;
  PerSecond rate_;
  std::vector<ChannelState> channels_;
  std::vector<TurnState> turns_;
  bool overloaded_ = false;
};

}  // namespace

Curve wormhole_model(FlowGraph graph, const Worms& worms, const std::string& store) {
  return [unloaded = Unloaded(std::move(graph), worms), store](PerSecond rate) {
    return unloaded.graph.prediction(rate, Solver(unloaded, rate).solve(), unloaded.lone, store);
  };
}

}  // namespace weft
