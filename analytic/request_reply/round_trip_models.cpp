// docs/theory/closed-loops.md has the derivation.

#include <cmath>
#include <numeric>

#include "analytic/messages/mixed_messages.hpp"
#include "analytic/request_reply/client_routes.hpp"
#include "analytic/rules/rule_models.hpp"
#include "platforms/systems/network.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

/// Nearer to its limit, an open model's waits say little of a closed loop's.
constexpr Ratio highest_matched_share = 0.9;
constexpr int matching_rounds = 4;
constexpr Ratio note_from_share = 0.8;

/// What both models start from.
struct Loop {
  Loop(TrafficModel of_traffic, const Parameters& given, const Fabric& bare)
      : keys(given.read<RequestKeys>()),
        parameters(given.for_messages_up_to(keys.mix().largest())),
        fabric(with_virtual_channels(parameters, bare)),
        requests(traffic(parameters, bare.hosts())),
        routes(parameters, fabric, requests, keys) {
    // The routes tell how the hosts differ, and the model of the rule gives their mean.
    const Traffic replies = reversed(requests);
    for (const bool is_write : {false, true})
      for (const bool is_reply : {false, true})
        if (const MessageMix::Kind kind = keys.kind_of(is_write, is_reply); kind.weight > 0)
          lone += kind.weight * lone_latency(of_traffic, parameters, fabric, is_reply ? replies : requests, kind.size);
    const Seconds missing = lone - routes.network.open(routes.weights).delay;
    for (auto& each : routes.network.classes) each.delay += missing + keys.service_time + thinking();
  }

  [[nodiscard]] Seconds thinking() const { return keys.outstanding ? keys.think_time : 0; }
  [[nodiscard]] std::span<QueueingNetwork::Station> channels(QueueingNetwork& network) const {
    return std::span(network.stations).first(fabric.channels.size());
  }
  [[nodiscard]] QueueingNetwork::Solution open(const QueueingNetwork& network, PerSecond rate) const {
    std::vector<PerSecond> rates = routes.weights;
    for (PerSecond& each : rates) each *= rate;
    return network.open(rates);
  }

  [[nodiscard]] Prediction prediction(const QueueingNetwork::Solution& solution) const {
    const Seconds in_fabric = solution.delay - keys.service_time - thinking() + solution.wait;
    const Seconds round_trip = in_fabric + solution.wait_apart + keys.service_time;
    if (std::isinf(round_trip)) return {{{"round_trip", infinity}, {"latency", infinity}}};
    return {{{"round_trip", round_trip},
             {"throughput", solution.rounds / static_cast<double>(routes.weights.size())},
             {"latency", in_fabric / 2}},
            {term("request and reply", in_fabric), term("service wait", solution.wait_apart),
             term("service", keys.service_time)}};
  }

  RequestKeys keys;
  Parameters parameters;
  Fabric fabric;
  Traffic requests;
  ClientRoutes routes;
  Seconds lone = 0;
};

constexpr const char* no_lone_latency = "it has no model of one message on this fabric";

/// Every channel is an exponential server.
Curve mean_value_analysis(const Parameters& parameters, const Fabric& fabric) {
  const auto loop = std::make_shared<Loop>(textbook_traffic, parameters, fabric);
  if (std::isinf(loop->lone)) return no_prediction(no_lone_latency);
  return [loop](double load) {
    const QueueingNetwork& network = loop->routes.network;
    return loop->prediction(loop->keys.outstanding ? network.closed(load) : loop->open(network, load));
  };
}

class RefinedLoop {
 public:
  RefinedLoop(const Parameters& parameters, const Fabric& fabric)
      : loop_(refined_traffic, parameters, fabric),
        open_(loop_.parameters, loop_.fabric, loop_.keys.with_replies(loop_.requests, loop_.parameters),
              loop_.keys.mix()) {
    for (auto& station : loop_.routes.network.stations) station.residual = 0.5;
    for (auto& channel : loop_.channels(loop_.routes.network)) channel.efficiency = open_.efficiency();
  }

  [[nodiscard]] Prediction at(double load) const {
    if (!open_.refusal().empty()) return {.refusal = open_.refusal()};
    if (std::isinf(loop_.lone)) return {.refusal = no_lone_latency};
    if (loop_.keys.outstanding) return closed(load);
    QueueingNetwork::Solution solution = loop_.open(loop_.routes.network, load);
    solution.wait = fabric_wait(load);
    return loop_.prediction(solution);
  }

 private:
  /// A message that answers another comes no sooner after the last one than the host's link has let it.
  [[nodiscard]] Ratio share_of_source_wait() const {
    const RequestKeys& keys = loop_.keys;
    const auto size = [&](const MessageMix::Kind& kind) { return loop_.parameters.padded(kind.size); };
    const MessageMix mix = keys.mix();
    const Bytes smallest = loop_.parameters.padded(mix.smallest());
    const Seconds gap = smallest / loop_.fabric.host_bandwidth(0);
    const Ratio answering = 0.5 + (keys.outstanding ? 0.5 * std::exp(-keys.think_time / gap) : 0);
    return 1 - std::pow(answering * smallest, 2) /
                   mix.mean_of([&](const MessageMix::Kind& kind) { return std::pow(size(kind), 2); });
  }

  /// Of a request and its reply, in open traffic at this rate.
  [[nodiscard]] Seconds fabric_wait(PerSecond rate) const {
    const MixedMessages::Waits waits = open_.waits(rate);
    return 2 * (share_of_source_wait() * waits.source + waits.on_the_way);
  }

  /// The channels' residual times are scaled until, in open traffic of the same rate, they wait as the rule does.
  [[nodiscard]] Prediction closed(double outstanding) const {
    const QueueingNetwork& plain = loop_.routes.network;
    const double weight = std::reduce(loop_.routes.weights.begin(), loop_.routes.weights.end());
    const std::vector<Ratio> per_rate = loop_.open(plain, 1).utilisations;
    const Ratio busiest = std::ranges::max(std::span(per_rate).first(loop_.fabric.channels.size()));
    const PerSecond highest = highest_matched_share * std::min(open_.limit(), open_.efficiency() / busiest);
    QueueingNetwork network = plain;
    QueueingNetwork::Solution solution = network.closed(outstanding);
    for (int round = 0; round < matching_rounds; ++round) {
      const PerSecond rate = std::min(solution.rounds / weight, highest);
      const double scale = fabric_wait(rate) / loop_.open(plain, rate).wait;
      if (!std::isfinite(scale)) break;
      for (auto& channel : loop_.channels(network)) channel.residual = 0.5 * scale;
      solution = network.closed(outstanding);
    }
    Prediction result = loop_.prediction(solution);
    if (solution.rounds / weight > note_from_share * open_.limit() && open_.efficiency() < highest_matched_share)
      result.add_note("round_trip", "past 80% of its limit, the error is that of the limit of a fabric that blocks");
    return result;
  }

  Loop loop_;
  MixedMessages open_;
};

const Registration<WorkloadModels> round_trip_models({
    .name = request_reply_name,
    .published = mean_value_analysis,
    .refined = [](const Parameters& parameters, const Fabric& fabric) -> Curve {
      return [model = std::make_shared<RefinedLoop>(parameters, fabric),
              note = parameters.routing->assumption](double load) {
        Prediction prediction = model->at(load);
        if (!note.empty()) prediction.add_note("round_trip", note);
        return prediction;
      };
    },
});

}  // namespace
}  // namespace weft::network
