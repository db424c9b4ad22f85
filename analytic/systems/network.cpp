#include "analytic/systems/network.hpp"

#include <algorithm>

#include "analytic/messages/dependency_cycle.hpp"
#include "analytic/programs/program_models.hpp"
#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/queueing.hpp"
#include "core/errors.hpp"
#include "platforms/systems/network.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

const RuleModels& rule_of(const Parameters& parameters) { return *kind_named<RuleModels>(parameters.switching->name); }

/// On a platform file: the traffic on the channels that messages contend for.
struct Load {
  Load(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic) {
    const bool passes_pipes =
        rule_of(parameters).holds_channels && std::ranges::any_of(fabric.channels, &Channel::is_fat_pipe);
    const bool has_limiters = std::ranges::any_of(fabric.channels, &Channel::is_limiter);
    const double total = traffic.total();
    follow_routes(fabric, traffic, [&](Route& route, Flow flow) {
      if (has_limiters) std::erase_if(route, [&](ChannelId id) { return fabric.channels[id].is_idle_limiter(); });
      if (passes_pipes) time_in_pipes += flow.total() / total * take_out_pipes(parameters, fabric, route);
      turns.add_route(route, flow);
    });
  }

  /// A worm does not keep a fat pipe busy, but the slowest link of all sets its pace.
  static Seconds take_out_pipes(const Parameters& parameters, const Fabric& fabric, Route& route) {
    const Bytes flit = parameters.flit_size();
    Seconds time = 0;
    Seconds pace = 0;
    Seconds pace_without_pipes = 0;
    for (const ChannelId id : route) {
      const Channel& channel = fabric.channels[id];
      if (channel.is_fat_pipe) time += channel.passage(flit);
      pace = std::max(pace, channel.sending_time(flit));
      pace_without_pipes = std::max(pace_without_pipes, channel.occupancy(flit));
    }
    std::erase_if(route, [&](ChannelId id) { return fabric.channels[id].is_fat_pipe; });
    return time + static_cast<double>(parameters.flits() - 1) * (pace - pace_without_pipes);
  }

  [[nodiscard]] FlowGraph graph(const Fabric& fabric, const Traffic* sampled) const {
    FlowGraph result(fabric, turns, sampled);
    result.time_off_channels = time_in_pipes;
    return result;
  }

  Turns turns;
  Seconds time_in_pipes = 0;
};

/// What a model starts from. It has no graph if the flows are too many to count.
struct Groundwork {
  std::optional<FlowGraph> graph{};
  std::vector<std::string> assumptions{};
};

Groundwork groundwork(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic, bool is_refined) {
  const Traffic* sampled = is_refined ? &traffic : nullptr;
  const bool by_class = is_refined && parameters.has_virtual_channels();
  if (!fabric.topology && !parameters.has_virtual_channels()) {
    const Load load(parameters, fabric, traffic);
    Groundwork result{load.graph(fabric, sampled)};
    if (rule_of(parameters).holds_channels && !dependency_cycle(load.turns, fabric.channels.size()).empty())
      result.assumptions.emplace_back("the routes can deadlock, which the model leaves out");
    return result;
  }
  const auto flows = flows_of(fabric, traffic);
  if (!flows) return {};
  Groundwork result{FlowGraph(fabric, Lanes(*flows, fabric.channels.size(), by_class), sampled)};
  if (flows->is_rough)
    result.assumptions.emplace_back(
        "the channels of a class are taken as equally loaded, so the limit may be too high");
  if (!parameters.routing->assumption.empty()) result.assumptions.push_back(parameters.routing->assumption);
  return result;
}

Curve refusal(const std::string& reason) {
  return [reason](double) { return Prediction{.refusal = reason}; };
}

constexpr const char* too_many_flows = "this traffic has too many different flows to count on so large a fabric";

/// The textbook's estimate: uniform Poisson traffic, and every link an M/D/1 queue of its own.
Curve published(const Parameters& parameters, const Fabric& fabric, const Traffic& /*traffic*/) {
  if (fabric.lacks_routes) return refusal("assumes uniform traffic, and some hosts have no route between them");
  Traffic uniform = Traffic::uniform({1}, fabric.nodes.size());
  uniform.to_self = parameters.traffic.to_self;
  std::optional<FlowGraph> graph = groundwork(parameters, fabric, uniform, false).graph;
  if (!graph) return refusal(too_many_flows);
  if (const auto own = rule_of(parameters).published) return own(parameters, fabric, std::move(*graph));
  std::vector<Seconds> services;
  std::vector<Seconds> hops;
  for (const auto& orbit : graph->orbits) {
    services.push_back(orbit.channel.occupancy(parameters.padded_size()));
    hops.push_back(orbit.channel.passage(parameters.message_size));
  }
  const auto own = rule_of(parameters).lone_latency;
  const MessageLatency lone = own != nullptr ? own(parameters, fabric, *graph) : graph->transfer(hops);
  return [=, graph = std::move(*graph)](PerSecond rate) {
    FlowGraph::Solution solution{{}, services};
    for (const auto& turn : graph.turns)
      solution.waits.push_back(md1_wait(rate * graph.orbits[turn.to].flow.total(), services[turn.to]));
    solution.saturated = std::ranges::find(solution.waits, infinity) != solution.waits.end();
    return graph.prediction(rate, solution, lone, {});
  };
}

Curve refined(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic) {
  const RuleModels& rule = rule_of(parameters);
  if (const std::string why = rule.refusal != nullptr ? rule.refusal(parameters, traffic) : ""; !why.empty())
    return refusal(why);
  auto [graph, assumptions] = groundwork(parameters, fabric, traffic, true);
  if (!graph) return refusal(too_many_flows);
  return [curve = rule.refined(parameters, fabric, std::move(*graph)), notes = assumptions](PerSecond rate) {
    Prediction prediction = curve(rate);
    for (const std::string& note : notes) prediction.add_note("latency", note);
    return prediction;
  };
}

using TrafficModel = Curve (*)(const Parameters&, const Fabric&, const Traffic&);
using ProgramModel = Prediction (*)(const Parameters&, const Fabric&, const Program&);

/// A model along the rate, turned into one along whichever of `rate` and `load` is given.
Curve along_load(TrafficModel model, const Parameters& parameters, const Fabric& fabric) {
  const Hosts hosts = fabric.hosts();
  return
      [curve = model(at_mean_size(parameters), with_virtual_channels(parameters, fabric), traffic(parameters, hosts)),
       unit = parameters.load ? rate_at_full_load(parameters, hosts) : 1](double load) { return curve(load * unit); };
}

Curve along_size(ProgramModel model, const Parameters& parameters, const Fabric& fabric) {
  return [model, parameters, &fabric,
          program = std::shared_ptr(parameters.workload.kind->make(parameters, fabric.hosts()))](double size) {
    program->resize(size);
    if (const KeyErrors found = program->size_errors(); !found.empty())
      return Prediction{.refusal = found.front().key + ": " + found.front().reason};
    if (program->has_endless_traffic())
      return Prediction{.refusal = "it has no model of endless traffic as a job, but only as the background `load`"};
    return model(parameters, fabric, *program);
  };
}

auto by_workload(TrafficModel of_traffic, ProgramModel of_program) {
  return [=](const Parameters& parameters, const Fabric& fabric) -> Curve {
    if (kind_named<RuleModels>(parameters.switching->name) == nullptr)
      return refusal("it has no model of this switching rule");
    if (parameters.events.any()) return refusal("it has no model of links that change during a run");
    return [curve = parameters.workload.has_end() ? along_size(of_program, parameters, fabric)
                                                  : along_load(of_traffic, parameters, fabric),
            exact = exact_metrics(parameters, fabric)](double load) {
      Prediction prediction = curve(load);
      if (prediction.refusal.empty()) prediction.metrics.insert(exact.begin(), exact.end());
      return prediction;
    };
  };
}

void require_route(const Fabric& fabric, NodeId from, NodeId to) {
  if (from == to || !fabric.route(from, to).empty()) return;
  refuse("there is no route from {} to {}; add {}, or leave a host out with `hosts`", fabric.nodes[from],
         fabric.nodes[to],
         fabric.zones[from] == fabric.zones[to] ? "one" : "a zoneRoute, and routes from the hosts to its gateways");
}

}  // namespace

std::vector<Model<Parameters>> models() {
  return {{"published",
           "The textbook estimate: for traffic an M/D/1 or processor-sharing queue at every link, and for a workload "
           "that ends the α-β cost",
           by_workload(published, alpha_beta)},
          {"refined", "Follows the traffic or the workload along the real routes", by_workload(refined, along_paths)}};
}

void check_routes(const Parameters& parameters, const Fabric& fabric) {
  if (!fabric.lacks_routes) return;
  if (parameters.has_traffic())
    for_each_flow(traffic(parameters, fabric.hosts()), [&](NodeId from, NodeId to, Flow flow) {
      if (flow.total() > 0) require_route(fabric, from, to);
    });
  if (!parameters.workload.has_end()) return;
  const std::vector<NodeId> hosts = parameters.workload.kind->make(parameters, fabric.hosts())->possible_hosts();
  for (const NodeId from : hosts)
    for (const NodeId to : hosts) require_route(fabric, from, to);
}

std::string caution(const Parameters& parameters, const Fabric& fabric) {
  const auto* rule = kind_named<RuleModels>(parameters.switching->name);
  if (rule != nullptr && rule->caution != nullptr) return rule->caution(parameters, fabric);
  if (rule == nullptr || !rule->holds_channels || fabric.topology) return "";
  for (const Channel& channel : fabric.channels)
    if (channel.is_limiter() && !channel.is_idle_limiter())
      return fmt::format(
          "a worm holds the limiter {} as it holds a shared link, which is stricter than a cap on the "
          "rate, and can deadlock; under store-and-forward switching it is only a cap",
          channel.name);
  const Route cycle =
      dependency_cycle(Load(parameters, fabric, traffic(parameters, fabric.hosts())).turns, fabric.channels.size());
  return cycle.empty() ? "" : "wormhole switching can deadlock on the cycle " + fabric.cycle_in_words(cycle);
}

}  // namespace weft::network
