#include "platforms/simgrid/cabling.hpp"

#include <algorithm>

#include "platforms/simgrid/elements.hpp"

namespace weft {
namespace {

bool is_hub_zone(const pugi::xml_node& element) {
  return is_element(element, {"cluster"}) || (is_zone(element) && has_routing(element, {"Cluster", "Vivaldi", "Wifi"}));
}

std::uint64_t crossing(std::uint32_t place, std::uint32_t link) { return std::uint64_t{place} << 32U | link; }

/// The name of the half of a split-duplex link that a `<link_ctn>` takes, or else of the whole link.
std::string link_name(const pugi::xml_node& step, bool is_way_back) {
  std::string id = step.attribute("id").value();
  const std::string_view direction = step.attribute("direction").as_string("NONE");
  if (direction == "NONE") return id;
  return id + ((direction == "UP") != is_way_back ? "_UP" : "_DOWN");
}

}  // namespace

Cabling::Cabling(const XmlFile& file, const PlatformContents& platform)
    : links_(platform.link_numbers()), is_between_places_(platform.links.size()) {
  file.for_each_element([&](const pugi::xml_node& element) {
    if (is_hub_zone(element)) add_hub(element);
    if (is_element(element, {"link"}) && !is_hub_zone(element.parent()))
      outside_hubs_.insert(element.attribute("id").value());
  });
  for (const auto& [name, zone] : platform.hosts) {
    if (const auto hub = hubs_.find(platform.zones[zone]); hub != hubs_.end()) named_places_[name] = hub->second;
    homes_.push_back(place_named(name));
  }
  file.for_each_element([&](const pugi::xml_node& element) {
    if (is_element(element, {"route", "zoneRoute", "ASroute", "bypassRoute", "bypassZoneRoute", "bypassASroute"}))
      add_route(element);
    // A Vivaldi zone joins the zones in it by their routers of this name.
    if (has_routing(element.parent(), {"Vivaldi"}) && (is_zone(element) || is_element(element, {"cluster"}))) {
      const Place gateway = place_named(std::string("router_") + element.attribute("id").value());
      const Place hub = hubs_.at(element.parent().attribute("id").value());
      add_way(gateway, hub, {});
      add_way(hub, gateway, {});
    }
  });
  close_up();
}

Cabling::Place Cabling::new_place() {
  places_.emplace_back();
  return static_cast<Place>(places_.size() - 1);
}

Cabling::Place Cabling::place_named(const std::string& name) {
  const auto [entry, is_new] = named_places_.try_emplace(name);
  if (is_new) entry->second = new_place();
  return entry->second;
}

void Cabling::add_hub(const pugi::xml_node& zone) {
  const auto text = [&](const char* name) { return std::string(zone.attribute(name).value()); };
  const Place hub = new_place();
  places_[hub].is_hub = true;
  hubs_[text("id")] = hub;
  for (const pugi::xml_node router : zone.children("router")) named_places_[router.attribute("id").value()] = hub;
  if (is_zone(zone)) return;
  const std::string router = text("router_id");
  named_places_[router.empty() ? text("prefix") + text("id") + "_router" + text("suffix") : router] = hub;
}

void Cabling::add_route(const pugi::xml_node& route) {
  const bool joins_zones = !route.attribute("gw_src").empty();
  const Place source = place_named(route.attribute(joins_zones ? "gw_src" : "src").value());
  const Place destination = place_named(route.attribute(joins_zones ? "gw_dst" : "dst").value());
  const auto links = [&](bool is_way_back) {
    LinkList list;
    for (const pugi::xml_node step : route.children("link_ctn")) {
      const auto half = links_.find(link_name(step, is_way_back));
      list.push_back(half != links_.end() ? half->second : links_.at(step.attribute("id").value()));
      if (outside_hubs_.contains(step.attribute("id").value())) is_between_places_[list.back()] = true;
    }
    if (is_way_back) std::ranges::reverse(list);
    return list;
  };
  if (source == destination && !places_[source].is_hub) return;
  add_way(source, destination, links(false));
  const bool is_bypass = std::string_view(route.name()).starts_with("bypass");
  if (!is_bypass && !same_name(route.attribute("symmetrical").value(), "NO")) add_way(destination, source, links(true));
}

void Cabling::add_way(Place from, Place to, const LinkList& links) {
  // Routes from one place share the points up to which they start alike.
  Place point = from;
  for (const std::uint32_t link : links) {
    const auto [entry, is_new] = crossings_.try_emplace(crossing(point, link));
    if (is_new) entry->second = new_place();
    point = entry->second;
  }
  places_[point].same_as.push_back(to);
  places_[to].reached_from.push_back(from);
}

void Cabling::close_up() {
  std::vector<std::vector<Place>> closed(places_.size());
  std::vector<Place> seen_from(places_.size(), ~Place{0});
  for (Place start = 0; start < places_.size(); ++start) {
    std::vector<Place>& found = closed[start];
    found = {start};
    seen_from[start] = start;
    for (std::size_t i = 0; i < found.size(); ++i)
      for (const Place next : places_[found[i]].same_as)
        if (std::exchange(seen_from[next], start) != start) found.push_back(next);
    std::ranges::sort(found);
  }
  for (Place place = 0; place < places_.size(); ++place) places_[place].same_as = std::move(closed[place]);
}

bool Cabling::may_join(std::size_t from, std::size_t to) {
  if (std::exchange(destination_, homes_[to]) != homes_[to]) {
    reaches_destination_.assign(places_.size(), false);
    reaches_destination_[homes_[to]] = true;
    std::vector<Place> found{homes_[to]};
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Place earlier : places_[found[i]].reached_from) {
        if (!reaches_destination_[earlier]) found.push_back(earlier);
        reaches_destination_[earlier] = true;
      }
    }
  }
  return reaches_destination_[homes_[from]];
}

bool Cabling::put_in_travel_order(std::size_t from, std::size_t to, LinkList& links) {
  dead_ends_.clear();
  return walk(homes_[from], homes_[to], links, 0);
}

std::optional<Cabling::Place> Cabling::across(Place from, std::uint32_t link) const {
  if (const auto found = crossings_.find(crossing(from, link)); found != crossings_.end()) return found->second;
  return {};
}

bool Cabling::walk(Place from, Place to, LinkList& links, std::size_t crossed) {
  const std::vector<Place>& here = places_[from].same_as;
  if (crossed == links.size()) return std::ranges::binary_search(here, to);
  if (dead_ends_.contains({from, crossed})) return false;
  const auto slot = links.begin() + static_cast<std::ptrdiff_t>(crossed);
  for (auto candidate = slot; candidate != links.end(); ++candidate) {
    std::rotate(slot, candidate, candidate + 1);
    for (const Place place : here) {
      if (places_[place].is_hub && !is_between_places_[*slot] && walk(place, to, links, crossed + 1)) return true;
      if (const auto next = across(place, *slot); next && walk(*next, to, links, crossed + 1)) return true;
    }
    std::rotate(slot, slot + 1, candidate + 1);
  }
  dead_ends_.emplace(from, crossed);
  return false;
}

}  // namespace weft
