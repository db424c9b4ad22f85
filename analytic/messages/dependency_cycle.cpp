#include "analytic/messages/dependency_cycle.hpp"

#include <algorithm>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/strong_components.hpp>

namespace weft {

Route dependency_cycle(const Turns& turns, std::size_t channels) {
  std::vector<Turn> listed = turns.sorted();
  std::erase_if(listed, [](const Turn& turn) { return turn.from == outside || turn.to == outside; });
  boost::adjacency_list<> graph(channels);
  for (const auto& turn : listed) add_edge(turn.from, turn.to, graph);
  std::vector<std::size_t> components(channels);
  strong_components(graph, components.data());
  const auto closing =
      std::ranges::find_if(listed, [&](const Turn& turn) { return components[turn.from] == components[turn.to]; });
  if (closing == listed.end()) return {};

  // The shortest way back round makes the cycle that is easiest to read.
  std::vector<std::size_t> before(channels);
  std::vector<boost::default_color_type> colours(channels);
  breadth_first_search(
      graph, closing->to,
      visitor(make_bfs_visitor(record_predecessors(before.data(), boost::on_tree_edge()))).color_map(colours.data()));
  Route cycle{closing->from};
  while (cycle.back() != closing->to) cycle.push_back(static_cast<ChannelId>(before[cycle.back()]));
  std::reverse(cycle.begin() + 1, cycle.end());
  return cycle;
}

}  // namespace weft
