#include "workloads/churn.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/errors.hpp"
#include "core/timer_queue.hpp"
#include "workloads/availability_log.hpp"

namespace weft::dynamic_table {
namespace {

/// The office's day. The factors on the rates of joining and leaving make the defaults match what is known of Phish.
struct Shift {
  Seconds length;
  double joining;
  double leaving;
};
constexpr Shift day{10 * 3600, 0.22, 4};
constexpr Shift night{14 * 3600, 1.4, 1.75};

/// Machines that come and go on their own, starting from their mean in the last shift.
ChurnLaw independent(const Parameters& parameters, std::size_t always_on, std::initializer_list<Shift> shifts) {
  ChurnLaw law{{}, 0, always_on};
  for (const Shift& shift : shifts) {
    const PerSecond join = shift.joining / parameters.mean_down;
    const PerSecond leave = shift.leaving / parameters.mean_up;
    ChurnLaw::Phase phase{shift.length, {}, {}};
    for (std::size_t available = 0; available <= parameters.machines; ++available) {
      phase.joins.push_back(join * static_cast<double>(parameters.machines - available));
      phase.leaves.push_back(leave * static_cast<double>(available - std::min(available, always_on)));
    }
    law.phases.push_back(phase);
    law.initial = always_on + static_cast<std::size_t>(std::round(static_cast<double>(parameters.machines - always_on) *
                                                                  join / (join + leave)));
  }
  return law;
}

ChurnLaw random_walk(const Parameters& parameters) {
  const std::vector<PerSecond> half(parameters.machines + 1, 0.5 / parameters.mean_step);
  ChurnLaw::Phase phase{infinity, half, half};
  phase.joins.back() = phase.leaves[0] = phase.leaves[1] = 0;
  phase.joins[1] = phase.leaves.back() = 1 / parameters.mean_step;
  return {{phase}, (parameters.machines + 1) / 2};
}

class Generator {
 public:
  Generator(ChurnLaw law, Seconds span, const Random& random)
      : law_(std::move(law)),
        span_(span),
        random_(random),
        seats_(law_.machines()),
        available_(law_.initial),
        phase_end_(law_.phases.front().length) {
    std::iota(seats_.begin(), seats_.end(), 0);
  }

  std::optional<ChurnEvent> operator()() {
    while (now_ < span_) {
      const ChurnLaw::Phase& phase = law_.phases[phase_];
      const PerSecond rate = phase.joins[available_] + phase.leaves[available_];
      now_ += random_.exponential(1 / rate);
      if (now_ < std::min(phase_end_, span_)) return change(random_.chance(phase.joins[available_] / rate));
      now_ = phase_end_;
      phase_ = (phase_ + 1) % law_.phases.size();
      phase_end_ += law_.phases[phase_].length;
    }
    return {};
  }

 private:
  ChurnEvent change(bool joins) {
    const std::size_t chosen = joins ? available_ + random_.below(seats_.size() - available_)
                                     : law_.always_on + random_.below(available_ - law_.always_on);
    const std::size_t edge = joins ? available_++ : --available_;
    std::swap(seats_[chosen], seats_[edge]);
    return {now_, seats_[edge], joins};
  }

  ChurnLaw law_;
  Seconds span_;
  Random random_;
  std::vector<Seat> seats_;  ///< Those that are taken come first.
  std::size_t available_;
  Seconds now_ = 0;
  std::size_t phase_ = 0;
  Seconds phase_end_;
};

/// The stays of one of a law's independent machines.
class Stays {
 public:
  Stays(const ChurnLaw& law, Seat seat, Seconds span, const Random& random)
      : seat_(seat), span_(span), random_(random) {
    for (const auto& [length, joins, leaves] : law.phases)
      shifts_.push_back({length, joins[law.machines() - 1], seat < law.always_on ? 0 : leaves[law.always_on + 1]});
  }

  std::optional<Life::Change> operator()(bool is_up) {
    if (is_up && shifts_.front().leaving == 0) return {};
    while (now_ < span_) {
      const Shift& shift = shifts_[shift_];
      now_ += random_.exponential(1 / (is_up ? shift.leaving : shift.joining));
      if (now_ < std::min(shift_start_ + shift.length, span_)) return Life::Change{now_, seat_};
      now_ = shift_start_ += shift.length;
      shift_ = (shift_ + 1) % shifts_.size();
    }
    return {};
  }

 private:
  std::vector<Shift> shifts_;  ///< With rates, and not factors.
  Seat seat_;
  Seconds span_;
  Random random_;
  Seconds now_ = 0;
  std::size_t shift_ = 0;
  Seconds shift_start_ = 0;
};

/// The changes of all machines in their order.
class MergedLives {
 public:
  explicit MergedLives(std::vector<Life> lives) : lives_(std::move(lives)) {
    for (Seat seat = 0; seat < lives_.size(); ++seat) plan(seat);
  }

  std::optional<ChurnEvent> operator()() {
    if (due_.empty()) return {};
    const Seconds time = due_.first_time();
    const Seat seat = due_.pop();
    lives_[seat].is_up = !lives_[seat].is_up;
    plan(seat);
    return ChurnEvent{time, seat, lives_[seat].is_up};
  }

 private:
  void plan(Seat seat) {
    if (const auto change = lives_[seat].next_change(lives_[seat].is_up)) due_.add(change->time, change->rank, seat);
  }

  std::vector<Life> lives_;
  TimerQueue<Seconds, Seat> due_;
};

/// Deals a log's events out to their machines, from the first that comes after the start.
std::vector<Life> lives_in(const std::vector<ChurnEvent>& events, std::size_t seats, std::size_t initial) {
  std::vector<std::vector<Life::Change>> changes(seats);
  for (std::size_t rank = initial; rank < events.size(); ++rank)
    changes[events[rank].seat].push_back({events[rank].time, rank});
  std::vector<Life> lives;
  for (std::vector<Life::Change>& own : changes)
    lives.push_back({[own = std::move(own), next = std::size_t{0}](bool /*is_up*/) mutable {
                       return next < own.size() ? std::optional(own[next++]) : std::nullopt;
                     },
                     lives.size() < initial});
  return lives;
}

}  // namespace

ChurnLaw ChurnLaw::of(const Parameters& parameters) {
  if (parameters.churn == ChurnKind::random_walk) return random_walk(parameters);
  if (parameters.churn == ChurnKind::birth_death) return independent(parameters, 0, {{infinity, 1, 1}});
  return independent(parameters, std::min<std::size_t>(5, parameters.machines - 1), {day, night});
}

Churn Churn::generated(ChurnLaw law, Seconds span, const Random& random) {
  Churn churn;
  churn.seats_ = law.machines();
  churn.initial_ = law.initial;
  churn.span_ = span;
  churn.next_ = Generator(std::move(law), span, random);
  return churn;
}

Churn Churn::of_lives(const ChurnLaw& law, Seconds span, Random random) {
  std::vector<Life> lives;
  const std::uint64_t seed = random.below(~std::uint64_t{0});
  for (Seat seat = 0; seat < law.machines(); ++seat)
    lives.push_back({Stays(law, seat, span, Random(seed, seat)), seat < law.initial});
  Churn churn = generated(law, span, random);
  churn.next_ = MergedLives(lives);
  churn.lives_ = [lives] { return lives; };
  return churn;
}

Churn Churn::replayed(const Parameters& parameters) {
  const AvailabilityLog log = read_availability(parameters.trace, parameters.trace_unit);
  // Until seats are given out, an event holds the number of its session.
  auto events = std::make_shared<std::vector<ChurnEvent>>();
  for (Seat session = 0; session < log.sessions.size(); ++session)
    for (const auto& [time, joins] : {std::pair{log.sessions[session].start, true}, {log.sessions[session].end, false}})
      if (time < log.span) events->push_back({time, session, joins});
  std::ranges::sort(*events, {},
                    [](const ChurnEvent& event) { return std::tuple(event.time, !event.joins, event.seat); });

  Churn churn;
  std::vector<Seat> seat_of(log.sessions.size());
  std::vector<Seat> free;
  for (ChurnEvent& event : *events) {
    Seat& seat = seat_of[event.seat];
    if (event.joins) {
      if (free.empty()) free.push_back(static_cast<Seat>(churn.seats_++));
      seat = free.back();
      free.pop_back();
    } else {
      free.push_back(seat);
    }
    event.seat = seat;
    churn.initial_ += event.joins && event.time == 0 ? 1 : 0;
  }
  if (churn.seats_ > most_machines)
    refuse("{}: has {} machines at once, and the limit is {}", parameters.trace, churn.seats_, most_machines);
  churn.span_ = log.span;
  churn.next_ = [events, next = churn.initial_]() mutable {
    return next < events->size() ? std::optional((*events)[next++]) : std::nullopt;
  };
  churn.lives_ = [events, seats = churn.seats_, initial = churn.initial_] { return lives_in(*events, seats, initial); };
  return churn;
}

}  // namespace weft::dynamic_table
