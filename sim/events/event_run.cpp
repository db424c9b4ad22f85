#include "sim/events/event_run.hpp"

#include "core/text.hpp"

namespace weft {
namespace {
constexpr std::size_t most_changes = 100'000;
}  // namespace

EventRun::EventRun(const Disturbances& disturbances, Scheduler& scheduler, const Timing& timing, Seconds origin,
                   Seconds lead)
    : disturbances_(&disturbances),
      scheduler_(&scheduler),
      timing_(&timing),
      origin_(origin),
      lead_(lead),
      random_(timing.seed, 3),
      shares_(disturbances.elements.size(), 1),
      state_{std::vector<Ratio>(timing.channels.size(), 1), timing.fabric->routing},
      throughput_(timing.scale.ticks(lead)) {
  for (std::size_t element = 0; element < shares_.size(); ++element)
    for (const ChannelId id : disturbances.elements[element].channels) elements_on_.emplace(id, element);
  scheduler.switching().follow(state_, throughput_);
  if (disturbances.settings().mtbf)
    draw_failure(origin);
  else
    expect(disturbances.listed.front().time, [this] { play_listed(0); });
}

bool EventRun::at(Seconds time, std::function<void()> action) {
  const double ticks = (lead_ + std::max(0.0, time - origin_)) * timing_->scale.per_second();
  if (ticks >= static_cast<double>(end_of_time) / 2) return false;
  scheduler_->at(std::max<Ticks>(scheduler_->tick(), std::llround(ticks)), std::move(action));
  return true;
}

void EventRun::expect(Seconds time, std::function<void()> action) {
  const bool is_set = at(time, [this, action = std::move(action)] {
    --state_.changes_to_come;
    action();
  });
  state_.changes_to_come += is_set ? 1 : 0;
}

void EventRun::play_listed(std::size_t first) {
  const std::vector<Disturbances::Event>& events = disturbances_->listed;
  const Seconds time = events[first].time;
  std::size_t next = first;
  for (; next < events.size() && events[next].time == time; ++next) set_share(events[next].element, events[next].share);
  announce(time);
  if (next < events.size()) expect(events[next].time, [this, next] { play_listed(next); });
}

// Every link draws failures at the same rate, and those of a link that is down change nothing.
void EventRun::draw_failure(Seconds after) {
  const EventSettings& settings = disturbances_->settings();
  const Seconds time = after + random_.exponential(settings.mtbf.value() / static_cast<double>(shares_.size()));
  at(time, [this, time, &settings] {
    if (const std::size_t element = random_.below(shares_.size()); shares_[element] > 0) {
      set_share(element, 0);
      announce(time);
      if (const Seconds back = time + random_.exponential(settings.repair.value_or(0)); settings.repair)
        expect(back, [this, element, back] {
          set_share(element, 1);
          announce(back);
        });
    }
    if (settings.repair || std::ranges::max(shares_) > 0) draw_failure(time);
  });
}

void EventRun::set_share(std::size_t element, Ratio share) {
  shares_[element] = share;
  for (const ChannelId id : disturbances_->elements[element].channels) {
    Ratio& least = state_.shares[id] = 1;
    for (auto [other, end] = elements_on_.equal_range(id); other != end; ++other)
      least = std::min(least, shares_[other->second]);
  }
}

void EventRun::announce(Seconds time) {
  if (++changes_ > most_changes)
    refuse("{}: the changes during one run pass the limit of {}", disturbances_->settings().key(), most_changes);
  scheduler_->switching().links_changed(scheduler_->tick());
  Route down;
  for (const auto& [id, element] : elements_on_)
    if (shares_[element] == 0) down.push_back(id);
  if (down == down_) return;
  down_ = down;
  const auto reroute = [this, down] {
    // The old routing lives on until the rule has left it.
    const auto old = std::exchange(state_.routing, disturbances_->routing_without(down));
    if (old != state_.routing) scheduler_->switching().links_changed(scheduler_->tick());
  };
  if (const Seconds wait = disturbances_->settings().reroute_time; wait > 0) return expect(time + wait, reroute);
  reroute();
}

std::string EventRun::outages() const {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> names;
  for (std::size_t element = 0; element < shares_.size(); ++element)
    if (shares_[element] == 0) names.push_back(disturbances_->elements[element].name);
  if (const std::size_t count = names.size(); count > most_named) {
    names.resize(most_named - 1);
    names.push_back(fmt::format("{} more", count - names.size()));
  }
  return listed(names, "and") + (names.size() == 1 ? " is down" : " are down");
}

std::vector<Detail> EventRun::series() const { return throughput_.series(scheduler_->tick(), timing_->scale, origin_); }

}  // namespace weft
