#include "platforms/platform.hpp"

#include "core/errors.hpp"

namespace weft {

VertexId Platform::add_host(std::string name, std::size_t cores) {
  return boost::add_vertex(Vertex{std::move(name), cores}, graph);
}

LinkId Platform::add_link(Link link) {
  links.push_back(std::move(link));
  return links.size() - 1;
}

void Platform::join(VertexId from, VertexId to, LinkId link) { boost::add_edge(from, to, Edge{link}, graph); }

void Platform::adopt(const LoadedPlatform& file) {
  constexpr std::string_view advice = "edit a copy of the file that `weft platform` writes for this scenario";
  for (const auto& [key, expected] : properties) {
    const auto found = file.property(key);
    if (found != expected)
      refuse("the zone's property {} is {}, and the scenario needs {}; {}", key, found.value_or("missing"), expected,
             advice);
  }
  for (Link& link : links) {
    const auto found = file.link(link.name);
    if (!found) refuse("there is no link {}; {}", link.name, advice);
    if (found->sharing != link.sharing) refuse("link {}: only bandwidth and latency may change", link.name);
    check_times(*found);
    link = *found;
  }
}

}  // namespace weft
