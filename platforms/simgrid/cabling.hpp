#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "platforms/link.hpp"
#include "platforms/xml_file.hpp"

namespace weft {

/// Which links lead from where to where, by the routes that a platform file declares. A zone whose routes SimGrid works
/// out by a rule, such as a cluster, is one place: a hub, inside which any of its links may be crossed.
class Cabling {
 public:
  Cabling(const XmlFile& file, const PlatformContents& platform);

  /// Whether any chain of routes leads from one host to the other. It is quick while `to` stays the same.
  [[nodiscard]] bool may_join(std::size_t from, std::size_t to);

  /// Sorts links into a walk from one host to another, with no change where they already are one. False if there is
  /// none.
  [[nodiscard]] bool put_in_travel_order(std::size_t from, std::size_t to, LinkList& links);

 private:
  /// A host, a router, a hub, or a point between two links of a route.
  using Place = std::uint32_t;

  struct Surroundings {
    bool is_hub = false;
    std::vector<Place> same_as{};  ///< Reached over no link. In the end it is sorted, and holds the place itself.
    std::vector<Place> reached_from{};
  };

  Place new_place();
  Place place_named(const std::string& name);
  void add_hub(const pugi::xml_node& zone);
  void add_route(const pugi::xml_node& route);
  void add_way(Place from, Place to, const LinkList& links);
  void close_up();
  [[nodiscard]] std::optional<Place> across(Place from, std::uint32_t link) const;
  bool walk(Place from, Place to, LinkList& links, std::size_t crossed);

  LinkNumbers links_;
  std::unordered_set<std::string> outside_hubs_;  ///< The names of the links that are declared there.
  std::vector<bool> is_between_places_;           ///< By link. The others are inside hubs.
  std::vector<Surroundings> places_;
  std::unordered_map<std::string, Place> named_places_;
  std::unordered_map<std::string, Place> hubs_;         ///< By zone.
  std::unordered_map<std::uint64_t, Place> crossings_;  ///< By place and link.
  std::vector<Place> homes_;                            ///< By host.

  std::optional<Place> destination_;
  std::vector<bool> reaches_destination_;
  std::set<std::pair<Place, std::size_t>> dead_ends_;  ///< Of the current walk, with the links crossed.
};

}  // namespace weft
