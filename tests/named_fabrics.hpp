#pragma once

#include "platforms/systems/network.hpp"
#include "study/scenario/points.hpp"
#include "study/scenario/reader.hpp"
#include "tests/support.hpp"

namespace weft {

/// From the inside of a scenario's `parameters: {…}`.
inline network::Parameters network_parameters(const std::string& keys) {
  const Scenario scenario = parse_scenario("system: network\nparameters: {" + keys + "}", "s.yaml");
  return filled_in<network::Parameters>(points_of(scenario).front().values);
}

inline const Words all_routings{"minimal", "ecmp", "spray", "adaptive", "valiant", "ugal"};

/// Small topologies of every kind, with the odd cases of each. The graph's file is written into `here`.
inline Words small_topologies(const Workspace& here) {
  const Path petersen =
      here.write("petersen.csv", "0,1\n1,2\n2,3\n3,4\n4,0\n0,5\n1,6\n2,7\n3,8\n4,9\n5,7\n7,9\n9,6\n6,8\n8,5\n");
  const Path ring = here.write("ring.csv", "a,b,,3 ns\nb,c,,9 ns\nc,d,200 Gb/s,1 ns\nd,e\ne,f\nf,a\nf,a\na,d,,20 ns\n");
  return {"topology: {kind: mesh, size: 4x3}",
          "topology: {kind: mesh, size: 2x3x2, hosts_per_switch: 2}",
          "topology: {kind: torus, size: 4x5}",
          "topology: {kind: torus, size: 6x2, ties: random}",
          "topology: {kind: torus, size: 7}",
          "topology: {kind: mesh, size: 4x4}, failures.links: 3",
          "topology: {kind: torus, size: 4x4, ties: random}, failures.links: 20%",
          "topology: {kind: fat-tree, ports: 4, levels: 3}, failures: {links: 4, seed: 2}",
          "topology: {kind: dragonfly, switches_per_group: 3, global_links: 1}, failures.links: 2",
          "topology: {kind: hyperx, size: 3x2x2}",
          "topology: {kind: hyperx, size: 2x2, hosts_per_switch: 4, host_order: floor-plan}",
          "topology: {kind: fat-tree, ports: 4, levels: 3}",
          "topology: {kind: fat-tree, ports: 6, levels: 2, pods: 3, taper: 2}",
          "topology: {kind: fat-tree, ports: 5, levels: 1}",
          "topology: {kind: dragonfly, switches_per_group: 2, global_links: 2, hosts_per_switch: 2}",
          "topology: {kind: dragonfly, switches_per_group: 4, global_links: 2, groups: 4}",
          fmt::format("topology: {{kind: graph, file: {}}}", petersen.string()),
          fmt::format("topology: {{kind: graph, file: {}, hosts_per_switch: 2, path_length: latency}}", ring.string()),
          fmt::format("topology: {{kind: graph, file: {}, ties: first}}", ring.string())};
}

}  // namespace weft
