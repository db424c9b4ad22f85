#include "sim/optical/units.hpp"

#include <utility>

namespace weft::optical_switch {

Units::Units(const std::vector<Ticks>& durations, std::size_t cpus, Packets& packets,
             std::function<void(Slot, Ticks)> start)
    : cpus_(cpus), packets_(&packets), start_(std::move(start)), queues_(durations.size() * cpus) {
  for (const Ticks duration : durations) units_.push_back({duration});
}

void Units::add(Slot packet, std::size_t unit, std::size_t cpu) {
  const Ticks now = (*packets_)[packet].birth;
  run_until(now);
  Poller& poller = units_[unit];
  if (poller.free_at <= now) return send(poller, cpu, packet, now);
  Queue& queue = queues_[unit * cpus_ + cpu];
  (queue.first == no_slot ? queue.first : (*packets_)[queue.last].behind) = packet;
  queue.last = packet;
  if (poller.waiting++ == 0) backlogged_.emplace(poller.free_at, unit);
}

void Units::run_until(Ticks time) {
  while (next_event() <= time) {
    const auto [now, unit] = backlogged_.top();
    backlogged_.pop();
    Poller& poller = units_[unit];
    std::size_t cpu = poller.last_cpu;
    do cpu = cpu + 1 == cpus_ ? 0 : cpu + 1;
    while (queues_[unit * cpus_ + cpu].first == no_slot);
    Slot& first = queues_[unit * cpus_ + cpu].first;
    send(poller, cpu, std::exchange(first, (*packets_)[first].behind), now);
    if (--poller.waiting > 0) backlogged_.emplace(poller.free_at, unit);
  }
}

void Units::send(Poller& unit, std::size_t cpu, Slot packet, Ticks now) {
  unit.free_at = now + unit.duration;
  unit.last_cpu = static_cast<std::uint32_t>(cpu);
  start_(packet, now);
}

}  // namespace weft::optical_switch
