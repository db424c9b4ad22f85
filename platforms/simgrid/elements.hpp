#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include <pugixml.hpp>

#include "core/text.hpp"

namespace weft {

[[nodiscard]] inline bool is_element(const pugi::xml_node& node, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, std::string_view(node.name())) != names.end();
}

/// `AS` is the older name.
[[nodiscard]] inline bool is_zone(const pugi::xml_node& node) { return is_element(node, {"zone", "AS"}); }

[[nodiscard]] inline bool has_routing(const pugi::xml_node& zone, std::initializer_list<std::string_view> names) {
  return is_one_of(zone.attribute("routing").value(), names);
}

}  // namespace weft
