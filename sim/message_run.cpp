#include "sim/message_run.hpp"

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

/// The senders, and the messages that the wires' delays can hold.
double crowd(const Fabric& fabric, const Timing& timing, const Traffic& traffic, PerSecond rate) {
  double wires = 0;
  Seconds longest_delay = 0;
  for (const Lane& lane : timing.lanes) wires += static_cast<double>(lane.delay) / static_cast<double>(lane.crossing);
  for (const Channel& channel : fabric.channels) longest_delay = std::max(longest_delay, channel.delay);
  const double by_rate = rate * traffic.total() * longest_delay * static_cast<double>(timing.most_hops);
  return traffic.senders() + std::min({wires, by_rate, 1e5});
}

}  // namespace

MessageRun::MessageRun(const Fabric& fabric, const Timing& timing, Switching& switching, const Traffic& traffic,
                       PerSecond rate, const RunSettings& settings)
    : fabric_(&fabric),
      switching_(&switching),
      scale_(timing.scale),
      slowest_trip_(timing.slowest_trip),
      cluster_size_(traffic.cluster_size),
      sources_(traffic, rate, settings.seed),
      clock_(timing.scale),
      loop_(settings, {.columns = column_count, .headlines = {{latency}}, .ranked = latency}, traffic.senders(),
            crowd(fabric, timing, traffic, rate)),
      meter_(fabric, switching, timing.scale) {}

std::optional<Seconds> MessageRun::advance() {
  if (loop_.done()) return {};
  for (std::size_t i = 0; i < arrivals_per_step && !loop_.done(); ++i) send_next();
  return loop_.now();
}

void MessageRun::send_next() {
  const Birth birth = sources_.next();
  const Ticks now = clock_.advance(birth.gap, static_cast<double>(loop_.in_system() + 1) * slowest_trip_);
  const MessageId id = loop_.begin(birth.gap);
  route_.clear();
  fabric_->routing->extend(route_, birth.from, birth.to);
  switching_->run_until(now);

  const auto sample = loop_.sample(id);
  sample[birth.from / cluster_size_ == birth.to / cluster_size_ ? is_internal : is_external] = 1;
  sample[busiest_held] = meter_.follow_busiest(now);
  if (id == next_choice_) {
    meter_.choose_busiest(now);
    next_choice_ += id / 8 + 1000;
  }
  if (warming_up_ && !loop_.measurement().warming_up()) {
    meter_.restart(now, loop_.now() - birth.gap);
    warming_up_ = false;
  }

  switching_->send(id, now, route_);
  for (const Delivery& delivery : switching_->deliveries) record(delivery);
  switching_->deliveries.clear();
}

void MessageRun::record(const Delivery& delivery) {
  const auto sample = loop_.sample(delivery.id);
  const Ticks total = delivery.time - delivery.birth;
  const Waits& waits = delivery.waits;
  sample[latency] = scale_.seconds(total);
  sample[source_wait] = scale_.seconds(waits.source);
  sample[blocking] = scale_.seconds(waits.blocking);
  sample[store_wait] = scale_.seconds(waits.store);
  sample[transfer] = scale_.seconds(total - waits.source - waits.blocking - waits.store);
  sample[internal_latency] = sample[is_internal] * sample[latency];
  sample[external_latency] = sample[is_external] * sample[latency];
  loop_.end(delivery.id, scale_.seconds(delivery.time - clock_.now()));
}

Estimates MessageRun::estimates(const std::string& store) const {
  Estimates result = loop_.flow(switching_->travelling());
  result.metrics.insert({{"latency", loop_.estimate({latency})},
                         {"latency_p50", loop_.percentile(0.5)},
                         {"latency_p99", loop_.percentile(0.99)},
                         {"source_wait", loop_.estimate({source_wait})},
                         {"max_utilisation", loop_.estimate({busiest_held, loop_.gap()})},
                         {"internal_latency", loop_.estimate({internal_latency, is_internal})},
                         {"external_latency", loop_.estimate({external_latency, is_external})},
                         {"internal_share", loop_.estimate({is_internal})},
                         {store + "_wait", loop_.estimate({store_wait, is_external})}});
  loop_.add_terms(
      result,
      {{"source wait", source_wait}, {"blocking", blocking}, {store + " wait", store_wait}, {"transfer", transfer}});
  std::ranges::copy(meter_.details(clock_.now(), loop_.now()), std::back_inserter(result.details));
  return result;
}

}  // namespace weft
