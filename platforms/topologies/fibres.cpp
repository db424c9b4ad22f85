#include "platforms/topologies/fibres.hpp"

#include <fmt/format.h>

#include "platforms/platform.hpp"

namespace weft {

Platform FibreNetwork::platform() const {
  Platform result;
  result.properties = {{"weft.routing", "shortest-delay"}, {"weft.nodes", std::to_string(map_.nodes)}};
  for (std::size_t node = 0; node < map_.nodes; ++node) result.add_host(fmt::format("n{}", node));
  for (const auto& [a, b, length] : map_.fibres)
    result.join(a, b, result.add_link({fmt::format("fibre-{}-{}", a, b), bandwidth_, length * light_per_metre}));
  return result;
}

}  // namespace weft
