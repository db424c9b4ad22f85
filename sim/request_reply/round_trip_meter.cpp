#include "sim/request_reply/round_trip_meter.hpp"

namespace weft {
namespace {

enum Columns : Column { round_trip, in_fabric, service_wait, service, requests, busiest_held, column_count };

Measurement::Plan plan_for(const RequestKeys& keys) {
  // A closed loop has no long spells of overload to wait for.
  Measurement::Plan plan{.columns = column_count,
                         .headlines = {{round_trip}},
                         .ranked = {round_trip},
                         .has_many_senders = keys.outstanding.has_value()};
  // The time between requests is the first column after these.
  if (keys.outstanding) plan.headlines.push_back({requests, column_count});
  return plan;
}

}  // namespace

RoundTripMeter::RoundTripMeter(const Timing& timing, const Scheduler& scheduler, const RequestKeys& keys, Census census,
                               const RunSettings& settings)
    : fabric_(timing.fabric),
      scheduler_(&scheduler),
      keys_(keys),
      census_(std::move(census)),
      channels_(timing, scheduler.switching()),
      loop_(
          settings, plan_for(keys), census_.offered,
          keys.outstanding ? Stability::SlowestStation() : [this] { return channels_.slowest(moment()); }) {}

void RoundTripMeter::made(Requests::Request& request) {
  ++open_;
  request.number = loop_.begin(request.made - std::exchange(last_made_, request.made));
  loop_.sample(request.number)[busiest_held] = channels_.follow_busiest(scheduler_->tick());
  if (request.number == next_review_) {
    channels_.review(moment());
    is_deadlocked_ = !scheduler_->switching().deadlock().empty();
    next_review_ += request.number / 8 + 1000;
  }
  if (warming_up_ && !loop_.measurement().warming_up()) {
    channels_.restart(moment());
    warming_up_ = false;
  }
}

void RoundTripMeter::completed(const Requests::Request& request) {
  --open_;
  const auto sample = loop_.sample(request.number);
  sample[round_trip] = scheduler_->now() - request.made;
  sample[service_wait] = request.service_wait;
  sample[service] = keys_.service_time;
  sample[in_fabric] = sample[round_trip] - request.service_wait - keys_.service_time;
  sample[requests] = 1;
  loop_.end(request.number, scheduler_->now() - last_made_);
}

Estimates RoundTripMeter::estimates(bool lists_channels) const {
  if (const Switching& switching = scheduler_->switching(); !switching.deadlock().empty()) {
    const Estimate stuck{Status::deadlocked, loop_.born(), {}, switching.deadlock_in_words(*fabric_)};
    return {{{"round_trip", stuck}, {"throughput", stuck}}};
  }
  Estimates result = keys_.outstanding ? Estimates{{{"throughput", loop_.rate(requests)}}} : loop_.flow(open_);
  result.metrics.erase("offered_rate");
  result.metrics.insert(
      {{"round_trip", loop_.estimate({round_trip})},
       {"round_trip_p99", loop_.percentile(0.99)},
       {"latency", scaled(loop_.estimate({in_fabric}), 0.5)},
       {"max_utilisation", loop_.estimate({.of = busiest_held, .per = loop_.gap(), .is_share = true})}});
  loop_.add_terms(result, {{"request and reply", in_fabric}, {"service wait", service_wait}, {"service", service}});
  std::ranges::copy(channels_.details(moment(), census_, loop_.is_saturated()), std::back_inserter(result.details));
  if (lists_channels) std::ranges::copy(channels_.utilisations(moment()), std::back_inserter(result.details));
  return result;
}

}  // namespace weft
