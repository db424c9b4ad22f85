#include "platforms/routing.hpp"

#include <stdexcept>

namespace weft {
namespace {

template <class Pick>
void follow(const Routing& routing, Route& route, Header header, const Pick& pick) {
  thread_local Ways ways;  // Keeps its memory from one route to the next.
  while (true) {
    ways.clear();
    routing.add_ways(header, ways);
    if (ways.empty()) return;
    header = header.after(ways[pick(header, ways.size())]);
    route.push_back(header.arrived_by.channel);
  }
}

}  // namespace

VcRange Routing::vcs_of(VcClass vc_class, std::uint32_t virtual_channels) const {
  if (vc_class == any_class) return {0, virtual_channels};
  const std::uint32_t first = vc_class * virtual_channels / classes();
  return {first, (vc_class + 1U) * virtual_channels / classes() - first};
}

void Routing::extend(Route& route, NodeId from, NodeId to) const {
  follow(*this, route, {from, to}, [](const Header&, std::size_t) { return std::size_t{0}; });
}

void Routing::extend_by_chance(Route& route, Header header) const {
  follow(*this, route, header, [](const Header& here, std::size_t count) { return here.pick(count); });
}

std::size_t Routing::follow_by_chance(Header& header, std::span<Way> ways) const {
  thread_local Ways offered;
  std::size_t count = 0;
  for (; count < ways.size(); ++count) {
    offered.clear();
    add_ways(header, offered);
    if (offered.empty()) break;
    header = header.after(ways[count] = offered[header.pick(offered.size())]);
  }
  return count;
}

std::size_t FixedRouting::follow_by_chance(Header& header, std::span<Way> ways) const {
  thread_local Route route;
  route.clear();
  extend(route, header.from, header.to);
  std::size_t count = 0;
  for (; count < ways.size() && header.hops < route.size(); ++count)
    header = header.after(ways[count] = {route[header.hops]});
  return count;
}

void FixedRouting::add_ways(const Header& header, Ways& ways) const {
  Route route;
  extend(route, header.from, header.to);
  if (header.hops < route.size()) ways.push_back({route[header.hops]});
}

}  // namespace weft
