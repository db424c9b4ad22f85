#include "sim/message_run.hpp"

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
  column_count
};

bool goes_inside_and_outside(const Traffic& traffic) {
  const bool spreads = std::ranges::max(traffic.speeds) > 0;
  bool inside = spreads && traffic.inside_share > 0;
  bool outside = spreads && traffic.inside_share < 1;
  for (const Stream& stream : traffic.streams)
    (stream.from / traffic.cluster_size == stream.to / traffic.cluster_size ? inside : outside) = true;
  return inside && outside;
}

Estimates deadlocked(const Fabric& fabric, const Route& cycle, std::uint64_t born) {
  Estimates result{.details = {{tables::bottleneck, fabric.label(cycle.front()), "utilisation", Unit::ratio, 1}}};
  for (const Metric& metric : message_metrics())
    result.metrics[metric.name] = {
        Status::deadlocked,
        born,
        {},
        metric.headline ? "worms wait for each other on " + fabric.cycle_in_words(cycle) : ""};
  return result;
}

}  // namespace

MessageRun::MessageRun(const Fabric& fabric, const Timing& timing, Switching& switching, const Traffic& traffic,
                       PerSecond rate, const RunSettings& settings)
    : fabric_(&fabric),
      switching_(&switching),
      timing_(&timing),
      scale_(timing.scale),
      cluster_size_(traffic.cluster_size),
      has_both_kinds_(goes_inside_and_outside(traffic)),
      sources_(traffic, rate, settings.seed),
      clock_(timing.scale),
      census_(take_census(fabric, timing, switching, traffic, rate, settings)),
      meter_(fabric, switching, timing.scale),
      loop_(settings, {.columns = column_count, .headlines = {{latency}}, .ranked = latency}, census_.offered,
            [this] { return meter_.slowest(moment()); }) {}

std::optional<Seconds> MessageRun::advance() {
  if (done()) return {};
  for (std::size_t i = 0; i < arrivals_per_step && !done(); ++i) send_next();
  if (loop_.done()) deadlock_ = switching_->deadlock();
  return loop_.now();
}

void MessageRun::send_next() {
  const Birth birth = sources_.next();
  const Ticks now = clock_.advance(birth.gap, static_cast<double>(loop_.in_system() + 1) * timing_->slowest_trip);
  switching_->run_until(now);
  const MessageId id = loop_.begin(birth.gap);
  route_.clear();
  fabric_->routing->extend(route_, birth.from, birth.to);

  const auto sample = loop_.sample(id);
  sample[birth.from / cluster_size_ == birth.to / cluster_size_ ? is_internal : is_external] = 1;
  sample[busiest_held] = meter_.follow_busiest(now);
  if (id == next_review_) {
    meter_.review(moment());
    deadlock_ = switching_->deadlock();
    next_review_ += id / 8 + 1000;
  }
  if (warming_up_ && !loop_.measurement().warming_up()) {
    meter_.restart({now, loop_.now() - birth.gap});
    warming_up_ = false;
  }

  if (timing_->defers_flight) sample[transfer] = scale_.seconds(timing_->take_out_flight(route_));
  switching_->send(id, now, route_);
  for (const Delivery& delivery : switching_->deliveries) record(delivery);
  switching_->deliveries.clear();
}

void MessageRun::record(const Delivery& delivery) {
  const auto sample = loop_.sample(delivery.id);
  const Ticks total = delivery.time - delivery.birth;
  const Waits& waits = delivery.waits;
  const Seconds flight = sample[transfer];
  sample[latency] = flight + scale_.seconds(total);
  sample[source_wait] = scale_.seconds(waits.source);
  sample[blocking] = scale_.seconds(waits.blocking);
  sample[store_wait] = scale_.seconds(waits.store);
  sample[transfer] += scale_.seconds(total - waits.source - waits.blocking - waits.store);
  sample[internal_latency] = sample[is_internal] * sample[latency];
  sample[external_latency] = sample[is_external] * sample[latency];
  // A deferred flight holds nothing back, so the run need not wait for it.
  loop_.end(delivery.id, scale_.seconds(delivery.time - clock_.now()));
}

Estimates MessageRun::estimates(const std::string& store) const {
  if (!deadlock_.empty()) return deadlocked(*fabric_, deadlock_, loop_.born());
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
       {"internal_share", loop_.estimate({.of = is_internal, .event = inside_event, .is_share = true})},
       {store + "_wait", loop_.estimate({.of = store_wait, .per = is_external, .event = holding})}});
  loop_.add_terms(result, {{"source wait", source_wait}, {"blocking", blocking}});
  if (!store.empty()) loop_.add_terms(result, {{store + " wait", store_wait}});
  loop_.add_terms(result, {{"transfer", transfer}});
  std::ranges::copy(meter_.details(moment(), census_), std::back_inserter(result.details));
  return result;
}

}  // namespace weft
