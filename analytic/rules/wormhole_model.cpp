// docs/theory/network-models.md has the derivation, under the same names.

#include "analytic/rules/wormhole_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/bisection.hpp"
#include "analytic/theory/moments.hpp"
#include "analytic/theory/queueing.hpp"
#include "platforms/systems/network.hpp"
#include "workloads/systems/network.hpp"

namespace weft {
namespace {

constexpr int most_rounds = 1000;
/// Rounds that have not settled by now may swing about their fixed point, so later ones go only half the way.
constexpr int rounds_before_damping = 200;
constexpr double settled = 1e-9;
constexpr Ratio nearly_one = 1 - 1e-9;

/// A time that differs for a message that follows another on the channel without a gap.
struct ByKind {
  Moments follower;
  Moments leader;
};

struct ChannelState {
  ByKind holding{};
  Moments overhang{};  ///< How long a message still holds this channel after it has freed the one before.
  Ratio follower_share = 0;

  [[nodiscard]] Moments any_holding() const { return either(follower_share, holding.follower, holding.leader); }

  [[nodiscard]] static ChannelState halfway(const ChannelState& a, const ChannelState& b) {
    return {{either(0.5, a.holding.follower, b.holding.follower), either(0.5, a.holding.leader, b.holding.leader)},
            either(0.5, a.overhang, b.overhang),
            std::midpoint(a.follower_share, b.follower_share)};
  }
};

/// A back-to-back head flit is right behind a message that took the same turn. Any other arrives at random.
struct TurnState {
  Moments back_to_back_wait{};
  Moments random_wait{};
  Ratio random_blocked = 0;
  Ratio back_to_back_share = 0;
  double served_ahead = 0;  ///< Whole messages that a header waits for.
  Ratio returns = 0;        ///< The chance that this input has a header waiting when another input's message leaves.

  /// For messages from other inputs.
  [[nodiscard]] Seconds wait() const { return std::lerp(random_wait.mean, back_to_back_wait.mean, back_to_back_share); }

  [[nodiscard]] static TurnState halfway(const TurnState& a, const TurnState& b) {
    return {either(0.5, a.back_to_back_wait, b.back_to_back_wait),
            either(0.5, a.random_wait, b.random_wait),
            std::midpoint(a.random_blocked, b.random_blocked),
            std::midpoint(a.back_to_back_share, b.back_to_back_share),
            std::midpoint(a.served_ahead, b.served_ahead),
            std::midpoint(a.returns, b.returns)};
  }
};

/// Sums over a channel's inputs.
struct Inputs {
  double count = 0;
  PerSecond stored_rate = 0;
  PerSecond held_rate = 0;
  double stored_queue = 0;
  double held_queue = 0;
  double held_queue_squares = 0;
  Seconds queue_per_rival = 0;  ///< Each input's queue over the rate of all the others.
  double returns = 0;
  double return_squares = 0;
  Seconds smoothing = 0;  ///< The wait that arrivals from stores have done upstream, times their rate.
};

/// The time for `count` messages on average, of which there are `pairs` ordered pairs.
Moments time_for(double count, double pairs, const Moments& each) {
  return {count * each.mean, count * each.square + std::max(0.0, pairs) * each.mean * each.mean};
}

class Solver {
 public:
  /// `lags` are as from `lags_after_stores`. If there are none, the channels after a store's own are held for no lag.
  Solver(const UnloadedWorms& unloaded, PerSecond rate, std::vector<Moments> lags = {})
      : unloaded_(&unloaded),
        graph_(&unloaded.graph),
        rate_(rate * unloaded.unit),
        lags_(std::move(lags)),
        turns_(graph_->turns.size()) {
    for (const Moments& body : unloaded.bodies) channels_.push_back({.holding = {body, body}});
  }

  /// Nothing if the rounds neither settle nor overload a channel.
  std::optional<FlowGraph::Solution> solve(int undamped_rounds) {
    FlowGraph::Solution solution{std::vector<Seconds>(turns_.size()), std::vector<Seconds>(channels_.size())};
    check_loads();
    bool has_settled = false;
    for (int round = 0; !has_settled && !overloaded_; ++round) {
      if (round == most_rounds) return {};
      if (round < undamped_rounds)
        update();
      else
        update_halfway();
      has_settled = true;
      for (std::size_t i = 0; i < turns_.size(); ++i) {
        const Seconds before = std::exchange(solution.waits[i], whole_wait(i));
        const Seconds stay = before + channels_[graph_->turns[i].to].holding.leader.mean;
        has_settled = has_settled && std::abs(solution.waits[i] - before) <= settled * stay;
      }
    }
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      solution.holding[i] = channels_[i].any_holding().mean;
      solution.loads.push_back(rate_ * graph_->orbits[i].flow.total() * solution.holding[i]);
      solution.residuals.push_back(solution.holding[i] > 0 ? channels_[i].any_holding().residual() : Moments{});
    }
    if (!overloaded_) add_lags_at_stores(solution);
    solution.saturated = overloaded_;
    return solution.in_seconds(unloaded_->unit);
  }

  /// By channel: the lags with which messages leave a store for it, as the solution has them.
  [[nodiscard]] std::vector<Moments> lags_after_stores() const {
    std::vector<Moments> lags;
    for (std::size_t i = 0; i < channels_.size(); ++i) lags.push_back(lag_after_store(i));
    return lags;
  }

 private:
  void update() {
    update_waits();
    if (!lags_.empty()) pass_lags_on();
    update_holding();
  }

  void update_halfway() {
    const std::vector<ChannelState> channels = channels_;
    const std::vector<TurnState> turns = turns_;
    update();
    std::ranges::transform(channels, channels_, channels_.begin(), ChannelState::halfway);
    std::ranges::transform(turns, turns_, turns_.begin(), TurnState::halfway);
  }

  void check_loads() {
    for (std::size_t i = 0; i < channels_.size(); ++i)
      overloaded_ = overloaded_ || rate_ * graph_->orbits[i].flow.total() * channels_[i].any_holding().mean >= 1;
  }

  [[nodiscard]] PerSecond rate_of(std::size_t turn) const { return rate_ * graph_->turns[turn].flow.total(); }

  [[nodiscard]] Seconds whole_wait(std::size_t turn) const {
    return turns_[turn].wait() + turns_[turn].back_to_back_share * channels_[graph_->turns[turn].to].overhang.mean;
  }

  /// Of the other inputs to the turn's channel.
  [[nodiscard]] PerSecond rival_rate(std::size_t turn) const {
    const PerSecond all = rate_ * graph_->orbits[graph_->turns[turn].to].flow.total();
    return rate_of(turn) < nearly_one * all ? all - rate_of(turn) : 0;
  }

  [[nodiscard]] Seconds queue_per_rival(std::size_t turn) const {
    return rival_rate(turn) > 0 ? rate_of(turn) * turns_[turn].wait() / rival_rate(turn) : 0;
  }

  [[nodiscard]] std::vector<Inputs> sum_inputs() const {
    std::vector<Inputs> all(channels_.size());
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const auto& turn = graph_->turns[i];
      Inputs& inputs = all[turn.to];
      const PerSecond rate = turn.fan_in * rate_of(i);
      inputs.count += turn.fan_in;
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
        inputs.queue_per_rival += turn.fan_in * queue_per_rival(i);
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
          turn.fan_in * turn.flow.total() * std::lerp(turns_[i].random_blocked, 1, turns_[i].back_to_back_share);
    }
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      const double flow = graph_->orbits[i].flow.total();
      if (flow > 0) channels_[i].follower_share = followers[i] / flow;
    }
    check_loads();
  }

  /// An M/G/1 queue whose first service in a busy period differs from the others (Welch).
  void wait_in_store(std::size_t i, const Inputs& inputs) {
    const ChannelState& channel = channels_[graph_->turns[i].to];
    const Moments holding = channel.any_holding();
    const PerSecond rate = inputs.stored_rate + inputs.held_rate;
    const Ratio queued_load = inputs.stored_rate * channel.holding.follower.mean;
    overloaded_ = overloaded_ || queued_load >= 1;
    if (overloaded_) return;
    const Seconds poisson_wait =
        (rate * holding.square / 2 + inputs.held_queue * channel.holding.follower.mean) / (1 - queued_load);
    const Seconds wait = std::max(0.0, poisson_wait - inputs.smoothing / inputs.stored_rate);
    turns_[i].random_wait = Moments::constant(wait);
    turns_[i].random_blocked = std::min(1.0, rate * holding.mean);
  }

  /// The header holds its own channel, so it meets only the other inputs, and at most one header of each.
  void wait_on_channel(std::size_t i, const Inputs& inputs) {
    const auto& turn = graph_->turns[i];
    TurnState& state = turns_[i];
    state.back_to_back_share = channels_[turn.from].follower_share * unloaded_->turn_shares[i];
    if (rival_rate(i) == 0) return;
    const Ratio idle =
        std::max(1 - nearly_one, 1 - rate_of(i) * (state.wait() + channels_[turn.to].any_holding().mean));
    const double ahead_of_random = wait_at_random(i, inputs, idle);
    state.served_ahead = std::lerp(ahead_of_random, wait_back_to_back(i, inputs, idle, ahead_of_random / rival_rate(i)),
                                   state.back_to_back_share);
    // A message never meets another of its sender's, which has the same first channel to hold.
    const Ratio own = graph_->orbits[turn.to].same_sender;
    state.random_wait = either(own, {}, state.random_wait);
    state.back_to_back_wait = either(own, {}, state.back_to_back_wait);
    state.random_blocked *= 1 - own;
    state.served_ahead *= 1 - own;
  }

  /// A random arrival sees the channel's time averages over the share of the time, `idle`, in which its own input has
  /// no message there. Returns how many headers it finds waiting.
  double wait_at_random(std::size_t i, const Inputs& inputs, Ratio idle) {
    const ChannelState& channel = channels_[graph_->turns[i].to];
    const Moments holding = channel.any_holding();
    const Moments residual = holding.residual();
    const Moments& queued = channel.holding.follower;
    TurnState& state = turns_[i];
    const double own_queue = rate_of(i) * state.wait();
    const Ratio rivals_busy = rival_rate(i) * holding.mean;

    const double rivals_queue = inputs.held_queue - own_queue + inputs.stored_queue;
    const double waiting = std::max(0.0, rivals_queue - rate_of(i) * (inputs.queue_per_rival - queue_per_rival(i)));
    // Headers wait only while the channel is held, and no more of them than there are other inputs.
    const double most_found =
        std::max(1.0, inputs.count - 2) + (inputs.stored_rate > 0 ? inputs.stored_queue / rivals_busy : 0);
    const Ratio blocked =
        std::min(std::max((rivals_busy - own_queue) / idle, waiting / most_found), std::max(1.0, rivals_busy));
    state.random_blocked = std::min(1.0, blocked);
    state.random_wait = {};
    if (blocked == 0) return 0;
    const Seconds left_while_waiting =
        rate_of(i) * ((1 - state.back_to_back_share) * blocked * residual.square + state.served_ahead * queued.square) /
        2;
    const Seconds left = std::max(0.0, (rivals_busy * residual.mean - left_while_waiting) / idle / blocked);

    const double rival_pairs = rivals_queue * rivals_queue;
    const double alike = rival_pairs > 0 ? (inputs.held_queue_squares - own_queue * own_queue) / rival_pairs : 0;
    const double found = waiting / blocked;

    state.random_wait.add(blocked, Moments{left, residual.square * left / residual.mean}.then(
                                       time_for(found, found * found * (1 - alike), queued)));
    return waiting;
  }

  /// A back-to-back head flit finds those that came while the message before it waited and passed. Returns how many.
  /// `among_rivals` is how long a rival's header waits for the other rivals.
  double wait_back_to_back(std::size_t i, const Inputs& inputs, Ratio idle, Seconds among_rivals) {
    const auto& turn = graph_->turns[i];
    const ChannelState& channel = channels_[turn.to];
    const ChannelState& behind = channels_[turn.from];
    const Moments holding = channel.any_holding();
    TurnState& state = turns_[i];
    // This input has the time of a rival's stay to come back, and a rival that stays long is likelier to have a
    // follower.
    const Moments stay = time_for(among_rivals / holding.mean, 0, channel.holding.follower).then(holding);
    const Seconds window =
        among_rivals + holding.mean +
        (1 - behind.follower_share) * std::max(0.0, stay.square - stay.mean * stay.mean) / behind.any_holding().mean;

    const double come = std::max(0.0, inputs.returns - state.returns) + inputs.stored_rate * window;
    state.back_to_back_wait =
        time_for(come, come * come - (inputs.return_squares - state.returns * state.returns), channel.holding.follower);

    const PerSecond hazard = rate_of(i) * (1 - state.back_to_back_share) / idle;
    const Ratio was_ahead = std::lerp(1 - idle, state.returns, state.back_to_back_share);
    state.returns = 1 - (1 - was_ahead * state.back_to_back_share) * std::exp(-hazard * window);
    return come;
  }

  /// What is left of the lag after the wait in the store. The last flits leave as if they were a queue of their own.
  [[nodiscard]] Moments lag_after_store(std::size_t channel) const {
    const Seconds lag = unloaded_->lags[channel];
    const PerSecond rate = rate_ * graph_->orbits[channel].flow.total();
    if (rate * lag == 0) return Moments::constant(lag);
    const Ratio idle = std::max(0.0, 1 - rate * channels_[channel].any_holding().mean);
    const Seconds mean = -std::expm1(-rate * lag) / rate;
    return {idle * mean, idle * std::max(mean * mean, 2 * (lag - mean) / rate)};
  }

  /// A head flit in a store waits for the lagging flits of the message before it.
  void add_lags_at_stores(FlowGraph::Solution& solution) const {
    for (std::size_t i = 0; i < turns_.size(); ++i)
      if (const auto& turn = graph_->turns[i]; graph_->leaves_store(turn))
        solution.waits[i] += unloaded_->lags[turn.to] - lag_after_store(turn.to).mean;
    for (std::size_t i = 0; i < channels_.size(); ++i) solution.holding[i] += lag_after_store(i).mean;
  }

  /// The last flit catches up while the head flit waits.
  void pass_lags_on() {
    const std::vector<Moments> before = lags_;
    for (std::size_t i = 0; i < lags_.size(); ++i)
      if (unloaded_->lags[i] == 0) lags_[i] = {};
    for (std::size_t i = 0; i < turns_.size(); ++i)
      if (const auto& turn = graph_->turns[i]; !graph_->leaves_store(turn) && unloaded_->lags[turn.to] == 0)
        lags_[turn.to].add(turn.fan_in * graph_->share_of_input(turn), before[turn.from].beyond(whole_wait(i)));
  }

  /// Waits further on and a lag overlap. A store's own queue leaves the lag out, which its leaders have in full.
  [[nodiscard]] ByKind holding_with(std::size_t channel, const ByKind& waits) const {
    const Moments& body = unloaded_->bodies[channel];
    const Seconds at_store = unloaded_->lags[channel];
    if (lags_.empty()) return {body.then(waits.follower), body.then(waits.leader)};
    if (at_store > 0)
      return {body.then(waits.follower.beyond(lags_[channel].mean)), body.then(waits.leader.beyond(at_store))};
    const auto with_lag = [&](const Moments& own) { return body.then(own).then(lags_[channel].beyond(own.mean)); };
    return {with_lag(waits.follower), with_lag(waits.leader)};
  }

  /// A channel is held for the message's body, and for the header's waits within its reach.
  void update_holding() {
    std::vector<ByKind> ahead(channels_.size());
    std::vector<ByKind> passed_back;
    const std::vector<Ratio>& reaches = unloaded_->reaches;
    for (std::size_t hop = reaches.size(); hop-- > 0;) {
      passed_back = std::exchange(ahead, std::vector<ByKind>(channels_.size()));
      const Ratio reaches_on = hop + 1 < reaches.size() ? reaches[hop + 1] / reaches[hop] : 0;
      for (std::size_t i = 0; i < channels_.size(); ++i)
        passed_back[i] = {either(reaches_on, passed_back[i].follower.beyond(unloaded_->slacks[i]), {}),
                          either(reaches_on, passed_back[i].leader.beyond(unloaded_->slacks[i]), {})};
      for (std::size_t i = 0; i < turns_.size(); ++i) {
        const auto& turn = graph_->turns[i];
        if (graph_->leaves_store(turn)) continue;
        const TurnState& state = turns_[i];
        const auto& [as_follower, as_leader] = passed_back[turn.to];
        Moments at_random = either(state.random_blocked, as_follower, as_leader);
        at_random.add(
            1, {state.random_wait.mean, state.random_wait.square + 2 * state.random_wait.mean * as_follower.mean});
        const Ratio share = unloaded_->turn_shares[i];
        const Moments back_to_back = channels_[turn.to].overhang.then(state.back_to_back_wait).then(as_follower);
        ahead[turn.from].leader.add(turn.fan_out * share, at_random);
        ahead[turn.from].follower.add(turn.fan_out * share, either(share, back_to_back, at_random));
      }
    }
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      ChannelState& channel = channels_[i];
      channel.holding = holding_with(i, ahead[i]);
      const Moments all = either(channel.follower_share, ahead[i].follower, ahead[i].leader);
      const Moments passed = either(channel.follower_share, passed_back[i].follower, passed_back[i].leader);
      channel.overhang = {};
      if (all.mean > passed.mean) channel.overhang.add(1 - passed.mean / all.mean, all);
    }
  }

  const UnloadedWorms* unloaded_;
  const FlowGraph* graph_;
  PerSecond rate_;
  std::vector<Moments> lags_;  ///< By channel: of the last flit, as the head flit enters it.
  std::vector<ChannelState> channels_;
  std::vector<TurnState> turns_;
  bool overloaded_ = false;
};

struct Settled {
  std::optional<FlowGraph::Solution> solution;
  std::vector<Moments> lags{};  ///< Empty unless it is stable and they are long.
};

Settled settle(const UnloadedWorms& unloaded, PerSecond rate, const std::vector<Moments>& lags = {}) {
  // A swing past the fixed point can overload a channel too.
  for (const int undamped_rounds : {rounds_before_damping, 0}) {
    Solver solver(unloaded, rate, lags);
    auto solution = solver.solve(undamped_rounds);
    if (solution && !solution->saturated && unloaded.has_long_lags)
      return {std::move(solution), solver.lags_after_stores()};
    if (!solution || !solution->saturated || undamped_rounds == 0) return {std::move(solution)};
  }
  return {};
}

/// Lags block other messages, whose stores then queue more and let fewer lag. Every store loses the same idle time for
/// each message, so the lags of the busiest fade toward the limit, and those of the others stay.
std::optional<FlowGraph::Solution> solution_at(const UnloadedWorms& unloaded, PerSecond rate) {
  constexpr Ratio resolution = 1e-4;
  const Settled plain = settle(unloaded, rate);
  if (plain.lags.empty()) return plain.solution;
  std::vector<double> idle_times;
  for (std::size_t i = 0; i < plain.lags.size(); ++i)
    idle_times.push_back(unloaded.lags[i] > 0 ? (1 - plain.solution->loads[i]) / unloaded.graph.orbits[i].flow.total()
                                              : infinity);
  const auto busiest = static_cast<std::size_t>(std::ranges::min_element(idle_times) - idle_times.begin());
  const auto with_share = [&](Ratio of_busiest) {
    std::vector<Moments> lags;
    for (std::size_t i = 0; i < plain.lags.size(); ++i)
      lags.push_back(either((1 - of_busiest) * idle_times[busiest] / idle_times[i], {}, plain.lags[i]));
    return settle(unloaded, rate, lags);
  };
  const auto excess = [&](Ratio share) {
    const std::vector<Moments> lags = with_share(share).lags;
    return lags.empty() ? -1 : lags[busiest].mean - share * plain.lags[busiest].mean;
  };
  return with_share(bracket_of_root(excess, 0, 1, resolution).first).solution;
}

}  // namespace

MessageLatency lone_worms(const FlowGraph& graph, const Worms& worms) { return UnloadedWorms(graph, worms).lone; }

Curve wormhole_model(FlowGraph graph, const Worms& worms, const StoreName& store) {
  return [unloaded = UnloadedWorms(std::move(graph), worms), store](PerSecond rate) {
    return unloaded.graph.under_blocking(
        rate, [&](PerSecond at) { return solution_at(unloaded, at); }, unloaded.lone, store);
  };
}

namespace network {
namespace {

Worms worms_of(const Parameters& parameters, const Fabric& fabric) {
  return {parameters.flits(), parameters.flit_size(), buffer_flits(parameters, fabric)};
}

const Registration<RuleModels> models({
    .name = "wormhole",
    .holds_channels = true,
    .lone_latency = [](const Parameters& parameters, const Fabric& fabric,
                       FlowGraph& graph) { return lone_worms(graph, worms_of(parameters, fabric)); },
    .refined =
        [](const Parameters& parameters, const Fabric& fabric, FlowGraph graph) {
          Worms worms = worms_of(parameters, fabric);
          if (MessageSizes sizes = sizes_of(parameters); sizes.varies()) worms.sizes = std::move(sizes);
          return wormhole_model(std::move(graph), worms, {});
        },
});

}  // namespace
}  // namespace network
}  // namespace weft
