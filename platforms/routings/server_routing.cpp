#include "platforms/routings/server_routing.hpp"

namespace weft {

Header ServerRouting::in_plane(const Header& header) const {
  Header inner{.from = servers_->nic_host(header.from, header.rail),
               .to = servers_->nic_host(header.to, header.rail),
               .detour = header.detour,
               .draw = header.draw};
  if (header.hops < hops_to_topology()) return inner;
  inner.hops = header.hops - 1;
  inner.arrived_by = header.arrived_by;
  inner.arrived_by.channel -= plane_of(header);
  return inner;
}

void ServerRouting::add_ways(const Header& header, Ways& ways) const {
  if (header.hops == 0) return ways.push_back({Servers::out_of(header.from), any_class});
  if (has_arrived(header)) return;
  const std::size_t first = ways.size();
  if (!stays_inside(header)) between_nics_->add_ways(in_plane(header), ways);
  for (Way& way : std::span(ways).subspan(first)) way.channel += plane_of(header);
  if (ways.size() == first) ways.push_back({Servers::into(header.to), any_class});
}

bool ServerRouting::reaches(Header& header) const {
  if (stays_inside(header)) return true;
  Header inner = in_plane(header);
  const bool has_way = between_nics_->reaches(inner);
  header.detour = inner.detour;
  return has_way;
}

Header ServerRouting::header_for(NodeId from, NodeId to, std::uint64_t draw) const {
  const Header inner = between_nics_->header_for(servers_->nic_host(from), servers_->nic_host(to), draw);
  return {.from = from, .to = to, .detour = inner.detour, .draw = draw};
}

void ServerRouting::choose_minimal_or_valiant(Header& header, const QueueLength& queue) const {
  if (stays_inside(header)) return;
  Header inner = in_plane(header);
  between_nics_->choose_minimal_or_valiant(inner, [&](Way way) {
    way.channel += plane_of(header);
    return queue(way);
  });
  header.detour = inner.detour;
}

}  // namespace weft
