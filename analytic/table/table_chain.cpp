#include "analytic/table/table_chain.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>

#include "analytic/table/hit_ratio.hpp"
#include "analytic/table/sizes.hpp"
#include "analytic/table/swings.hpp"
#include "analytic/theory/markov.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t most_states = 1'000'000;
/// Numbers of machines whose log-odds against the likeliest are below this are left out.
constexpr double least_log_odds = -36;
/// Once in this many events the chain starts anew. So it has one steady state even if it never reshuffles, and does not
/// end in a cycle of sizes that no run would last long enough to reach.
constexpr double events_per_restart = 1e7;
constexpr Seconds seconds_per_day = 86400;
constexpr std::size_t steps_per_shift = 64;
constexpr std::size_t steps_per_span = 512;
/// Days are solved one by one, until those that remain would move the chain by less than this probability in all.
constexpr Ratio settled = 1e-4;
constexpr std::size_t most_days = 400;

/// Rates by the number available, from a trace's counts and times. A walk back to the start closes it.
ChurnLaw estimated_law(Churn churn) {
  const std::vector<double> zeros(churn.seats() + 1);
  ChurnLaw::Phase counts{infinity, zeros, zeros};
  std::vector<Seconds> times(zeros.size(), 1e-10 * churn.span());
  std::size_t available = churn.initial();
  Seconds last = 0;
  const auto step = [&](bool joins) { ++(joins ? counts.joins[available++] : counts.leaves[available--]); };
  while (const auto event = churn.next()) {
    times[available] += event->time - std::exchange(last, event->time);
    step(event->joins);
  }
  times[available] += churn.span() - last;
  while (available != churn.initial()) step(available < churn.initial());
  for (std::size_t level = 0; level < times.size(); ++level) {
    counts.joins[level] /= times[level];
    counts.leaves[level] /= times[level];
  }
  return {{counts}, churn.initial()};
}

/// Stops the joins and leaves that lead to numbers of machines that next to never occur.
ChurnLaw without_tails(ChurnLaw law) {
  std::size_t low = law.initial;
  std::size_t high = law.initial;
  for (const auto& [length, joins, leaves] : law.phases) {
    std::vector<double> odds(joins.size(), -infinity);
    odds[law.initial] = 0;
    for (std::size_t n = law.initial; joins[n] > 0; ++n) odds[n + 1] = odds[n] + std::log(joins[n] / leaves[n + 1]);
    for (std::size_t n = law.initial; leaves[n] > 0; --n) odds[n - 1] = odds[n] + std::log(leaves[n] / joins[n - 1]);
    const double least = std::ranges::max(odds) + least_log_odds;
    for (std::size_t n = 0; n < odds.size(); ++n)
      if (odds[n] > least) std::tie(low, high) = std::minmax({low, high, n});
  }
  for (auto& phase : law.phases) phase.joins[high] = phase.leaves[low] = 0;
  return law;
}

/// The probability that has to move to turn one distribution into the other.
Ratio distance(const std::vector<Ratio>& from, const std::vector<Ratio>& to) {
  Ratio sum = 0;
  for (std::size_t state = 0; state < from.size(); ++state) sum += std::max(0.0, to[state] - from[state]);
  return sum;
}

/// Under the static policy, `active` is the fewest available so far.
struct State {
  std::size_t available;
  std::size_t active;
};

class Chain {
 public:
  Chain(const Parameters& parameters, const ChurnLaw& law, const Channel& link, Seconds span)
      : parameters_(&parameters),
        law_(&law),
        link_(&link),
        span_(span),
        is_static_(parameters.policy == Policy::fewest),
        transitions_(law.phases.size()) {
    index_of({law.initial, is_static_ ? law.initial : first_size(law.initial, parameters.fraction)});
    for (std::size_t from = 0; from < states_.size() && from < most_states; ++from) {
      for (std::size_t phase = 0; phase < law.phases.size(); ++phase) {
        for (const bool join : {true, false})
          if (const PerSecond rate = rate_of(phase, states_[from], join); rate > 0)
            transitions_[phase].push_back({from, index_of(after(states_[from], join)), rate});
      }
    }
  }

  /// A log's swings give the number of reshuffles, and the chain then gives only what each costs.
  Prediction predict(const std::optional<Swings>& swings) {
    if (states_.size() > most_states) return {.refusal = "its chain would have more than a million states"};
    if (law_->phases.size() == 1 && !is_static_)
      add(0, steady_state(), span_);
    else if (!follow_phases())
      return {.refusal = fmt::format("its chain does not settle in {} days", most_days)};
    if (swings) replace_reshuffles(swings->reshuffles(parameters_->fraction));
    const Ratio running = std::max(0.0, 1 - paused_ / span_);
    return {.metrics = {{"work", running > 0 ? std::max(0.0, work_) : 0},
                        {"reshuffle_rate", (expansions_ + contractions_) / span_},
                        {"reshuffles", expansions_ + contractions_},
                        {"expansions", expansions_},
                        {"contractions", contractions_},
                        {"copies", copies_},
                        {"mean_active", active_ / span_},
                        {"mean_available", available_ / span_},
                        {"paused_share", std::min(1.0, paused_ / span_)}}};
  }

 private:
  void replace_reshuffles(const Swings::Reshuffles& known) {
    const double own = expansions_ + contractions_;
    const auto size = static_cast<std::size_t>(std::lround(active_ / span_));
    const Seconds each = own > 0 ? reshuffling_ / own : reshuffle_time(size, size + 1);
    add_pause(size, (known.expansions + known.contractions - own) * each);
    expansions_ = known.expansions;
    contractions_ = known.contractions;
  }

  std::size_t index_of(State state) {
    const auto [entry, is_new] = indices_.try_emplace(state.available << 32U | state.active, states_.size());
    if (is_new) states_.push_back(state);
    return entry->second;
  }

  [[nodiscard]] PerSecond rate_of(std::size_t phase, State state, bool join) const {
    return (join ? law_->phases[phase].joins : law_->phases[phase].leaves)[state.available];
  }

  [[nodiscard]] State after(State state, bool join) const {
    const std::size_t available = join ? state.available + 1 : state.available - 1;
    return {available, is_static_ ? std::min(available, state.active)
                                  : size_after(join, available, state.active, parameters_->fraction)};
  }

  [[nodiscard]] std::vector<Ratio> steady_state() const {
    std::vector<Transition> transitions = transitions_.front();
    PerSecond slowest = 1 / span_;
    if (!transitions.empty()) slowest = std::ranges::min(transitions, {}, &Transition::rate).rate;
    for (std::size_t state = 1; state < states_.size(); ++state)
      transitions.push_back({state, 0, slowest / events_per_restart});
    return stationary(states_.size(), transitions, 0);
  }

  /// False if the days that it can solve do not tell what the later ones are like.
  bool follow_phases() {
    const std::size_t phases = law_->phases.size();
    std::vector<Ratio> now(states_.size());
    now[0] = 1;
    std::vector<std::vector<Ratio>> means(phases);
    std::vector<std::vector<Seconds>> times(phases, std::vector<Seconds>(states_.size()));
    Seconds left = span_;
    const auto spend = [&](std::size_t phase, Seconds length) {
      for (std::size_t state = 0; state < now.size(); ++state) times[phase][state] += length * means[phase][state];
      left -= length;
    };
    for (std::size_t day = 0; left > 0; ++day) {
      if (day == most_days) return false;
      const std::vector<Ratio> morning = now;
      for (std::size_t phase = 0; phase < phases && left > 0; ++phase) {
        const Seconds length = std::min(left, law_->phases[phase].length);
        means[phase] = evolve(now, transitions_[phase], length, phases == 1 ? steps_per_span : steps_per_shift);
        spend(phase, length);
      }
      const double days_left = std::floor(left / seconds_per_day);
      if (days_left > 0 && days_left * distance(morning, now) < settled)
        for (std::size_t phase = 0; phase < phases; ++phase) spend(phase, days_left * law_->phases[phase].length);
    }
    for (std::size_t phase = 0; phase < phases; ++phase) {
      if (is_static_)
        add_static(phase, times[phase], now);
      else
        add(phase, times[phase], 1);
    }
    return true;
  }

  /// The static table has, all along, the size that the chain has at the end.
  void add_static(std::size_t phase, const std::vector<Seconds>& times, const std::vector<Ratio>& last) {
    Seconds length = 0;
    double leaves_per_machine = 0;
    for (std::size_t state = 0; state < times.size(); ++state) {
      length += times[state];
      available_ += times[state] * static_cast<double>(states_[state].available);
      leaves_per_machine +=
          times[state] * rate_of(phase, states_[state], false) / std::max(1.0, leavers(states_[state].available));
    }
    for (std::size_t state = 0; state < last.size(); ++state) {
      const std::size_t size = states_[state].active;
      add_running(size, last[state] * length);
      add_copies(size, last[state] * leaves_per_machine * leavers(size));
    }
  }

  void add(std::size_t phase, const std::vector<Ratio>& weights, Seconds scale) {
    for (std::size_t index = 0; index < weights.size(); ++index) {
      const State state = states_[index];
      const Seconds time = scale * weights[index];
      available_ += time * static_cast<double>(state.available);
      add_running(state.active, time);
      for (const bool join : {true, false}) {
        const double count = time * rate_of(phase, state, join);
        if (count == 0) continue;
        if (const std::size_t size = after(state, join).active; size != state.active) {
          (join ? expansions_ : contractions_) += count;
          add_pause(size, count * reshuffle_time(state.active, size));
          reshuffling_ += count * reshuffle_time(state.active, size);
        } else if (!join) {
          add_copies(size, count * leavers(size) / leavers(state.available));
        }
      }
    }
  }

  /// Those of so many machines that may leave. The ones that are always on are the first to be used.
  [[nodiscard]] double leavers(std::size_t machines) const {
    return static_cast<double>(machines - std::min(machines, law_->always_on));
  }

  [[nodiscard]] double speed(std::size_t size) const {
    return size == 0 ? 0 : std::pow(static_cast<double>(size), parameters_->alpha);
  }

  void add_running(std::size_t size, Seconds time) {
    work_ += time * speed(size);
    active_ += time * static_cast<double>(size);
  }

  void add_pause(std::size_t size, Seconds time) {
    work_ -= time * speed(size);
    paused_ += time;
  }

  void add_copies(std::size_t size, double count) {
    const Seconds each = parameters_->costs == Costs::network
                             ? 2 * link_->delay + link_->occupancy(parameters_->shard_size())
                             : parameters_->stated_copy_time();
    copies_ += count;
    add_pause(size, count * each * 2 / std::max(2.0, static_cast<double>(size)));
    add_pause(size, count * new_map_time(size));
  }

  /// A replicated map goes to each machine in turn, and is acknowledged.
  [[nodiscard]] Seconds new_map_time(std::size_t size) const {
    if (parameters_->map == MapKind::single) return 0;
    return static_cast<double>(size) *
           (link_->passage(parameters_->map_size(size)) + link_->passage(parameters_->control_size));
  }

  /// Over the LAN, the machine that gives or takes the most sets the time.
  [[nodiscard]] Seconds reshuffle_time(std::size_t from, std::size_t to) const {
    if (parameters_->costs != Costs::network) return parameters_->stated_reshuffle_time();
    if (from == 0 || to == 0) return new_map_time(to);
    const auto old = static_cast<double>(from);
    const double held = old / static_cast<double>(to);
    const double kept = old / static_cast<double>(parameters_->placement == Placement::modulo ? std::lcm(from, to)
                                                                                              : std::max(from, to));
    const double shards = to > from ? std::max(1 - kept, held) : std::max(1.0, held - kept);
    return link_->delay + link_->occupancy(shards * parameters_->shard_size()) + new_map_time(to);
  }

  const Parameters* parameters_;
  const ChurnLaw* law_;
  const Channel* link_;
  Seconds span_;
  bool is_static_;
  std::vector<State> states_;
  std::unordered_map<std::uint64_t, std::size_t> indices_;
  std::vector<std::vector<Transition>> transitions_;  ///< By phase.

  // Totals over the span.
  double work_ = 0;
  double expansions_ = 0;
  double contractions_ = 0;
  double copies_ = 0;
  Seconds active_ = 0;
  Seconds available_ = 0;
  Seconds paused_ = 0;
  Seconds reshuffling_ = 0;
};

/// Fewer reshuffles than this depend much on where the table's sizes happen to lie.
constexpr double few_reshuffles = 20;

/// With a single map the asker first goes to the coordinator and back. It is the owner itself once in `size` times.
Seconds lookup_time(const Parameters& parameters, const Fabric& fabric, double size) {
  Seconds to_coordinator = 0;
  Seconds to_owner = 0;
  for (const Channel& link : fabric.channels) {
    to_coordinator += 2 * link.passage(parameters.control_size);
    to_owner += 4 * link.delay + link.sending_time(2 * parameters.control_size + parameters.entry_size);
  }
  return ((parameters.map == MapKind::single ? to_coordinator : 0) + (1 - 1 / std::max(1.0, size)) * to_owner) /
         static_cast<double>(fabric.channels.size());
}

void add_lookups(Prediction& prediction, const Parameters& parameters, const Fabric& fabric, Seconds span) {
  if (parameters.lookups == 0 || prediction.metrics.empty()) return;
  const bool is_endless = (parameters.churn == ChurnKind::birth_death || parameters.churn == ChurnKind::random_walk) &&
                          parameters.policy != Policy::fewest;
  const double lookups =
      is_endless ? infinity : parameters.lookups * span * (1 - prediction.metrics.at("paused_share"));
  const double room = prediction.metrics.at("mean_active") * static_cast<double>(parameters.entries);
  if (lookups == 0) return;
  if (parameters.times_lookups())
    prediction.metrics["lookup_time"] = lookup_time(parameters, fabric, prediction.metrics.at("mean_active"));
  prediction.metrics["hit_ratio"] = hit_ratio(parameters, room, lookups);
  if (room < static_cast<double>(parameters.keys) && prediction.metrics.at("contractions") > 0)
    prediction.add_note("hit_ratio", "the entries that reshuffles lose are left out, so the hit ratio is too high");
}

}  // namespace

Curve table_chain(const Parameters& parameters, const Fabric& fabric) {
  const auto trace = parameters.churn == ChurnKind::trace ? std::optional(Churn::replayed(parameters)) : std::nullopt;
  return
      [parameters = parameters, &fabric, law = without_tails(trace ? estimated_law(*trace) : ChurnLaw::of(parameters)),
       link = std::ranges::min(fabric.channels, {}, &Channel::bandwidth),
       swings = trace && parameters.policy != Policy::fewest ? std::optional(Swings(*trace)) : std::nullopt,
       span = trace ? trace->span() : parameters.duration](Ratio fraction) mutable {
        parameters.fraction = fraction;
        Prediction prediction = Chain(parameters, law, link, span).predict(swings);
        if (swings && !prediction.metrics.empty() && prediction.metrics.at("reshuffles") < few_reshuffles)
          prediction.add_note("reshuffle_rate", "with so few reshuffles, the count depends on chance");
        add_lookups(prediction, parameters, fabric, span);
        return prediction;
      };
}

}  // namespace weft::dynamic_table
