#include <map>
#include <set>

#include "analytic/messages/dependency_cycle.hpp"
#include "platforms/routings/flow_count.hpp"
#include "platforms/routings/named_routing.hpp"
#include "tests/named_fabrics.hpp"
#include "workloads/systems/network.hpp"

namespace weft {
namespace {

Fabric fabric_of(const std::string& keys) { return network::named_fabric(network_parameters(keys)); }

using TurnSeen = std::function<void(const Header& header, Way next, Ratio chance)>;

/// Takes every way that the routing offers. Returns whether all are connected, and end at the destination in time.
bool explore(const Fabric& fabric, const Header& header, Ratio chance, const TurnSeen& seen) {
  const Ways ways = fabric.routing->ways_on(header);
  const SwitchId here = fabric.wiring->place_of(header);
  if (ways.empty()) return header.hops > 0 && here == fabric.wiring->host_of(header.to);
  if (header.hops == fabric.routing->most_hops()) return false;
  const auto outputs = fabric.wiring->outputs(here);
  return std::ranges::all_of(ways, [&](Way way) {
    const Ratio share = chance / static_cast<double>(ways.size());
    seen(header, way, share);
    return std::ranges::count(outputs, way.channel, &Wiring::Connection::channel) == 1 &&
           explore(fabric, header.after(way), share, seen);
  });
}

std::vector<NodeId> detours_of(const Fabric& fabric) {
  std::vector<NodeId> detours;
  if (fabric.routing->header_for(0, 1, 0).detour != no_detour)
    for (NodeId host = 0; host < fabric.nodes.size(); ++host) detours.push_back(host);
  if (detours.empty() || !fabric.routing->is_oblivious()) detours.push_back(no_detour);
  return detours;
}

/// Whether virtual channels can wait for each other in a cycle, if each channel has this many. Where there are escape
/// channels, only they count.
bool has_cycle(const Fabric& fabric, std::uint32_t vcs) {
  const Routing& routing = *fabric.routing;
  Turns turns;
  const TurnSeen depend = [&](const Header& header, Way next, Ratio /*chance*/) {
    const Way last = header.arrived_by;
    if (header.hops == 0 || (routing.has_escapes() && !last.is_escape)) return;
    const auto lane = [&](Way way) {
      return way.channel * vcs + std::min(vcs - 1, routing.vcs_of(way.vc_class, routing.classes()).first);
    };
    turns.add(lane(last), lane(next), {1});
  };
  bool arrives = true;
  for (NodeId from = 0; from < fabric.nodes.size(); ++from)
    for (NodeId to = 0; to < fabric.nodes.size(); ++to)
      for (const NodeId detour : detours_of(fabric))
        arrives = explore(fabric, {.from = from, .to = to, .detour = detour}, 1, depend) && arrives;
  CHECK(arrives);
  return !dependency_cycle(turns, fabric.channels.size() * vcs).empty();
}

std::vector<double> flows_route_by_route(const Fabric& fabric, const Traffic& traffic) {
  std::vector<double> flows(fabric.channels.size());
  const auto add = [&](NodeId from, NodeId to, double weight) {
    const std::vector<NodeId> detours = detours_of(fabric);
    for (const NodeId detour : detours)
      explore(fabric, {.from = from, .to = to, .detour = detour}, weight / static_cast<double>(detours.size()),
              [&](const Header&, Way next, Ratio flow) { flows[next.channel] += flow; });
  };
  const Demand demand = traffic.demand();
  for (const auto& [from, to, weight] : demand.streams) add(from, to, weight);
  for (const Demand::Block& block : demand.blocks)
    for (NodeId i = 0; i < block.size * block.size; ++i)
      if (!block.skips_self || i / block.size != i % block.size)
        add(block.first_sender + i / block.size, block.first_receiver + i % block.size, block.weight);
  return flows;
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double most = 0;
  for (std::size_t i = 0; i < a.size(); ++i) most = std::max(most, std::abs(a[i] - b.at(i)));
  return most;
}

std::vector<double> counted(const std::string& keys, Effort effort) {
  const Fabric fabric = fabric_of(keys);
  const Demand demand = network::traffic(network_parameters(keys), fabric.hosts()).demand();
  return count_flows(*fabric.routing, demand, effort).value().by_channel(fabric.channels.size());
}

constexpr Effort exactly{infinity, infinity, false};

}  // namespace

TEST_CASE("named topologies have the sizes worked out by hand") {
  using Counts = std::map<std::string, double>;
  const auto counts = [](const std::string& keys) { return network::counts_of(fabric_of("topology: {" + keys + "}")); };
  const auto of = [](double hosts, double switches, double between, double diameter) {
    return Counts{{"hosts", hosts}, {"switches", switches}, {"cables", hosts + between}, {"diameter", diameter}};
  };
  CHECK(counts("kind: mesh") == of(64, 64, 112, 14));
  CHECK(counts("kind: torus, size: 4 × 4 × 4, hosts_per_switch: 2") == of(128, 64, 192, 6));
  CHECK(counts("kind: hyperx, size: 4X4") == of(16, 16, 48, 2));
  CHECK(counts("kind: fat-tree, ports: 8, levels: 3") == of(128, 80, 256, 4));
  CHECK(counts("kind: fat-tree, ports: 8, levels: 3, pods: 4") == of(64, 48, 128, 4));
  CHECK(counts("kind: fat-tree, ports: 16, taper: 3") == of(192, 20, 64, 2));
  CHECK(counts("kind: fat-tree, ports: 5, levels: 1") == of(5, 1, 0, 0));
  CHECK(counts("kind: dragonfly, hosts_per_switch: 4, switches_per_group: 8, global_links: 4") ==
        of(1056, 264, 33 * 28 + 528, 3));
}

TEST_CASE("every routing reaches every host, and its virtual channels close no cycle") {
  const Workspace here;
  for (const std::string& topology : small_topologies(here)) {
    for (const char* routing : {"minimal", "ecmp", "adaptive", "valiant", "ugal"}) {
      CAPTURE(topology, routing);
      const Fabric fabric = fabric_of(topology + ", routing: " + routing);
      CHECK_FALSE(has_cycle(fabric, fabric.routing->classes()));
    }
  }
  // The check can fail: these need their classes.
  for (const char* keys : {"topology: {kind: torus, size: 5}", "topology: {kind: mesh, size: 3x3}, routing: ecmp",
                           "topology: {kind: dragonfly}"})
    CHECK(has_cycle(fabric_of(keys), 1));
}

TEST_CASE("counted flows are those of following every route") {
  const Workspace here;
  for (const std::string& topology : small_topologies(here)) {
    Words patterns{"uniform", "uniform, to_self: true", "hotspot", "shift, offset: 3"};
    if (topology.find("dragonfly") != std::string::npos) patterns.emplace_back("next-group");
    for (const char* routing : {"minimal", "ecmp", "valiant"}) {
      for (const std::string& pattern : patterns) {
        const std::string keys = fmt::format("{}, routing: {}, traffic: {{pattern: {}}}", topology, routing, pattern);
        CAPTURE(keys);
        const Fabric fabric = fabric_of(keys);
        const auto expected = flows_route_by_route(fabric, network::traffic(network_parameters(keys), fabric.hosts()));
        CHECK(largest_difference(counted(keys, exactly), expected) < 1e-9);
      }
    }
  }
}

TEST_CASE("a count that leans on symmetry gives the same flows") {
  for (const char* keys : {"topology: {kind: mesh, size: 6x4}", "topology: {kind: mesh, size: 5x5}, routing: valiant",
                           "topology: {kind: torus, size: 6x6}", "topology: {kind: hyperx, size: 4x3}, routing: ecmp",
                           "topology: {kind: fat-tree, ports: 6, levels: 3, taper: 2}",
                           "topology: {kind: fat-tree, ports: 4, levels: 4}, routing: ecmp",
                           "topology: {kind: dragonfly, hosts_per_switch: 2}",
                           "topology: {kind: dragonfly}, routing: valiant, traffic.to_self: true",
                           "topology: {kind: fat-tree, ports: 4, levels: 3}, routing: valiant"}) {
    CAPTURE(keys);
    CHECK(largest_difference(counted(keys, {0, infinity, false}), counted(keys, exactly)) < 1e-9);
  }
}

TEST_CASE("a table of links reads the same however it was saved") {
  const Workspace here;
  const auto read = [&](const std::string& name, const std::string& text) {
    const Fabric fabric =
        fabric_of(fmt::format("topology: {{kind: graph, file: {}}}", here.write(name, text).string()));
    std::string channels;
    for (const Channel& channel : fabric.channels)
      channels += fmt::format("{} {:.6g} {:.6g}\n", channel.name, channel.bandwidth, channel.delay);
    return channels;
  };
  const std::string clean = read("a.csv", "1,2,100 Gb/s,1.5 us\n2,10,,2 us\n");
  CHECK_THAT(clean, has("2 to 10 5e+10 2e-06"));
  CHECK(read("b.csv",
             "My network\n\nDelay (µs);Target;Source;Bandwidth [Gb/s];Owner\r\n2;2;10;;x\r\n1,5;2;1;100;y\r\n") ==
        clean);
  CHECK(read("c.txt", "# from to latency_ns bandwidth\n1 2 1500 100Gb/s\n2 10 2000\n2 1 1500 100Gb/s\n10 2 2000\n") ==
        clean);
  CHECK(
      read(
          "d.graphml",
          R"(<graphml><key id="l" for="edge" attr.name="latency"/><key id="b" for="edge" attr.name="LinkSpeedRaw"/><graph>
<node id="1"/><node id="2"/><node id="10"/><edge source="10" target="2"><data key="l">2 us</data></edge>
<edge source="1" target="2"><data key="l">1500ns</data><data key="b">1e11</data></edge></graph></graphml>)") == clean);

  const auto refusal = [&](const std::string& text) { return refusal_of([&] { return read("bad.csv", text); }); };
  CHECK_THAT(refusal("a,b\nb,c,100\n"), has("bad.csv:2: bandwidth: '100' needs a unit"));
  CHECK_THAT(refusal("a,b\nb,c\nd,e\n"), has("'d' is not connected to 'a'"));
  CHECK_THAT(refusal("left,right\n1,2\n2,3\n"), has("bad.csv:1: 'left' and 'right' are in no other row"));
  CHECK_THAT(refusal("a,b\nb,b\n"), has("bad.csv:2: joins 'b' to itself"));
}

}  // namespace weft
