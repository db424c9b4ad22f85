#include "platforms/edited_file.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/formats.hpp"
#include "platforms/platform.hpp"
#include "platforms/xml_file.hpp"

namespace weft {
namespace {

using Name = std::string_view;
/// Two ends, in alphabetical order, and the link between them.
using Hop = std::tuple<Name, Name, Name>;

Hop hop_between(Name a, Name b, Name link) { return {std::min(a, b), std::max(a, b), link}; }

class Comparison {
 public:
  Comparison(const Platform& platform, const Path& file)
      : platform_(&platform), xml_(file, "platform", std::string::npos, pugi::encoding_utf8) {
    const auto& vertices = platform.vertices;
    for (VertexId from = 0; from < vertices.size(); ++from) {
      cores_.emplace(vertices[from].name, vertices[from].cores);
      for (const Platform::Edge& edge : vertices[from].edges)
        hops_.insert(hop_between(vertices[from].name, vertices[edge.to].name, platform.links[edge.link].name));
    }
    for (const Link& link : platform.links) links_.insert(link.name);
  }

  void check() {
    const pugi::xml_node zone =
        xml_.root().find_child([](pugi::xml_node node) { return is_one_of(node.name(), {"zone", "AS"}); });
    check_properties(zone);
    for (const pugi::xml_node element : xml_.root().children())
      if (element != zone && !is_one_of(element.name(), {"config", ""})) note_addition(element);
    // Under any other rule, the file would have no route of several hops.
    if (!is_one_of(zone.attribute("routing").value(), {"DijkstraCache", "Floyd"}))
      note(zone, "the zone's routing must stay DijkstraCache, as weft follows only the rule in weft.routing");
    for (const pugi::xml_node element : zone.children()) check_element(element);

    // What is missing comes first, as a renamed element is an added one too.
    if (!links_.empty()) fail(zone, fmt::format("there is no link {}", *links_.begin()));
    if (!cores_.empty())
      fail(zone,
           fmt::format("there is no {} {}", cores_.begin()->second > 0 ? "host" : "router", cores_.begin()->first));
    if (!fault_.empty()) fail(faulty_, fault_);
    if (!hops_.empty()) {
      const auto& [a, b, link] = *hops_.begin();
      fail(zone, fmt::format("there is no route between {} and {} over the link {}", a, b, link));
    }
  }

 private:
  [[noreturn]] void fail(pugi::xml_node element, const std::string& fault) const {
    refuse(
        "{}: {}; edit only bandwidths and latencies, in a copy of the file that `weft platform` writes for this "
        "scenario, or run any other fabric with `system: network`",
        xml_.place(element.empty() ? xml_.root() : element), fault);
  }

  void note(pugi::xml_node element, std::string fault) {
    if (!fault_.empty()) return;
    faulty_ = element;
    fault_ = std::move(fault);
  }

  void note_addition(pugi::xml_node element) {
    const Name id = element.attribute("id").value();
    const std::string ends =
        fmt::format("from {} to {}", element.attribute("src").value(), element.attribute("dst").value());
    note(element, fmt::format("the {} {} is not part of this system", element.name(), id.empty() ? ends : id));
  }

  void check_properties(pugi::xml_node zone) const {
    for (const auto& [key, expected] : platform_->properties) {
      const pugi::xml_node property = zone.find_child_by_attribute("prop", "id", key.c_str());
      if (const Name found = property.attribute("value").as_string("missing"); found != expected)
        fail(property.empty() ? zone : property,
             fmt::format("the zone's property {} is {}, and the scenario needs {}", key, found, expected));
    }
  }

  void check_element(pugi::xml_node element) {
    const Name kind = element.name();
    if (kind == "host" || kind == "router")
      check_vertex(element);
    else if (kind == "route")
      check_route(element);
    else if (kind == "link" ? links_.erase(element.attribute("id").value()) == 0 : !is_one_of(kind, {"prop", ""}))
      note_addition(element);
  }

  void check_vertex(pugi::xml_node element) {
    const Name name = element.attribute("id").value();
    const auto expected = cores_.extract(name);
    if (expected.empty()) return note_addition(element);
    const bool is_host = Name(element.name()) == "host";
    if (is_host != (expected.mapped() > 0))
      return note(element, fmt::format("{} is a {} in this system", name, is_host ? "router" : "host"));
    if (!is_host) return;
    if (element.attribute("core").as_ullong(1) != expected.mapped())
      note(element, fmt::format("host {}: core: the scenario needs {}", name, expected.mapped()));
    if (element.attribute("speed").value() != host_speed)
      note(element, fmt::format("host {}: speed: weft does not follow it, so leave it at {}", name, host_speed));
    for (const pugi::xml_node part : element.children())
      if (!is_one_of(part.name(), {"prop", ""})) note_addition(part);
  }

  void check_route(pugi::xml_node route) {
    const Name from = route.attribute("src").value();
    const Name to = route.attribute("dst").value();
    const pugi::xml_node link = route.child("link_ctn");
    if (is_one_of(route.attribute("symmetrical").value(), {"NO", "no"}))
      note(route, fmt::format("the route from {} to {} must hold both ways", from, to));
    if (!link.next_sibling("link_ctn").empty() || hops_.erase(hop_between(from, to, link.attribute("id").value())) == 0)
      note(route, fmt::format("the route from {} to {} is not one of this system's", from, to));
  }

  const Platform* platform_;
  XmlFile xml_;
  // What the file has yet to show.
  std::map<Name, std::size_t> cores_;  ///< By host or router.
  std::set<Name> links_;
  std::set<Hop> hops_;
  // The first fault in the file.
  pugi::xml_node faulty_;
  std::string fault_;
};

}  // namespace

void check_edited_file(const Platform& platform, const Path& file) { Comparison(platform, file).check(); }

}  // namespace weft
