#include "analytic/messages/traffic_models.hpp"

#include <algorithm>

#include "analytic/messages/cuts.hpp"
#include "analytic/messages/dependency_cycle.hpp"
#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/queueing.hpp"
#include "core/errors.hpp"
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
  Cut cut{};  ///< Where the graph has only the mean of channels that differ.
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
  if (flows->is_rough) {
    result.assumptions.emplace_back(
        "the channels of a class are taken as equally loaded but for the narrowest cut, so the limit may be too high");
    if (!parameters.servers.are_built()) result.cut = narrowest_cut(fabric, traffic, *flows);
  }
  if (!parameters.routing->assumption.empty()) result.assumptions.push_back(parameters.routing->assumption);
  return result;
}

/// The same curve, unless it outlasts the rate that fills this resource.
Curve ending_at(PerSecond limit, std::string resource, Curve curve) {
  return [limit, resource = std::move(resource), curve = std::move(curve)](PerSecond rate) {
    if (rate >= limit) return MessageLatency{.internal = LatencyTerms::saturated(), .internal_share = 1}.prediction({});
    Prediction prediction = curve(rate);
    for (Detail& row : prediction.details) {
      if (row.table != tables::bottleneck || row.value >= rate / limit) continue;
      row.item = resource;
      prediction.metrics["max_utilisation"] = row.value = rate / limit;
    }
    return prediction;
  };
}

constexpr const char* too_many_flows = "this traffic has too many different flows to count on so large a fabric";

}  // namespace

Curve textbook_traffic(const Parameters& parameters, const Fabric& fabric, const Traffic& /*traffic*/) {
  if (fabric.lacks_routes) return no_prediction("assumes uniform traffic, and some hosts have no route between them");
  Traffic uniform = Traffic::uniform({1}, fabric.nodes.size());
  uniform.to_self = parameters.traffic.to_self;
  return independent_links(parameters, fabric, uniform);
}

Curve independent_links(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic) {
  std::optional<FlowGraph> graph = groundwork(parameters, fabric, traffic, false).graph;
  if (!graph) return no_prediction(too_many_flows);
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

Curve refined_traffic(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic) {
  const RuleModels& rule = rule_of(parameters);
  if (const std::string why = rule.refusal != nullptr ? rule.refusal(parameters, traffic) : ""; !why.empty())
    return no_prediction(why);
  auto [graph, assumptions, cut] = groundwork(parameters, fabric, traffic, true);
  if (!graph) return no_prediction(too_many_flows);
  if (rule.holds_channels && parameters.traffic.pattern == Pattern::bit_complement)
    assumptions.emplace_back(
        "flows are taken as independent, but under bit-complement they can fall into step and carry a third more");
  Curve curve = rule.refined(parameters, fabric, std::move(*graph));
  if (cut.channel != no_channel)
    curve =
        ending_at(1 / (cut.flow_per_bandwidth * parameters.padded_size()), fabric.label(cut.channel), std::move(curve));
  return [curve = std::move(curve), notes = assumptions](PerSecond rate) {
    Prediction prediction = curve(rate);
    for (const std::string& note : notes) prediction.add_note("latency", note);
    return prediction;
  };
}

PerSecond link_capacity(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic) {
  const std::optional<FlowGraph> graph = groundwork(parameters, fabric, traffic, false).graph;
  if (!graph) return 0;
  Seconds most = 0;
  for (const auto& orbit : graph->orbits)
    most = std::max(most, orbit.flow.total() * orbit.occupancy(parameters.padded_size()));
  return 1 / most;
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
