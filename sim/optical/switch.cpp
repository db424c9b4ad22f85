#include "sim/optical/switch.hpp"

#include <algorithm>
#include <utility>

namespace weft::optical_switch {

void Switch::run_before(Ticks horizon) {
  Needs needs;
  while (next_event() < horizon) {
    const Event event = events_.top();
    events_.pop();
    needs.clear();
    if (!rules_.needs(event.packet, event.id, needs)) continue;
    if (event.kind == Event::arrival)
      arrive(event, needs);
    else
      revisit(event, needs);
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

void Switch::arrive(const Event& event, const Needs& needs) {
  if (free_at(needs) <= event.time) return pass(event, needs, event.time);
  Circle& circle = circles_[needs];
  circle.by_phase[{event.time % rules_.loop_delay, event.id}] = {event.packet, event.time};
  ++circling_;
  plan_next_try(circle, free_at(needs));
  if (rules_.max_loops)
    events_.push({event.time + static_cast<Ticks>(*rules_.max_loops) * rules_.loop_delay, event.id, event.packet,
                  Event::last_chance_gone});
}

void Switch::revisit(const Event& event, const Needs& needs) {
  const auto found = circles_.find(needs);
  if (found == circles_.end()) return;
  Circle& circle = found->second;
  const auto rider = circle.by_phase.find({event.time % rules_.loop_delay, event.id});
  if (rider == circle.by_phase.end() ||
      (event.kind == Event::retry && circle.next_try != std::pair{event.time, event.id}))
    return;
  if (event.kind != Event::retry || free_at(needs) <= event.time) {
    const Ticks arrival = rider->second.arrival;
    circle.by_phase.erase(rider);
    --circling_;
    if (event.kind == Event::retry)
      pass(event, needs, arrival);
    else
      rules_.ended({event.packet, arrival, event.time, true});
  }
  if (circle.by_phase.empty())
    circles_.erase(found);
  else
    plan_next_try(circle, std::max(event.time, free_at(needs)));
}

void Switch::plan_next_try(Circle& circle, Ticks from) {
  const Ticks phase = from % rules_.loop_delay;
  auto next = circle.by_phase.lower_bound({phase, 0});
  const bool wraps = next == circle.by_phase.end();
  if (wraps) next = circle.by_phase.begin();
  const std::pair planned{from - phase + next->first.first + (wraps ? rules_.loop_delay : 0), next->first.second};
  if (std::exchange(circle.next_try, planned) != planned)
    events_.push({planned.first, planned.second, next->second.packet, Event::retry});
}

}  // namespace weft::optical_switch
