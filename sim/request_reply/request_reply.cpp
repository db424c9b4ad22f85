#include "platforms/systems/network.hpp"
#include "sim/messages/mixed_switching.hpp"
#include "sim/request_reply/round_trip_meter.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

constexpr double most_open_requests = 2e6;

/// From one request to the next in its place, on an idle fabric.
Seconds longest_cycle(const RequestKeys& keys, const Timing& timing) {
  return keys.think_time + keys.service_time + 2 * timing.slowest_trip / timing.scale.per_second();
}

/// A closed loop cannot be overloaded, so only its time scale counts.
Census census_of_closed_loop(const RequestKeys& keys, const Timing& timing, std::size_t clients) {
  constexpr double rounds_to_settle = 3;
  const Seconds cycle = longest_cycle(keys, timing);
  const auto population = static_cast<double>(clients * keys.outstanding.value());
  return {.offered = {.senders = clients,
                      .births = rounds_to_settle * population / cycle,
                      .filling = {"the time from one request to the next", cycle}},
          .knows_only_hosts = true};
}

/// `rate` is that of a host of the usual weight.
Station busiest_server(const RequestKeys& keys, const Traffic& requests, const Fabric& fabric, PerSecond rate) {
  const auto totals = requests.demand().totals(requests.senders());
  const auto busiest = std::ranges::max_element(totals, {}, &Demand::Totals::received);
  const Seconds holding = keys.service_time / static_cast<double>(keys.service_slots.value());
  return {"the service at " + fabric.nodes[static_cast<std::size_t>(busiest - totals.begin())],
          rate * busiest->received * holding, holding};
}

void add_server(OfferedLoad& offered, const Station& server) {
  if (server.load <= offered.load.value) return;
  offered.busiest = server.name;
  offered.load = Interval::around(server.load, 0);
  offered.slowest = server;
}

void name_if_bottleneck(Estimates& result, const Station& server) {
  for (Detail& row : result.details)
    if (row.table == tables::bottleneck && row.value < server.load)
      row = {tables::bottleneck, server.name, "utilisation", Unit::ratio, std::min(1.0, server.load)};
}

Estimates run_requests(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings,
                       Engine& engine) {
  const auto keys = parameters.read<RequestKeys>();
  const Fabric ready = with_virtual_channels(parameters, fabric);
  const Traffic pattern = traffic(parameters, fabric.hosts());
  const Seconds per_request = keys.outstanding ? keys.think_time + keys.service_time : 1 / parameters.rate;
  const double longest = 2 * static_cast<double>(settings.samples.value_or(settings.max_samples));
  const auto [timing, rule] = switching_for(keys.mix(), parameters, ready, longest * per_request, settings.seed);
  Scheduler scheduler(timing, rule);
  Requests requests(keys, {pattern, parameters.rate, timing.mean_size, settings.seed, timing.scale.cycle()},
                    pattern.senders(), longest_cycle(keys, timing), settings.seed);
  const std::size_t clients = requests.clients().size();

  Census census;
  if (keys.outstanding) {
    if (const auto open = static_cast<double>(clients * *keys.outstanding); open > most_open_requests)
      refuse("outstanding: gives {:.0f} open requests, and the limit is {:.0f}", open, most_open_requests);
    census = census_of_closed_loop(keys, timing, clients);
  } else {
    const Traffic both = keys.with_replies(pattern, parameters.for_messages_up_to(keys.mix().largest()));
    census = take_census(ready, timing, scheduler.switching(), both, parameters.rate, settings);
    census.offered.senders = clients;
    census.offered.births /= 2;
    census.offered.filling.length = 2 * census.offered.filling.length + keys.service_time;
    if (keys.service_slots) add_server(census.offered, busiest_server(keys, pattern, fabric, parameters.rate));
  }
  RoundTripMeter meter(timing, scheduler, keys, std::move(census), settings);
  requests.on_made = [&](Requests::Request& request) { meter.made(request); };
  requests.on_completed = [&](const Requests::Request& request) { meter.completed(request); };
  scheduler.run({&requests}, meter, engine);
  Estimates result = meter.estimates(parameters.lists_channels);
  if (const auto throughput = result.metrics["throughput"].interval;
      keys.service_slots && (throughput || !keys.outstanding)) {
    const PerSecond rate =
        keys.outstanding ? throughput->value * static_cast<double>(clients) / pattern.total() : parameters.rate;
    name_if_bottleneck(result, busiest_server(keys, pattern, fabric, rate));
  }
  const bool has_chance = keys.think_time > 0 || keys.write_share > 0 || pattern.streams.size() != clients ||
                          std::ranges::max(pattern.speeds) > 0;
  if (std::string& note = result.metrics["round_trip"].note; note.empty() && !has_chance && keys.outstanding > 1U)
    note = "with one destination each and no think_time, the hosts fall into a rhythm that can depend on the seed";
  return result;
}

std::vector<Metric> round_trip_metrics() {
  return {{"round_trip", Unit::seconds, "Mean time from a request to the end of its reply, with the service", true},
          gain({"throughput", Unit::per_second, "Requests completed, per host that makes any", true}),
          {"round_trip_p99", Unit::seconds, "99th percentile of the round trip"},
          {"latency", Unit::seconds, "Mean time of a request or a reply"},
          {"max_utilisation", Unit::ratio, "Share of the time for which the busiest channel is held"}};
}

Description of_requests(const Parameters& parameters) {
  const bool is_closed = parameters.read<RequestKeys>().outstanding.has_value();
  return {.assumptions = {"A host always takes in what arrives. Under router it sends its replies first."},
          .metrics = round_trip_metrics(),
          .load = is_closed ? "outstanding" : "rate",
          .limit = {is_closed ? Limit::Kind::none : Limit::Kind::saturation}};
}

KeyErrors request_errors(const Parameters& parameters) {
  if (parameters.load)
    return {{"load", "is for `workload: traffic`; here `outstanding` sets the load, or `rate` if that is unlimited"}};
  if (!parameters.message_sizes.empty())
    return {{"message_sizes", "is for `workload: traffic`; here `request_size` and `reply_size` give the sizes"}};
  if (parameters.lists_messages) return {{"list_messages", "does not list requests and replies"}};
  return parameters.size_errors(parameters.read<RequestKeys>().mix().largest());
}

void add_idle_request_keys(const Parameters& parameters, IdleKeys& idle) {
  const auto keys = parameters.read<RequestKeys>();
  idle.unless(false, "workload is traffic; here `request_size` and `reply_size` give the sizes", {"message_size"});
  idle.unless(false, "the workload has collectives", {"server.reduces", "server.reduce_efficiency"});
  idle.unless(!keys.outstanding, "outstanding is unlimited", {"rate", "traffic.arrivals"});
  idle.unless(keys.outstanding.has_value(), "outstanding has a limit", {"think_time"});
  idle.unless(keys.write_share > 0, "write_share is above 0", {"write_request_size", "write_reply_size"});
  idle.unless(keys.service_time > 0, "service_time is above 0", {"service_slots"});
  idle.unless(parameters.has_virtual_channels(), "switching is router or cut-through", {"virtual_networks"});
}

const Registration<WorkloadKind> request_reply_kind({
    .name = request_reply_name,
    .own_keys = declarations_of<RequestKeys>(),
    .shared_keys = {"rate"},
    .metrics = round_trip_metrics(),
    .errors = request_errors,
    .add_idle_keys = add_idle_request_keys,
    .description = of_requests,
    .simulate = run_requests,
});

}  // namespace
}  // namespace weft::network
