#include "platforms/wiring.hpp"

#include <boost/range/iterator_range.hpp>

namespace weft {

Wiring::Wiring(std::size_t switches, std::vector<SwitchId> homes, std::vector<Connection> connections)
    : homes_(std::move(homes)) {
  std::vector<std::uint32_t> outputs(switches);
  std::vector<std::uint32_t> inputs(switches);
  std::vector<std::pair<SwitchId, SwitchId>> ends;
  ends.reserve(connections.size());
  for (Connection& connection : connections) {
    connection.output_port = outputs[connection.from]++;
    connection.input_port = inputs[connection.to]++;
    ends.emplace_back(connection.from, connection.to);
    if (connection.channel >= far_ends_.size()) far_ends_.resize(connection.channel + 1);
    far_ends_[connection.channel] = connection.to;
  }
  graph_ = Graph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), connections.begin(),
                 static_cast<SwitchId>(switches));
}

std::vector<Wiring::Connection> Wiring::outputs(SwitchId at) const {
  std::vector<Connection> found;
  for (const auto edge : boost::make_iterator_range(out_edges(at, graph_))) found.push_back(graph_[edge]);
  return found;
}

}  // namespace weft
