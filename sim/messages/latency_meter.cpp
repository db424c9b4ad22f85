#include "sim/messages/latency_meter.hpp"

#include "core/clusters.hpp"

namespace weft {
namespace {

enum Columns : Column {
  latency,
  source_wait,
  blocking,
  store_wait,
  transfer,
  is_internal,
  is_external,
  internal_latency,
  external_latency,
  busiest_held,
  slowdown,
  first_packet_event
};

bool goes_inside_and_outside(const Traffic& traffic) {
  const bool spreads = std::ranges::max(traffic.speeds) > 0;
  bool inside = spreads && std::ranges::max(traffic.inside_shares) > 0;
  bool outside = spreads && std::ranges::min(traffic.inside_shares) < 1;
  for (const Stream& stream : traffic.streams)
    (traffic.clusters.are_together(stream.from, stream.to) ? inside : outside) = true;
  return inside && outside;
}

Measurement::Plan plan_for(const Traffic& traffic, const Timing& timing) {
  const auto column_count = static_cast<Column>(first_packet_event + (timing.has_transport ? packet_event_kinds : 0));
  constexpr NodeId many_senders = 32;
  if (!traffic.sizes) return {.columns = column_count, .headlines = {{latency}}, .ranked = {latency}};
  return {.columns = column_count,
          .headlines = {{latency}, {slowdown}},
          .ranked = {latency, slowdown},
          .headline_tail = 1,
          .has_many_senders = traffic.senders() >= many_senders};
}

Estimates deadlocked(const Fabric& fabric, const Route& cycle, const std::string& why, std::uint64_t born) {
  Estimates result{.details = {{tables::bottleneck, fabric.label(cycle.front()), "utilisation", Unit::ratio, 1}}};
  for (const Metric& metric : message_metrics())
    result.metrics[metric.name] = {Status::deadlocked, born, {}, metric.headline ? why : ""};
  return result;
}

}  // namespace

LatencyMeter::LatencyMeter(const Timing& timing, Switching& switching, const Traffic& traffic, Census census,
                           const RunSettings& settings)
    : fabric_(timing.fabric),
      switching_(&switching),
      congestion_(switching.congestion()),
      scale_(timing.scale),
      clusters_(traffic.clusters),
      has_both_kinds_(goes_inside_and_outside(traffic)),
      census_(std::move(census)),
      channels_(timing, switching),
      loop_(settings, plan_for(traffic, timing), census_.offered, [this] { return channels_.slowest(moment()); }),
      confidence_(settings.confidence) {}

void LatencyMeter::measure_slowdown(LoneLatencies alone, const MessageSizes& sizes) {
  std::vector<Bytes> bounds;
  for (const MessageSizes::Point& end : sizes.class_ends()) bounds.push_back(end.size);
  slowdowns_.emplace(std::move(alone), bounds);
}

void LatencyMeter::born(const Message& message, Seconds gap, Ticks now) {
  now_ = now;
  const auto sample = loop_.sample(loop_.begin(gap));
  sample[clusters_.are_together(message.from, message.to) ? is_internal : is_external] = 1;
  sample[busiest_held] = channels_.follow_busiest(now);
  for (std::size_t kind = 0; congestion_ != nullptr && kind < packet_event_kinds; ++kind)
    sample[first_packet_event + kind] =
        congestion_->counts()[kind] - std::exchange(counted_[kind], congestion_->counts()[kind]);
  if (message.id == next_review_) {
    channels_.review(moment());
    is_deadlocked_ = !switching_->deadlock().empty();
    next_review_ += message.id / 8 + 1000;
  }
  if (warming_up_ && !loop_.measurement().warming_up()) {
    channels_.restart({now, loop_.now() - gap});
    if (congestion_ != nullptr) congestion_->restart(now);
    counted_ = {};
    warming_up_ = false;
    first_measured_ = message.id;
  }
}

void LatencyMeter::delivered(const Delivery& delivery) {
  const auto sample = loop_.sample(delivery.message.id);
  const Ticks total = delivery.time - delivery.birth;
  const Waits& waits = delivery.waits;
  const Seconds flight = scale_.seconds(delivery.flight);
  sample[latency] = flight + scale_.seconds(total);
  sample[source_wait] = scale_.seconds(waits.source);
  sample[blocking] = scale_.seconds(waits.blocking);
  sample[store_wait] = scale_.seconds(waits.store);
  sample[transfer] = flight + scale_.seconds(total - waits.source - waits.blocking - waits.store);
  sample[internal_latency] = sample[is_internal] * sample[latency];
  sample[external_latency] = sample[is_external] * sample[latency];
  if (slowdowns_ && loop_.has_means())
    sample[slowdown] = slowdowns_->measure(delivery, delivery.message.id >= first_measured_);
  // The flight holds nothing back, so the run need not wait for it.
  loop_.end(delivery.message.id, scale_.seconds(delivery.time - now_));
}

Estimates LatencyMeter::estimates(const StoreName& store, bool lists_channels) const {
  if (const Route cycle = switching_->deadlock(); !cycle.empty())
    return deadlocked(*fabric_, cycle, switching_->deadlock_in_words(*fabric_), loop_.born());
  Estimates result = loop_.flow(switching_->travelling());
  // A wait that was never seen, or a use of the busiest channel, would have lasted up to about this long.
  const Seconds holding = census_.offered.slowest.holding;
  const double inside_event = has_both_kinds_ ? 1 : 0;
  result.metrics.insert(
      {{"latency", loop_.estimate({latency})},
       {"latency_p50", loop_.percentile(0.5)},
       {"latency_p99", loop_.percentile(0.99)},
       {"source_wait", loop_.estimate({.of = source_wait, .event = holding})},
       {"max_utilisation",
        loop_.estimate({.of = busiest_held, .per = loop_.gap(), .event = holding, .is_share = true})},
       {"internal_latency", loop_.estimate({internal_latency, is_internal})},
       {"external_latency", loop_.estimate({external_latency, is_external})},
       {"internal_share", loop_.estimate({.of = is_internal, .event = inside_event, .is_share = true})}});
  if (store)
    result.metrics[*store + "_wait"] = loop_.estimate({.of = store_wait, .per = is_external, .event = holding});
  loop_.add_terms(result, {{"source wait", source_wait}, {"blocking", blocking}});
  if (store) loop_.add_terms(result, {{*store + " wait", store_wait}});
  loop_.add_terms(result, {{"transfer", transfer}});
  std::ranges::copy(channels_.details(moment(), census_, loop_.is_saturated()), std::back_inserter(result.details));
  if (lists_channels) std::ranges::copy(channels_.utilisations(moment()), std::back_inserter(result.details));
  if (congestion_ != nullptr) {
    for (Column column = first_packet_event; const Metric& metric : packet_event_metrics())
      result.metrics[metric.name] = loop_.estimate({.of = column++, .event = 1});
    std::ranges::copy(congestion_->queues(now_), std::back_inserter(result.details));
  }
  if (slowdowns_) {
    result.metrics.insert({{"slowdown", loop_.estimate({slowdown})}, {"slowdown_p99", loop_.percentile(0.99, 1)}});
    if (loop_.has_means()) std::ranges::copy(slowdowns_->details(confidence_), std::back_inserter(result.details));
  }
  return result;
}

}  // namespace weft
