#include "sim/flow/flow.hpp"

#include <simgrid/s4u.hpp>

#include "platforms/path_finder.hpp"
#include "sim/flow/max_min.hpp"
#include "tests/sim/births.hpp"

namespace weft {
namespace {

/// 8,192 B take about 0.8 µs on a link of 10 GB/s, and a tick is 1 ps.
constexpr Ticks ticks_per_ns = 1000;

Outcome as_fluid(const std::string& keys, const std::vector<Birth>& births) {
  return outcome_of("switching: flow, link.bandwidth: 10 GB/s, " + keys, births, end_of_time / 2);
}

MessagePath random_path(Random& random, ChannelId bundles) {
  MessagePath path;
  for (int hop = random.below(4); hop >= 0; --hop)
    path.shares.push_back({random.below(bundles), random.chance(0.7) ? 1 : 1.0 / (2 + random.below(3))});
  if (random.chance(0.1)) path.ceiling = 0.5 * (1 + random.below(4));
  return path;
}

}  // namespace

TEST_CASE("flows share channels in the times worked out by hand") {
  for (const std::string detail : {"fast", "plain"}) {
    // Host 2 takes three flows at a third each, which leaves two thirds of host 0's link to the fourth.
    const Outcome outcome = as_fluid(
        "topology: {kind: fat-tree, ports: 6, levels: 1}, link.latency: 30 ns, switch_delay: 40 ns, detail: " + detail,
        {{0, {0, 0, 2, 1000}}, {0, {1, 1, 2, 2000}}, {0, {2, 4, 2, 2000}}, {0, {3, 0, 3, 4000}}});
    for (const auto& [id, left] : {std::pair{0U, 300}, {1U, 500}, {2U, 500}, {3U, 500}}) {
      CHECK(outcome.departures.at(id) == left * ticks_per_ns);
      CHECK(outcome.deliveries.at(id).arrival() == (left + 100) * ticks_per_ns);
    }
  }
}

TEST_CASE("the incremental solver equals progressive filling from nothing") {
  Random random(GENERATE(range(1U, 30U)));
  std::vector<BytesPerSecond> capacities(3 + random.below(30U));
  for (BytesPerSecond& capacity : capacities) capacity = 1 + random.below(3);
  MaxMin fast(capacities);
  MaxMin plain(capacities);
  std::vector<Slot> flows;
  double worst = 0;
  for (int round = 0; round < 200; ++round) {
    for (int gone = random.below(4); gone > 0 && !flows.empty(); --gone) {
      std::swap(flows[random.below(flows.size())], flows.back());
      fast.remove(flows.back());
      plain.remove(flows.back());
      flows.pop_back();
    }
    for (int come = random.below(round < 100 ? 5 : 3); come > 0; --come) {
      const MessagePath path = random_path(random, static_cast<ChannelId>(capacities.size()));
      BytesPerSecond alone = path.ceiling;
      for (const Share& share : path.shares) alone = std::min(alone, capacities[share.bundle] / share.weight);
      flows.push_back(fast.add(path.shares, alone));
      plain.add(path.shares, alone);
    }
    fast.solve();
    plain.solve_plainly();
    for (const Slot flow : flows) worst = std::max(worst, std::abs(fast.rate(flow) / plain.rate(flow) - 1));
  }
  CHECK(worst < 1e-8);
}

TEST_CASE("flow's fast path equals its plain twin on every topology and routing") {
  Random random(1);
  for_random_fabrics(
      random, {{"host_link.bandwidth", {"10 GB/s", "3 GB/s"}}}, [&](const std::string& keys, NodeId hosts) {
        // Sizes differ, lest rounding decide which of two flows ends before another chooses its way.
        std::vector<Birth> births = overload(random, hosts, 60, 100 * ticks_per_ns, 4000);
        for (Birth& birth : births) birth.message.size += 100 * random.uniform();
        const Outcome fast = as_fluid(keys, births);
        const Outcome plain = as_fluid(keys + ", detail: plain", births);
        REQUIRE(fast.deliveries.size() == births.size());
        Ticks worst = 0;
        for (std::size_t id = 0; id < births.size(); ++id)
          worst = std::max(worst, std::abs(fast.deliveries[id].arrival() - plain.deliveries.at(id).arrival()));
        CHECK(worst < 50);
      });
}

TEST_CASE("a fat tree's bundles carry what a trace of every channel gives") {
  const Fabric fabric = network::named_fabric(
      network_parameters("topology: {kind: fat-tree, ports: 6, levels: 3, pods: 3, taper: 2}, routing: spray"));
  PathFinder paths(fabric, 0, true);
  FlowTracer tracer(dynamic_cast<const NamedRouting&>(*fabric.routing));
  for (NodeId to = 0; to < fabric.nodes.size(); ++to) {
    std::map<ChannelId, double> traced{{fabric.ports[5][0].injection, 1}};
    tracer.trace({{tracer.lane_of({fabric.ports[5][0].injection, any_class}), 1}}, to, no_detour,
                 [&](auto /*from*/, auto lane, double flow) { traced[tracer.way_of(lane).channel] += flow; });
    std::map<ChannelId, double> bundled;
    for (const auto& [bundle, weight] : paths.path_of({.from = 5, .to = to}).shares) bundled[bundle] = weight;
    for (ChannelId id = 0; id < fabric.channels.size(); ++id) {
      const ChannelId bundle = paths.bundle_of(id);
      const double part = fabric.channels[id].bandwidth / paths.capacity(bundle);
      if (std::abs(traced[id] - bundled[bundle] * part) > 1e-12) FAIL_CHECK(fabric.channels[id].name << " to " << to);
    }
  }
}

TEST_CASE("flow agrees with SimGrid's own network model on the same routes") {
  // CM02 weighs flows by their latencies, and pays those first, so here there are none.
  const Workspace here;
  const Path platform = here.write("tree.xml", R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-15" speed="1Gf" bw="1GBps" lat="0"
 topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,1"/></platform>)");
  Random random(1);
  std::vector<std::pair<Seconds, Message>> flows;
  for (Seconds time = 0; flows.size() < 300; time += random.exponential(1e-4)) {
    const auto from = random.below<NodeId>(16);
    flows.push_back({time, {flows.size(), from, random.below_except<NodeId>(16, from), 1e5 * (1 + random.below(20))}});
  }
  const std::string worst = in_worker([&] {
    namespace s4u = simgrid::s4u;
    Engine engine(platform);
    const Fabric fabric = network::survey(filled_in<network::Parameters>({}), engine.contents());
    const Timing timing = Timing::of(fabric, 8192, 1, 1);
    const auto switching = flow_switching(timing, {0, false, false});
    std::vector<Seconds> ends(flows.size());
    for (const auto& flow : flows) {
      switching->run_until(timing.scale.ticks(flow.first));
      switching->send(flow.second, timing.scale.ticks(flow.first));
      engine.spawn("n0", [&] {
        s4u::this_actor::sleep_for(flow.first);
        s4u::Comm::sendto(s4u::Host::by_name(fabric.nodes[flow.second.from]),
                          s4u::Host::by_name(fabric.nodes[flow.second.to]),
                          static_cast<std::uint64_t>(flow.second.size));
        ends[flow.second.id] = s4u::Engine::get_clock();
      });
    }
    switching->run_until(end_of_time);
    engine.run();
    Seconds most = switching->deliveries.size() == flows.size() ? 0 : infinity;
    for (const Delivery& delivery : switching->deliveries)
      most = std::max(most, std::abs(timing.scale.seconds(delivery.arrival()) - ends[delivery.message.id]));
    return format_exact(most);
  });
  CAPTURE(worst);
  CHECK(parse_number(worst).value_or(infinity) < 10 * ns);
}

}  // namespace weft
