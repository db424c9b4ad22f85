#include "sim/coherence/interconnect.hpp"

#include <cmath>

#include "sim/messages/mixed_switching.hpp"

namespace weft::shared_memory {
namespace {

TimedRule rule_for_protocol(const Parameters& parameters, const Fabric& fabric, std::uint64_t seed) {
  const MessageMix mix{{{parameters.control_size, 1, static_cast<VirtualNetwork>(MessageClass::request)},
                        {parameters.line_message(), 1, static_cast<VirtualNetwork>(MessageClass::response)}}};
  return switching_for(mix, parameters.fabric.network.value(), fabric, 0, seed);
}

}  // namespace

Interconnect::Interconnect(const Parameters& parameters, const Fabric& fabric, Agenda& agenda, std::uint64_t seed)
    : agenda_(&agenda),
      rule_(rule_for_protocol(parameters, fabric, seed)),
      scheduler_(rule_.timing, rule_.rule),
      channels_(rule_.timing, scheduler_.switching()) {
  agenda.run_over([this](std::optional<Instant> until) { return next_arrival(until); });
}

void Interconnect::send(NodeId from, NodeId to, MessageClass kind, Bytes size, std::function<void()> arrival) {
  if (from == to) return agenda_->after(0, std::move(arrival));
  if (arrivals_.empty()) skip_idle_time();
  const double since = std::round(ticks_since_origin(agenda_->now()));
  if (since >= static_cast<double>(end_of_time - origin_tick_))
    refuse("the run outlasts the fabric's clock: lower run.max_samples, or raise share");
  const Message message{.from = from, .to = to, .size = size, .virtual_network = static_cast<VirtualNetwork>(kind)};
  const MessageId id =
      scheduler_.send_at(message, std::max(scheduler_.tick(), origin_tick_ + static_cast<Ticks>(since)));
  arrivals_.emplace(id, std::move(arrival));
  if (id < next_review_) return;
  totals_.busiest_held += channels_.follow_busiest(scheduler_.tick());
  channels_.review(moment());
  next_review_ += id / 8 + 100;
}

// Ticks leave out the time for which the fabric stands empty, so that they stay fine however long the private work is.
void Interconnect::skip_idle_time() {
  const Timing& timing = rule_.timing;
  const Ticks at_rest = scheduler_.tick() + 2 * static_cast<Ticks>(timing.slowest_trip);
  const double since = ticks_since_origin(agenda_->now());
  // A transport's timers outlast its messages.
  if (since <= static_cast<double>(at_rest - origin_tick_) || timing.has_transport) return;
  origin_ = agenda_->now() + -(since - std::floor(since)) / timing.scale.per_second();
  origin_tick_ = at_rest;
}

std::optional<Interconnect::Due> Interconnect::next_arrival(std::optional<Instant> until) {
  if (arrivals_.empty()) return {};
  const auto longest = static_cast<double>(end_of_time - origin_tick_) / 2;
  const double since = until ? std::min(ticks_since_origin(*until), longest) : longest;
  const auto delivery = scheduler_.next_delivery(origin_tick_ + static_cast<Ticks>(since));
  if (!delivery) return {};
  const TickScale& scale = rule_.timing.scale;
  ++totals_.messages;
  totals_.latency += scale.seconds(delivery->arrival() - delivery->birth);
  return Due{origin_ + scale.seconds(delivery->arrival() - origin_tick_),
             std::move(arrivals_.extract(delivery->message.id).mapped())};
}

Interconnect::Totals Interconnect::collect() {
  if (totals_.messages > 0) totals_.busiest_held += channels_.follow_busiest(scheduler_.tick());
  return std::exchange(totals_, {});
}

std::vector<Detail> Interconnect::details() const {
  return channels_.details(moment(), {.offered = {}, .knows_only_hosts = true}, false);
}

}  // namespace weft::shared_memory
