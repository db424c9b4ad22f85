#include "platforms/wiring.hpp"

#include <numeric>

namespace weft {

Wiring::Wiring(std::size_t switches, std::vector<SwitchId> homes, std::vector<Connection> connections)
    : connections_(connections.size()), first_outputs_(switches + 1), homes_(std::move(homes)) {
  std::vector<std::uint32_t> inputs(switches);
  for (Connection& connection : connections) {
    connection.output_port = first_outputs_[connection.from + 1]++;
    connection.input_port = inputs[connection.to]++;
    if (connection.channel >= far_ends_.size()) far_ends_.resize(connection.channel + 1);
    far_ends_[connection.channel] = connection.to;
  }
  std::partial_sum(first_outputs_.begin(), first_outputs_.end(), first_outputs_.begin());
  for (const Connection& connection : connections)
    connections_[first_outputs_[connection.from] + connection.output_port] = connection;
}

}  // namespace weft
