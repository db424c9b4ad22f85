#include "sim/optical/switch.hpp"

#include <algorithm>
#include <utility>

namespace weft::optical_switch {

void Switch::run_before(Ticks horizon) {
  while (next_event() < horizon) {
    const Event event = events_.top();
    events_.pop();
    switch (event.kind) {
      case Event::arrival: arrive(event); break;
      case Event::retry: retry(event); break;
      case Event::last_chance_gone: leave(event); break;
    }
  }
}

Ticks Switch::free_at(const Needs& needs) const {
  Ticks latest = 0;
  for (const std::uint16_t port : needs) latest = std::max(latest, ports_[port].free_at());
  return latest;
}

void Switch::pass(const Event& event, const Needs& needs, Ticks arrival) {
  for (const std::uint16_t port : needs) ports_[port].take(event.time);
  rules_.ended({event.packet, arrival, event.time, false});
}

Switch::Circle& Switch::circle_for(const Needs& needs) {
  Circle*& circle = circles_[needs];
  if (circle == nullptr) {
    if (unused_.empty()) unused_.push_back(&pool_.emplace_back());
    circle = unused_.back();
    unused_.pop_back();
    circle->needs = needs;
  }
  return *circle;
}

void Switch::arrive(const Event& event) {
  Needs needs;
  rules_.needs(event.packet, needs);
  if (free_at(needs) <= event.time) return pass(event, needs, event.time);
  Circle& circle = circle_for(needs);
  circle.by_phase[{event.time % rules_.loop_delay, event.id}] = {event.packet, event.time};
  ++circling_;
  plan_next_try(circle, free_at(needs));
  if (rules_.max_loops)
    events_.push({event.time + static_cast<Ticks>(*rules_.max_loops) * rules_.loop_delay, event.id, event.packet,
                  Event::last_chance_gone, &circle});
}

void Switch::retry(const Event& event) {
  Circle& circle = *event.circle;
  if (circle.next_try != std::pair{event.time, event.id}) return;
  if (const Ticks free = free_at(circle.needs); free > event.time)
    plan_next_try(circle, free);
  else
    leave(event);
}

void Switch::leave(const Event& event) {
  Circle& circle = *event.circle;
  const auto rider = circle.by_phase.extract({event.time % rules_.loop_delay, event.id});
  if (!rider) return;
  --circling_;
  if (event.kind == Event::retry)
    pass(event, circle.needs, rider.mapped().arrival);
  else
    rules_.ended({event.packet, rider.mapped().arrival, event.time, true});
  if (!circle.by_phase.empty()) return plan_next_try(circle, std::max(event.time, free_at(circle.needs)));
  circles_.erase(circle.needs);
  circle.next_try = {-1, 0};
  unused_.push_back(&circle);
}

void Switch::plan_next_try(Circle& circle, Ticks from) {
  const Ticks phase = from % rules_.loop_delay;
  auto next = circle.by_phase.lower_bound({phase, 0});
  const bool wraps = next == circle.by_phase.end();
  if (wraps) next = circle.by_phase.begin();
  const std::pair planned{from - phase + next->first.first + (wraps ? rules_.loop_delay : 0), next->first.second};
  if (std::exchange(circle.next_try, planned) != planned)
    events_.push({planned.first, planned.second, next->second.packet, Event::retry, &circle});
}

}  // namespace weft::optical_switch
