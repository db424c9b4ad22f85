#include "analytic/systems/network.hpp"

#include <algorithm>

#include "analytic/messages/dependency_cycle.hpp"
#include "analytic/messages/route_aware.hpp"
#include "analytic/theory/queueing.hpp"
#include "core/errors.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

/// The traffic on the channels that messages contend for.
struct Load {
  Load(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic) {
    const bool passes_pipes =
        parameters.switching == Rule::wormhole && std::ranges::any_of(fabric.channels, &Channel::is_fat_pipe);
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

  [[nodiscard]] FlowGraph graph(const Fabric& fabric) const {
    FlowGraph result(fabric, turns);
    result.time_off_channels = time_in_pipes;
    return result;
  }

  Turns turns;
  Seconds time_in_pipes = 0;
};

/// The textbook's estimate: uniform Poisson traffic, and every link an M/D/1 queue of its own.
Curve published(const Parameters& parameters, const Fabric& fabric) {
  if (fabric.lacks_routes)
    return [](PerSecond) {
      return Prediction{.refusal = "assumes uniform traffic, and some hosts have no route between them"};
    };
  FlowGraph graph = Load(parameters, fabric, Traffic::uniform({1}, fabric.nodes.size())).graph(fabric);
  std::vector<Seconds> services;
  std::vector<Seconds> hops;
  for (const auto& bundle : graph.bundles) {
    services.push_back(bundle.channel.occupancy(parameters.message_size));
    hops.push_back(bundle.channel.passage(parameters.message_size));
  }
  const MessageLatency lone =
      parameters.switching == Rule::wormhole
          ? lone_worms(graph, {parameters.flits(), parameters.flit_size(), parameters.buffer_flits})
          : graph.transfer(hops);
  return [=, graph = std::move(graph)](PerSecond rate) {
    FlowGraph::Solution solution{{}, services};
    for (const auto& turn : graph.turns)
      solution.waits.push_back(md1_wait(rate * graph.bundles[turn.to].flow.total(), services[turn.to]));
    solution.saturated = std::ranges::find(solution.waits, infinity) != solution.waits.end();
    return graph.prediction(rate, solution, lone, {});
  };
}

Curve refined(const Parameters& parameters, const Fabric& fabric) {
  const Load load(parameters, fabric, traffic(parameters, fabric.hosts()));
  Carriage carriage{parameters.flits(), parameters.flit_size(), {}};
  if (parameters.switching == Rule::wormhole) carriage.buffer_flits = parameters.buffer_flits;
  Curve curve = route_aware_model(load.graph(fabric), carriage, parameters.traffic.arrivals, {});
  const bool may_deadlock = carriage.buffer_flits && !dependency_cycle(load.turns, fabric.channels.size()).empty();
  return may_deadlock ? with_note(curve, "the routes can deadlock, which the model leaves out") : curve;
}

}  // namespace

std::vector<Model<Parameters>> models() {
  return {{"published", "The textbook estimate: uniform traffic, and every link an independent M/D/1 queue", published},
          {"refined", "Follows the traffic's pattern along the real routes, as for the cluster systems", refined}};
}

void check_routes(const Parameters& parameters, const Fabric& fabric) {
  if (!fabric.lacks_routes) return;
  for_each_flow(traffic(parameters, fabric.hosts()), [&](NodeId from, NodeId to, Flow flow) {
    if (from == to || flow.total() == 0 || !fabric.route(from, to).empty()) return;
    refuse("there is no route from {} to {}; add {}, or leave a host out with `hosts`", fabric.nodes[from],
           fabric.nodes[to],
           fabric.zones[from] == fabric.zones[to] ? "one" : "a zoneRoute, and routes from the hosts to its gateways");
  });
}

std::string caution(const Parameters& parameters, const Fabric& fabric) {
  if (parameters.switching != Rule::wormhole) return "";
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
