#include "platforms/topologies/tree.hpp"

#include <map>
#include <numeric>

#include <fmt/ranges.h>
#include <simgrid/s4u.hpp>

#include "platforms/platform.hpp"
#include "platforms/systems/wormhole_clusters.hpp"
#include "platforms/topologies/multi_cluster.hpp"
#include "sim/engine.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

std::string stock_fat_tree(std::size_t k, std::size_t levels, NodeId leaves) {
  std::vector<std::size_t> down(levels, k);
  std::vector<std::size_t> up(levels, k);
  down.back() = 2 * k;
  up.front() = 1;
  return fmt::format(R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
<cluster id="c" prefix="n" suffix="" radical="0-{}" speed="1Gf" bw="1GBps" lat="1us"
topology="FAT_TREE" topo_parameters="{};{};{};{}"/></zone></platform>)",
                     leaves - 1, levels, fmt::join(down, ","), fmt::join(up, ","),
                     fmt::join(std::vector<int>(levels, 1), ","));
}

/// Whether one renaming of channels turns all our routes into SimGrid's.
bool routes_match(const Tree& tree) {
  std::map<ChannelId, const simgrid::s4u::Link*> theirs_by_ours;
  std::map<const simgrid::s4u::Link*, ChannelId> ours_by_theirs;
  const auto host = [](NodeId node) { return simgrid::s4u::Host::by_name(fmt::format("n{}", node)); };
  for (NodeId from = 0; from < tree.leaves(); ++from) {
    for (NodeId to = 0; to < tree.leaves(); ++to) {
      if (from == to) continue;
      Route ours;
      tree.cross(ours, 0, from, to);
      std::vector<simgrid::s4u::Link*> theirs;
      host(from)->route_to(host(to), theirs, nullptr);
      if (theirs.size() != ours.size()) return false;
      for (std::size_t i = 0; i < ours.size(); ++i)
        if (theirs_by_ours.emplace(ours[i], theirs[i]).first->second != theirs[i] ||
            ours_by_theirs.emplace(theirs[i], ours[i]).first->second != ours[i])
          return false;
    }
  }
  return theirs_by_ours.size() == tree.channels();
}

}  // namespace

TEST_CASE("tree routes are those of SimGrid's FAT_TREE") {
  const auto [k, levels] = GENERATE(table<std::size_t, std::size_t>({{2, 1}, {2, 2}, {2, 4}, {3, 3}, {4, 2}, {4, 3}}));
  const Tree tree(k, levels, ClusterShape{1, 2 * k, levels}.full_size());
  const Workspace here;
  const Path file = here.write("tree.xml", stock_fat_tree(k, levels, tree.leaves()));
  const Ending ending = Child([&] {
                          const Engine engine(file);
                          return routes_match(tree) ? 0 : 1;
                        }).wait();
  CAPTURE(k, levels, ending.errors);
  CHECK(ending.succeeded());
}

}  // namespace weft
