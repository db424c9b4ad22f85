#include "platforms/platform.hpp"

#include "core/errors.hpp"

namespace weft {

VertexId Platform::add_host(std::string name, std::size_t cores) {
  vertices.push_back({std::move(name), cores});
  return vertices.size() - 1;
}

LinkId Platform::add_link(Link link) {
  links.push_back(std::move(link));
  return links.size() - 1;
}

void Platform::adopt(const LoadedPlatform& file) {
  for (Link& link : links) {
    const auto found = file.link(link.name);
    if (!found) refuse("there is no link {}", link.name);
    if (found->sharing != link.sharing) refuse("link {}: only bandwidth and latency may change", link.name);
    check_times(*found);
    if (link.use == LinkUse::inside_switch && !found->has_times_of(link))
      refuse("link {}: stands for the inside of a switch, and cannot take time", link.name);
    if (link.use == LinkUse::latency_only && found->bandwidth != link.bandwidth)
      refuse("link {}: only its latency may change, as what it carries has no size", link.name);
    link.bandwidth = found->bandwidth;
    link.latency = found->latency;
  }
}

}  // namespace weft
