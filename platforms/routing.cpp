#include "platforms/routing.hpp"

namespace weft {

void Routing::extend(Route& route, NodeId from, NodeId to) const {
  Header header{from, to};
  for (auto ways = ways_on(header); !ways.empty(); ways = ways_on(header)) {
    route.push_back(ways.front().channel);
    header = header.after(ways.front());
  }
}

std::vector<Way> FixedRouting::ways_on(const Header& header) const {
  Route route;
  extend(route, header.from, header.to);
  if (header.hops == route.size()) return {};
  return {{route[header.hops]}};
}

}  // namespace weft
