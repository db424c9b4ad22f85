#include "analytic/messages/turns.hpp"

#include "analytic/messages/flow_graph.hpp"
#include "analytic/rules/wormhole_model.hpp"
#include "analytic/systems/multicore_clusters.hpp"
#include "platforms/platform.hpp"
#include "platforms/systems/multicore_clusters.hpp"
#include "platforms/systems/wormhole_clusters.hpp"
#include "tests/analytic/turns.hpp"
#include "tests/support.hpp"
#include "workloads/systems/multicore_clusters.hpp"
#include "workloads/systems/wormhole_clusters.hpp"

namespace weft {

TEST_CASE("counting a tree's turns gives what following every route gives") {
  auto parameters = filled_in<wormhole_clusters::Parameters>({{"heterogeneity", 0.3}});
  parameters.shape =
      GENERATE(ClusterShape{1, 4, 4}, ClusterShape{2, 8, 1}, ClusterShape{5, 4, 2}, ClusterShape{19, 4, 1},
               ClusterShape{7, 6, 3}, ClusterShape{32, 8, 1}, ClusterShape{3, 4, 4, {23, 2, 9}},
               ClusterShape{7, 6, 3, {5, 40, 18, 7, 3, 19, 6}}, ClusterShape{1, 8, 2, {13}});
  Turns counted;
  add_tree_turns(counted, ClusterTrees(parameters.shape), traffic(parameters));
  CHECK(same_turns(counted, turns_by_routes(fabric(parameters, platform(parameters)), traffic(parameters))));
}

TEST_CASE("counting the turns between cores under a hot spot gives what following every route gives") {
  const Value sizes = GENERATE(Value{}, Value{std::vector{11.0, 3.0, 8.0}});
  const auto parameters = filled_in<multicore_clusters::Parameters>({{"clusters", 3.0},
                                                                     {"sizes", sizes},
                                                                     {"ports", 4.0},
                                                                     {"cores", 2.0},
                                                                     {"chips", 2.0},
                                                                     {"on_chip.latency", us},
                                                                     {"traffic.pattern", "hotspot"}});
  const Fabric channels = fabric(parameters, platform(parameters));
  CHECK(same_turns(turns_of(parameters, channels), turns_by_routes(channels, traffic(parameters))));
}

TEST_CASE("bundling like channels changes no prediction") {
  auto parameters =
      filled_in<wormhole_clusters::Parameters>({{"clusters", 6.0}, {"ports", 4.0}, {"heterogeneity", 0.2}});
  Fabric channels = fabric(parameters, platform(parameters));
  const Turns turns = turns_by_routes(channels, traffic(parameters));
  const FlowGraph orbitd(channels, turns);
  for (std::size_t i = 0; i < channels.channels.size(); ++i)
    channels.channels[i].bandwidth += 0.1 * static_cast<double>(i);
  const FlowGraph apart(channels, turns);
  REQUIRE(apart.orbits.size() == channels.channels.size());
  REQUIRE(orbitd.orbits.size() < 50);
  const auto latency = [](const FlowGraph& graph) {
    return wormhole_model(graph, {32, 256, 1}, "store")(3000).metrics.at("latency");
  };
  CHECK_THAT(latency(orbitd), WithinRel(latency(apart), 1e-5));
}

}  // namespace weft
