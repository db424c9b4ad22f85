// docs/theory/network-models.md has the derivation, under the same names.

#include "analytic/rules/wormhole_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "analytic/representable.hpp"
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

/// What does not depend on the load.
struct Unloaded {
  Unloaded(FlowGraph flows, const Worms& worms);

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

Unloaded::Unloaded(FlowGraph flows, const Worms& worms)
    : graph(std::move(flows)),
      following{worms.mean_of([](double flits) { return flits; }),
                worms.mean_of([](double flits) { return flits * flits; })} {
  for (std::size_t hop = 0; hop < graph.most_hops; ++hop)
    if (const Ratio share =
            worms.mean_of([&](double flits) { return flits >= static_cast<double>(hop * worms.buffer_flits) ? 1 : 0; });
        share > 0)
      reaches.push_back(share);
  if (worms.sizes) graph.sample.kinds.clear();
  for (const auto& turn : graph.turns)
    turn_shares.push_back(turn.from == outside ? 0 : turn.flow.total() / graph.orbits[turn.from].flow.total());
  std::vector<Seconds> crossings;
  std::vector<Seconds> hops;
  for (const auto& orbit : graph.orbits) {
    crossings.push_back(orbit.occupancy(worms.flit_size));
    hops.push_back(crossings.back() - orbit.channel.overlap(worms.flit_size) + orbit.channel.delay);
  }
  lone = graph.transfer(hops);
  std::vector<Seconds> tails = crossings;
  for (Seconds& tail : tails) tail *= following.mean;
  graph.time_routes(hops, tails);
  unit = time_unit_for(crossings);
  for (Seconds& crossing : crossings) crossing /= unit;

  std::vector<Pace> paces(graph.orbits.size());
  Seconds threshold = 0;
  for (const Seconds next : std::set<Seconds>(crossings.begin(), crossings.end()))
    add_pace(std::exchange(threshold, next), next, crossings, paces, worms);
  for (std::size_t i = 0; i < paces.size(); ++i) {
    const auto& [pace, on_arrival] = paces[i];
    bodies.push_back(
        Moments::constant(crossings[i]).then({following.mean * pace.mean, following.square * pace.square}));
    slacks.push_back(static_cast<double>(worms.buffer_flits) * on_arrival - crossings[i]);
  }
  lags.resize(paces.size());
  for (const auto& turn : graph.turns)
    if (turn.from != outside && graph.leaves_store(turn))
      lags[turn.to] += turn.fan_in * graph.share_of_input(turn) * following.mean *
                       std::max(0.0, paces[turn.from].on_arrival - paces[turn.to].of_flits.mean);
  for (std::size_t i = 0; i < lags.size(); ++i) has_long_lags = has_long_lags || lags[i] > bodies[i].mean;
}

// Flits follow at the pace of the slowest channel between the stores before and after them. The mean of that pace is
// the integral of the chance that it exceeds a threshold. This adds the stretch from `threshold` to `next`.
void Unloaded::add_pace(Seconds threshold, Seconds next, const std::vector<Seconds>& crossings,
                        std::vector<Pace>& paces, const Worms& worms) {
  const auto is_slow = [&](std::size_t i) { return crossings[i] > threshold; };
  const std::vector<Ratio> on_route = graph.shares_that_passed(is_slow);
  const std::vector<Ratio> behind = graph.shares_that_passed(is_slow, FlowGraph::Since::last_store);
  const std::vector<Ratio> ahead = shares_slowed_ahead(is_slow, worms);
  for (std::size_t i = 0; i < paces.size(); ++i) {
    paces[i].of_flits.add(1 - (1 - behind[i]) * (1 - ahead[i]),
                          {next - threshold, next * next - threshold * threshold});
    paces[i].on_arrival += behind[i] * (next - threshold);
    graph.add_transfer(lone, graph.orbits[i].endings * graph.orbits[i].count,
                       following.mean * on_route[i] * (next - threshold) * unit);
  }
}

// The flits that fit into the buffers before a slow channel leave this one at its own pace.
std::vector<Ratio> Unloaded::shares_slowed_ahead(const std::function<bool(std::size_t)>& is_slow,
                                                 const Worms& worms) const {
  const std::size_t count = graph.orbits.size();
  std::vector<Ratio> shares(count);
  std::vector<Ratio> first_slow(count);  // The chance that the first slow channel is so many hops ahead.
  for (std::size_t i = 0; i < count; ++i) first_slow[i] = is_slow(i) ? 1 : 0;
  for (std::size_t hop = 0; hop < reaches.size(); ++hop) {
    const std::vector<Ratio> nearer = std::exchange(first_slow, std::vector<Ratio>(count));
    for (std::size_t i = 0; i < graph.turns.size(); ++i)
      if (const auto& turn = graph.turns[i]; !graph.leaves_store(turn) && !is_slow(turn.from))
        first_slow[turn.from] += turn.fan_out * turn_shares[i] * nearer[turn.to];
    const auto room = static_cast<double>(hop * worms.buffer_flits);
    const Ratio held_back =
        hop == 0 ? 1 : worms.mean_of([&](double flits) { return std::max(0.0, flits - room); }) / following.mean;
    for (std::size_t i = 0; i < count; ++i) shares[i] += first_slow[i] * held_back;
  }
  return shares;
}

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

/// A tailing header is right behind a message that took the same turn. Any other is fresh.
struct TurnState {
  Moments tailing_wait{};
  Moments fresh_wait{};
  Ratio fresh_blocked = 0;
  Ratio tailing_share = 0;
  double served_ahead = 0;  ///< Whole messages that a header waits for.
  Ratio returns = 0;        ///< The chance that this input has a header waiting when another input's message leaves.

  /// For messages from other inputs.
  [[nodiscard]] Seconds wait() const { return std::lerp(fresh_wait.mean, tailing_wait.mean, tailing_share); }

  [[nodiscard]] static TurnState halfway(const TurnState& a, const TurnState& b) {
    return {either(0.5, a.tailing_wait, b.tailing_wait),     either(0.5, a.fresh_wait, b.fresh_wait),
            std::midpoint(a.fresh_blocked, b.fresh_blocked), std::midpoint(a.tailing_share, b.tailing_share),
            std::midpoint(a.served_ahead, b.served_ahead),   std::midpoint(a.returns, b.returns)};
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
  Solver(const Unloaded& unloaded, PerSecond rate, std::vector<Moments> lags = {})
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
    return turns_[turn].wait() + turns_[turn].tailing_share * channels_[graph_->turns[turn].to].overhang.mean;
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
          turn.fan_in * turn.flow.total() * std::lerp(turns_[i].fresh_blocked, 1, turns_[i].tailing_share);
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
    turns_[i].fresh_wait = Moments::constant(wait);
    turns_[i].fresh_blocked = std::min(1.0, rate * holding.mean);
  }

  /// The header holds its own channel, so it meets only the other inputs, and at most one header of each.
  void wait_on_channel(std::size_t i, const Inputs& inputs) {
    const auto& turn = graph_->turns[i];
    TurnState& state = turns_[i];
    state.tailing_share = channels_[turn.from].follower_share * unloaded_->turn_shares[i];
    if (rival_rate(i) == 0) return;
    const Ratio away =
        std::max(1 - nearly_one, 1 - rate_of(i) * (state.wait() + channels_[turn.to].any_holding().mean));
    const double ahead_of_fresh = wait_fresh(i, inputs, away);
    state.served_ahead =
        std::lerp(ahead_of_fresh, wait_tailing(i, inputs, away, ahead_of_fresh / rival_rate(i)), state.tailing_share);
    // A message never meets another of its sender's, which has the same first channel to hold.
    const Ratio own = graph_->orbits[turn.to].same_sender;
    state.fresh_wait = either(own, {}, state.fresh_wait);
    state.tailing_wait = either(own, {}, state.tailing_wait);
    state.fresh_blocked *= 1 - own;
    state.served_ahead *= 1 - own;
  }

  /// A fresh header sees the channel's time averages over the share of the time, `away`, in which its own input has no
  /// message there. Returns how many headers it finds waiting.
  double wait_fresh(std::size_t i, const Inputs& inputs, Ratio away) {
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
        std::min(std::max((rivals_busy - own_queue) / away, waiting / most_found), std::max(1.0, rivals_busy));
    state.fresh_blocked = std::min(1.0, blocked);
    state.fresh_wait = {};
    if (blocked == 0) return 0;
    const Seconds left_while_waiting =
        rate_of(i) * ((1 - state.tailing_share) * blocked * residual.square + state.served_ahead * queued.square) / 2;
    const Seconds left = std::max(0.0, (rivals_busy * residual.mean - left_while_waiting) / away / blocked);

    const double rival_pairs = rivals_queue * rivals_queue;
    const double alike = rival_pairs > 0 ? (inputs.held_queue_squares - own_queue * own_queue) / rival_pairs : 0;
    const double found = waiting / blocked;

    state.fresh_wait.add(blocked, Moments{left, residual.square * left / residual.mean}.then(
                                      time_for(found, found * found * (1 - alike), queued)));
    return waiting;
  }

  /// A tailing header finds those that came while the message before it waited and passed. Returns how many.
  /// `among_rivals` is how long a rival's header waits for the other rivals.
  double wait_tailing(std::size_t i, const Inputs& inputs, Ratio away, Seconds among_rivals) {
    const auto& turn = graph_->turns[i];
    const ChannelState& channel = channels_[turn.to];
    const ChannelState& behind = channels_[turn.from];
    const Moments holding = channel.any_holding();
    TurnState& state = turns_[i];
    // This input has the time of a rival's stay to come back, and a rival that stays long is likelier to be tailed.
    const Moments stay = time_for(among_rivals / holding.mean, 0, channel.holding.follower).then(holding);
    const Seconds window =
        among_rivals + holding.mean +
        (1 - behind.follower_share) * std::max(0.0, stay.square - stay.mean * stay.mean) / behind.any_holding().mean;

    const double come = std::max(0.0, inputs.returns - state.returns) + inputs.stored_rate * window;
    state.tailing_wait =
        time_for(come, come * come - (inputs.return_squares - state.returns * state.returns), channel.holding.follower);

    const PerSecond hazard = rate_of(i) * (1 - state.tailing_share) / away;
    const Ratio was_ahead = std::lerp(1 - away, state.returns, state.tailing_share);
    state.returns = 1 - (1 - was_ahead * state.tailing_share) * std::exp(-hazard * window);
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
        Moments fresh = either(state.fresh_blocked, as_follower, as_leader);
        fresh.add(1, {state.fresh_wait.mean, state.fresh_wait.square + 2 * state.fresh_wait.mean * as_follower.mean});
        const Ratio share = unloaded_->turn_shares[i];
        const Moments tailing = channels_[turn.to].overhang.then(state.tailing_wait).then(as_follower);
        ahead[turn.from].leader.add(turn.fan_out * share, fresh);
        ahead[turn.from].follower.add(turn.fan_out * share, either(share, tailing, fresh));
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

  const Unloaded* unloaded_;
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

Settled settle(const Unloaded& unloaded, PerSecond rate, const std::vector<Moments>& lags = {}) {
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

/// Lags block other messages, whose stores then queue more and let fewer lag. So they fade toward the limit.
std::optional<FlowGraph::Solution> solution_at(const Unloaded& unloaded, PerSecond rate) {
  constexpr Ratio resolution = 1e-4;
  const Settled plain = settle(unloaded, rate);
  if (plain.lags.empty()) return plain.solution;
  const auto with_share = [&](Ratio share) {
    std::vector<Moments> lags;
    for (const Moments& lag : plain.lags) lags.push_back(either(share, lag, {}));
    return settle(unloaded, rate, lags);
  };
  const auto at_stores = [](const std::vector<Moments>& lags) {
    return std::transform_reduce(lags.begin(), lags.end(), 0.0, std::plus{},
                                 [](const Moments& lag) { return lag.mean; });
  };
  const auto excess = [&](Ratio share) { return at_stores(with_share(share).lags) - share * at_stores(plain.lags); };
  return with_share(bracket_of_root(excess, 0, 1, resolution).first).solution;
}

}  // namespace

double Worms::mean_of(const std::function<double(double)>& function) const {
  if (!sizes) return function(static_cast<double>(flits - 1));
  return sizes->mean_of([&](Bytes size) { return function(std::ceil(size / flit_size * (1 - 1e-12)) - 1); });
}

MessageLatency lone_worms(const FlowGraph& graph, const Worms& worms) { return Unloaded(graph, worms).lone; }

Curve wormhole_model(FlowGraph graph, const Worms& worms, const StoreName& store) {
  return [unloaded = Unloaded(std::move(graph), worms), store](PerSecond rate) {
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
