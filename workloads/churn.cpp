#include "workloads/churn.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/errors.hpp"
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
  return churn;
}

}  // namespace weft::dynamic_table
