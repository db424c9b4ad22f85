#include "platforms/wiring.hpp"

#include <set>

#include "platforms/systems/network.hpp"
#include "study/encoding.hpp"
#include "study/system.hpp"
#include "study/user_platform.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

/// Whether a route, asked for hop by hop, leads through the graph from its sender to its destination.
bool is_a_walk(const Fabric& fabric, NodeId from, NodeId to) {
  // A bus leads to several places.
  std::set<SwitchId> places{fabric.wiring->host_of(from)};
  Header header{from, to};
  for (auto ways = fabric.routing->ways_on(header); !ways.empty(); ways = fabric.routing->ways_on(header)) {
    std::set<SwitchId> next;
    for (const SwitchId place : places)
      for (const auto& connection : fabric.wiring->outputs(place))
        if (connection.channel == ways.front().channel) next.insert(connection.to);
    places = next;
    header = header.after(ways.front());
  }
  return places.contains(fabric.wiring->host_of(to));
}

std::size_t broken_routes(const Fabric& fabric, NodeId nodes) {
  std::size_t broken = 0;
  for (NodeId from = 0; from < nodes; ++from)
    for (NodeId to = 0; to < nodes; ++to)
      if (from != to && !is_a_walk(fabric, from, to)) ++broken;
  return broken;
}

Fabric fabric_of(const std::string& name, Values values) {
  const System& system = system_named(name);
  values.merge(defaults_of(system.parameters));
  return laid_out_fabric(system, values, nullptr);
}

}  // namespace

TEST_CASE("every multi-cluster route is a walk through the fabric's graph") {
  const auto [clusters, ports, levels] =
      GENERATE(table<double, double, double>({{1, 4, 3}, {3, 4, 2}, {11, 4, 1}, {4, 6, 2}}));
  const Fabric fabric = fabric_of("wormhole-clusters", {{"clusters", clusters}, {"ports", ports}, {"levels", levels}});
  CHECK(broken_routes(fabric, static_cast<NodeId>(fabric.nodes.size())) == 0);
}

TEST_CASE("every route over fibres is a walk through the fabric's graph") {
  const std::string layout = GENERATE("ring", "grid");
  CHECK(broken_routes(fabric_of("shared-memory", {{"layout", layout}, {"nodes", 12.0}}), 12) == 0);
}

TEST_CASE("a switch's ports are numbered in order") {
  const Fabric fabric = fabric_of("wormhole-clusters", {{"clusters", 1.0}, {"ports", 4.0}, {"levels", 1.0}});
  const SwitchId hub = fabric.wiring->outputs(fabric.wiring->host_of(0)).front().to;
  REQUIRE(fabric.wiring->outputs(hub).size() == 4);
  for (NodeId node = 0; node < 4; ++node) {
    CHECK(fabric.wiring->outputs(hub)[node].output_port == node);
    CHECK(fabric.wiring->outputs(fabric.wiring->host_of(node)).front().input_port == node);
  }
}

TEST_CASE("the routes of a user's platform give back its switches") {
  const Workspace here;
  const Path file = here.write("p.xml", R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
<cluster id="c" prefix="n" suffix="" radical="0-15" speed="1Gf" bw="1GBps" lat="1us"
topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,1"/></zone></platform>)");
  const Fabric fabric = decode_surveyed(
      in_worker([&] { return encode_surveyed(survey(filled_in<network::Parameters>({}), Engine(file).contents())); }));
  CHECK(fabric.wiring->size() == 16 + 4 + 2);
  CHECK(fabric.wiring->connections().size() == std::size_t{2} * (16 + 4 * 2));
  CHECK(broken_routes(fabric, 16) == 0);
}

}  // namespace weft
