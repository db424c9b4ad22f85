#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/graphml.hpp"
#include "platforms/topologies/fibre_map.hpp"

namespace weft {
namespace {

constexpr std::size_t most_named = 20;
constexpr Metres earth_radius = 6371e3;

struct Position {
  double latitude;  ///< In radians.
  double longitude;
};

std::optional<Position> position_of(const Graphml::Element& node) {
  const auto angle = [](const std::string& text, const char* name, double most) {
    const auto degrees = parse_number(replaced(text, ",", "."));
    if (!degrees || std::abs(*degrees) > most)
      refuse("{}: expected degrees from -{} to {}, got {}", name, most, most, excerpt(text));
    return *degrees * std::numbers::pi / 180;
  };
  const std::string* latitude = node.attribute({"latitude", "lat"});
  const std::string* longitude = node.attribute({"longitude", "lon", "lng", "long"});
  if (latitude == nullptr || longitude == nullptr) return {};
  return Position{angle(*latitude, "latitude", 90), angle(*longitude, "longitude", 360)};
}

Metres great_circle(const Position& a, const Position& b) {
  const auto haversine = [](double angle) { return std::pow(std::sin(angle / 2), 2); };
  const double chord = haversine(a.latitude - b.latitude) +
                       std::cos(a.latitude) * std::cos(b.latitude) * haversine(a.longitude - b.longitude);
  return 2 * earth_radius * std::asin(std::sqrt(std::min(1.0, chord)));
}

std::optional<Metres> stated_length(const Graphml::Element& edge) {
  std::optional<Metres> length;
  if (const std::string* text = edge.attribute({"length", "length_m", "distance"}))
    length = parse_quantity(*text, Unit::metres);
  if (const std::string* text = edge.attribute({"length_km", "distance_km"}))
    length = 1e3 * parse_quantity(*text, Unit::none);
  if (length && *length < 0) refuse("length: must be at least 0");
  return length;
}

class Reader {
 public:
  Reader(const Path& file, std::size_t most_nodes) : graph_(file) {
    if (graph_.nodes.size() < 2 || graph_.nodes.size() > most_nodes)
      refuse("{}: expected from 2 to {} nodes, got {}", file.string(), most_nodes, graph_.nodes.size());
  }

  [[nodiscard]] FibreMap map(std::optional<Metres> unknown_length) const {
    std::map<std::pair<std::size_t, std::size_t>, Metres> shortest;
    std::set<std::size_t> unplaced;
    for (const Graphml::Edge& edge : graph_.edges) {
      const std::size_t a = edge.source;
      const std::size_t b = edge.target;
      if (a == b) continue;
      std::optional<Metres> length = read(edge, stated_length);
      if (!length && position(a) && position(b)) length = great_circle(*position(a), *position(b));
      for (const std::size_t end : {a, b})
        if (!length && !unknown_length && !position(end)) unplaced.insert(end);
      Metres& kept = shortest.try_emplace(std::minmax(a, b), infinity).first->second;
      kept = std::min(kept, length.value_or(unknown_length.value_or(0)));
    }
    refuse_nodes(
        unplaced,
        "has no coordinates; give it Latitude and Longitude, give its edges a length, or set `unknown_length`");
    FibreMap result{graph_.nodes.size()};
    for (const auto& [ends, length] : shortest) result.fibres.push_back({ends.first, ends.second, length});
    check_connected(result);
    return result;
  }

 private:
  template <class Value>
  [[nodiscard]] Value read(const Graphml::Element& element, Value (*value_in)(const Graphml::Element&)) const {
    try {
      return value_in(element);
    } catch (const InputError& error) {
      refuse("{}: {}", graph_.place(element), error.what());
    }
  }

  [[nodiscard]] std::optional<Position> position(std::size_t node) const {
    return read(graph_.nodes[node], position_of);
  }

  [[nodiscard]] std::string name(std::size_t node) const {
    const std::string id = excerpt(graph_.nodes[node].xml.attribute("id").value());
    const std::string* label = graph_.nodes[node].attribute({"label", "name"});
    return label != nullptr ? fmt::format("{} (id {})", excerpt(*label), id) : id;
  }

  void refuse_nodes(const std::set<std::size_t>& nodes, const std::string& fault) const {
    std::vector<std::string> lines;
    for (const std::size_t node : nodes)
      if (lines.size() < most_named)
        lines.push_back(fmt::format("{}: node {}: {}", graph_.place(graph_.nodes[node]), name(node), fault));
    if (!lines.empty()) refuse("{}", fmt::join(lines, "\n"));
  }

  void check_connected(const FibreMap& map) const {
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> graph(map.nodes);
    for (const auto& fibre : map.fibres) add_edge(fibre.a, fibre.b, graph);
    std::vector<std::size_t> parts(map.nodes);
    connected_components(graph, parts.data());
    const auto largest =
        std::ranges::max_element(parts, {}, [&](std::size_t part) { return std::ranges::count(parts, part); });
    std::set<std::size_t> cut_off;
    for (std::size_t node = 0; node < map.nodes; ++node)
      if (parts[node] != *largest) cut_off.insert(node);
    refuse_nodes(cut_off, fmt::format("is not connected to node {}; add an edge, or remove it",
                                      name(static_cast<std::size_t>(largest - parts.begin()))));
  }

  Graphml graph_;
};

}  // namespace

FibreMap read_graphml(const Path& file, std::optional<Metres> unknown_length, std::size_t most_nodes) {
  return Reader(file, most_nodes).map(unknown_length);
}

}  // namespace weft
