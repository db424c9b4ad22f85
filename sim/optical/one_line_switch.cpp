// A circling packet tries at one phase of the loop, so the next to get through can be looked up.

#include <algorithm>
#include <deque>
#include <map>
#include <queue>
#include <tuple>
#include <utility>

#include "sim/optical/switch.hpp"

namespace weft::optical_switch {
namespace {

class OneLineSwitch final : public Switch {
 public:
  using Switch::Switch;

  void expect(Ticks arrival, MessageId id, Slot packet) override {
    events_.push({arrival, id, packet, Event::arrival});
  }
  [[nodiscard]] Ticks next_event() const override { return events_.empty() ? end_of_time : events_.top().time; }
  [[nodiscard]] std::size_t circling() const override { return circling_; }
  void control(const Turn& await_turn) override;

 private:
  struct Circle;

  struct Event {
    enum Kind : std::uint8_t { arrival, retry, last_chance_gone };

    Ticks time;
    MessageId id;
    Slot packet;
    Kind kind;
    Circle* circle = nullptr;  ///< Of a packet that is, or was, in the delay line.

    bool operator>(const Event& other) const {
      return std::tie(time, id, kind) > std::tie(other.time, other.id, other.kind);
    }
  };

  /// The circling packets that have the same needs.
  struct Circle {
    struct Rider {
      Slot packet;
      Ticks arrival;
    };

    Needs needs;
    std::map<std::pair<Ticks, MessageId>, Rider> by_phase;
    std::pair<Ticks, MessageId> next_try{-1, 0};
  };

  void pass(const Event& event, const Needs& needs, Ticks arrival);
  void arrive(const Event& event);
  void retry(const Event& event);
  /// Takes the packet out of its circle, if it is still there.
  void leave(const Event& event);
  Circle& circle_for(const Needs& needs);
  void plan_next_try(Circle& circle, Ticks from);

  Ticks loop_ = rules().delay_lines.front();
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::map<Needs, Circle*> circles_;
  std::deque<Circle> pool_;  ///< An empty circle is used again, never freed, as old events point to it.
  std::vector<Circle*> unused_;
  std::size_t circling_ = 0;
};

void OneLineSwitch::control(const Turn& await_turn) {
  while (const std::optional<Ticks> horizon = await_turn()) {
    while (next_event() < *horizon) {
      const Event event = events_.top();
      events_.pop();
      switch (event.kind) {
        case Event::arrival: arrive(event); break;
        case Event::retry: retry(event); break;
        case Event::last_chance_gone: leave(event); break;
      }
    }
  }
}

void OneLineSwitch::pass(const Event& event, const Needs& needs, Ticks arrival) {
  take(needs, event.time);
  const Ticks loops = event.time == arrival ? 0 : (event.time - arrival) / loop_;
  rules().ended({event.packet, arrival, event.time, static_cast<std::uint64_t>(loops), false});
}

OneLineSwitch::Circle& OneLineSwitch::circle_for(const Needs& needs) {
  Circle*& circle = circles_[needs];
  if (circle == nullptr) {
    if (unused_.empty()) unused_.push_back(&pool_.emplace_back());
    circle = unused_.back();
    unused_.pop_back();
    circle->needs = needs;
  }
  return *circle;
}

void OneLineSwitch::arrive(const Event& event) {
  Needs needs;
  rules().needs(event.packet, needs);
  if (free_at(needs) <= event.time) return pass(event, needs, event.time);
  Circle& circle = circle_for(needs);
  circle.by_phase[{event.time % loop_, event.id}] = {event.packet, event.time};
  ++circling_;
  plan_next_try(circle, free_at(needs));
  if (rules().max_loops)
    events_.push({event.time + static_cast<Ticks>(*rules().max_loops) * loop_, event.id, event.packet,
                  Event::last_chance_gone, &circle});
}

void OneLineSwitch::retry(const Event& event) {
  Circle& circle = *event.circle;
  if (circle.next_try != std::pair{event.time, event.id}) return;
  if (const Ticks free = free_at(circle.needs); free > event.time)
    plan_next_try(circle, free);
  else
    leave(event);
}

void OneLineSwitch::leave(const Event& event) {
  Circle& circle = *event.circle;
  const auto rider = circle.by_phase.extract({event.time % loop_, event.id});
  if (!rider) return;
  --circling_;
  if (event.kind == Event::retry)
    pass(event, circle.needs, rider.mapped().arrival);
  else
    rules().ended({event.packet, rider.mapped().arrival, event.time, rules().max_loops.value(), true});
  if (!circle.by_phase.empty()) return plan_next_try(circle, std::max(event.time, free_at(circle.needs)));
  circles_.erase(circle.needs);
  circle.next_try = {-1, 0};
  unused_.push_back(&circle);
}

void OneLineSwitch::plan_next_try(Circle& circle, Ticks from) {
  const Ticks phase = from % loop_;
  auto next = circle.by_phase.lower_bound({phase, 0});
  const bool wraps = next == circle.by_phase.end();
  if (wraps) next = circle.by_phase.begin();
  const std::pair planned{from - phase + next->first.first + (wraps ? loop_ : 0), next->first.second};
  if (std::exchange(circle.next_try, planned) != planned)
    events_.push({planned.first, planned.second, next->second.packet, Event::retry, &circle});
}

}  // namespace

std::unique_ptr<Switch> one_line_switch(std::vector<Port> ports, Switch::Rules rules) {
  return std::make_unique<OneLineSwitch>(std::move(ports), std::move(rules));
}

}  // namespace weft::optical_switch
