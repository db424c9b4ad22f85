#pragma once

#include <boost/graph/compressed_sparse_row_graph.hpp>

#include "platforms/wiring.hpp"

namespace weft {

/// For Boost.Graph's algorithms. Its headers are slow to compile, so only their callers include this.
using WiringGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Wiring::Connection,
                                                       boost::no_property, SwitchId, std::uint32_t>;

[[nodiscard]] inline WiringGraph boost_graph_of(const Wiring& wiring) {
  std::vector<std::pair<SwitchId, SwitchId>> ends;
  for (const Wiring::Connection& connection : wiring.connections()) ends.emplace_back(connection.from, connection.to);
  return {boost::edges_are_sorted, ends.begin(), ends.end(), wiring.connections().begin(), wiring.size()};
}

}  // namespace weft
