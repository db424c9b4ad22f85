#include "platforms/simgrid/user_file.hpp"

#include <map>

#include <boost/algorithm/string/case_conv.hpp>

#include "core/errors.hpp"
#include "platforms/simgrid/cluster.hpp"
#include "platforms/simgrid/elements.hpp"
#include "platforms/xml_file.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_file = 500'000'000;

/// SimGrid's parser insists on these, and people leave them out.
constexpr std::string_view declarations =
    R"(<?xml version='1.0'?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">)";

std::string without_spaces(std::string text) {
  for (const char* space : {" ", "\u00A0", "\u2009", "\u202F"}) text = replaced(text, space, "");
  return text;
}

/// An attribute's value in SimGrid's spelling.
std::string respelt(std::string_view name, std::string value) {
  if (is_one_of(name, {"radical", "topo_parameters"})) {
    for (const char* dash : {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"})
      value = replaced(value, dash, "-");
    return without_spaces(value);
  }
  if (is_one_of(name, {"latency", "lat", "bb_lat", "loopback_lat"}))
    return without_spaces(replaced(replaced(value, "\u00B5", "u"), "\u03BC", "u"));
  if (is_one_of(name, {"bandwidth", "bw", "bb_bw", "bw_in", "bw_out", "limiter_link", "loopback_bw"}))
    return without_spaces(replaced(replaced(value, "bit/s", "bps"), "/s", "ps"));
  if (is_one_of(name, {"sharing_policy", "bb_sharing_policy", "topology", "direction", "symmetrical"}))
    return boost::to_upper_copy(value);
  return value;
}

bool has_zone_with_two_gateways(const pugi::xml_node& zone) {
  std::map<std::string_view, std::string_view> gateways;
  for (const pugi::xml_node route : zone.children()) {
    if (!is_element(route, {"zoneRoute", "ASroute"})) continue;
    for (const auto& [end, gateway] : {std::pair{"src", "gw_src"}, {"dst", "gw_dst"}}) {
      const std::string_view name = route.attribute(gateway).value();
      if (gateways.try_emplace(route.attribute(end).value(), name).first->second != name) return true;
    }
  }
  return false;
}

/// A routing that SimGrid can run, with the routes that the zone asks for.
std::string working_routing(const pugi::xml_node& zone) {
  // Under Dijkstra, SimGrid crashes on a route that enters a zone by one gateway and leaves by another.
  if (has_routing(zone, {"Dijkstra", "DijkstraCache"}))
    return has_zone_with_two_gateways(zone) ? "Floyd" : "DijkstraCache";
  // SimGrid aborts if it is asked for a route here.
  if (has_routing(zone, {"None"})) return "Full";
  const std::string typed = zone.attribute("routing").value();
  if (!has_routing(zone, {"Full", "Floyd", "Cluster", "Vivaldi", "Wifi"}))
    refuse("routing: expected Full, Floyd, Dijkstra, DijkstraCache, Cluster, Vivaldi or None, got {}", excerpt(typed));
  return typed;
}

/// Returns whether anything has changed.
bool put_right(pugi::xml_node element) {
  bool changed = false;
  const auto set = [&](pugi::xml_attribute attribute, const std::string& value) {
    if (value == attribute.value()) return;
    attribute.set_value(value.c_str());
    changed = true;
  };
  for (const pugi::xml_attribute attribute : element.attributes())
    set(attribute, respelt(attribute.name(), attribute.value()));
  // SimGrid cannot read its own default.
  if (is_element(element, {"link"}) && element.attribute("latency").empty())
    set(element.append_attribute("latency"), "0s");
  if (is_zone(element)) set(element.attribute("routing"), working_routing(element));
  return changed;
}

void check(const pugi::xml_node& element) {
  constexpr std::string_view profiles = "{}: weft does not follow profiles that change over time; remove it";
  for (const char* name : {"availability_file", "speed_file", "state_file", "bandwidth_file", "latency_file"})
    if (*element.attribute(name).value() != '\0') refuse(profiles, name);
  if (is_element(element, {"trace_connect"})) refuse(profiles, element.name());
  if (is_element(element, {"cluster"})) static_cast<void>(Cluster(element));
  if (is_element(element, {"cabinet"})) static_cast<void>(count_radical(element.attribute("radical").value()));
}

/// Copies a file from its start to its end, with some parts replaced. No line moves.
class Rewriter {
 public:
  explicit Rewriter(std::string_view text) : text_(text) {}

  void leave_out(std::size_t from, std::size_t to) { replace(from, to, ""); }

  void insert(std::size_t at, std::string_view addition) { replace(at, at, addition); }

  /// Writes an element's start tag anew, from its attributes.
  void rewrite_tag(const pugi::xml_node& element) {
    std::string tag = fmt::format("<{}", element.name());
    for (const pugi::xml_attribute attribute : element.attributes())
      tag += fmt::format(" {}=\"{}\"", attribute.name(), xml_escaped(attribute.value()));
    std::size_t end = start_of(element);
    // A value in quotes may hold the marks that end a tag.
    for (; text_[end] != '/' && text_[end] != '>'; ++end)
      if (text_[end] == '"' || text_[end] == '\'') end = text_.find(text_[end], end + 1);
    replace(start_of(element), end, tag);
  }

  [[nodiscard]] std::string finish() { return std::move(result_.append(text_.substr(copied_))); }

  [[nodiscard]] static std::size_t start_of(const pugi::xml_node& element) {
    return static_cast<std::size_t>(element.offset_debug() - 1);
  }

 private:
  void replace(std::size_t from, std::size_t to, std::string_view replacement) {
    result_.append(text_.substr(copied_, from - copied_)).append(replacement);
    result_.append(static_cast<std::size_t>(std::ranges::count(text_.substr(from, to - from), '\n')), '\n');
    copied_ = to;
  }

  std::string_view text_;
  std::string result_{declarations};
  std::size_t copied_ = 0;
};

}  // namespace

std::string checked_simgrid_xml(const Path& file) {
  // As bytes, which is how SimGrid reads it, so that the elements' offsets are the file's.
  const XmlFile xml(file, "platform", largest_file, pugi::encoding_utf8);
  const pugi::xml_node root = xml.root();
  if (root.attribute("version").as_double() < 4)
    refuse("{}: format version {} is too old; convert the file with simgrid_update_xml", xml.place(root),
           root.attribute("version").as_string("0"));
  // SimGrid 4.0 crashes on a torus, fat tree or dragonfly that is in no zone.
  const pugi::xml_node lone_cluster = is_element(root.last_child(), {"cluster"}) ? root.last_child() : pugi::xml_node();
  Rewriter copy(xml.text());
  // SimGrid's parser takes no byte-order mark.
  copy.leave_out(0, Rewriter::start_of(root));
  xml.for_each_element([&](const pugi::xml_node& element) {
    // weft sets up the engine itself.
    if (is_element(element, {"config"}) && element.next_sibling().type() == pugi::node_element)
      copy.leave_out(Rewriter::start_of(element), Rewriter::start_of(element.next_sibling()));
    if (is_element(element, {"config"}) || is_element(element.parent(), {"config"})) return;
    if (element == lone_cluster) copy.insert(Rewriter::start_of(element), R"(<zone id="weft-world" routing="Full">)");
    if (put_right(element)) copy.rewrite_tag(element);
    check(element);
  });
  if (!lone_cluster.empty()) copy.insert(xml.text().rfind("</platform"), "</zone>");
  return copy.finish();
}

}  // namespace weft
