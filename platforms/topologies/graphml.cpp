#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <sstream>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/graphml.hpp>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/topologies/fibre_map.hpp"
#include "platforms/xml_file.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_file = 20'000'000;
constexpr std::size_t most_named = 20;
constexpr Metres earth_radius = 6371e3;

/// By name, in lower case.
using Attributes = std::map<std::string, std::string>;

const std::string* first_of(const Attributes& attributes, std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (const auto found = attributes.find(name); found != attributes.end()) return &found->second;
  return nullptr;
}

/// Takes attributes as text, whatever type the file declares, so that they may carry units.
class Network : public boost::mutate_graph {
 public:
  struct Edge {
    std::size_t a;
    std::size_t b;
    Attributes attributes{};
  };

  explicit Network(bool directed) : directed_(directed) {}

  bool is_directed() const override { return directed_; }
  boost::any do_add_vertex() override {
    nodes.emplace_back();
    return nodes.size() - 1;
  }
  std::pair<boost::any, bool> do_add_edge(boost::any source, boost::any target) override {
    edges.push_back({index(source), index(target)});
    return {edges.size() - 1, true};
  }
  void set_graph_property(const std::string& /*name*/, const std::string& /*value*/,
                          const std::string& /*type*/) override {}
  void set_vertex_property(const std::string& name, boost::any node, const std::string& value,
                           const std::string& /*type*/) override {
    set(nodes[index(node)], name, value);
  }
  void set_edge_property(const std::string& name, boost::any edge, const std::string& value,
                         const std::string& /*type*/) override {
    set(edges[index(edge)].attributes, name, value);
  }

  std::vector<Attributes> nodes;
  std::vector<Edge> edges;

 private:
  static std::size_t index(const boost::any& handle) { return boost::any_cast<std::size_t>(handle); }
  static void set(Attributes& attributes, const std::string& name, const std::string& value) {
    if (!trimmed(value).empty()) attributes[lower_case(name)] = value;
  }

  bool directed_;
};

struct Position {
  double latitude;  ///< In radians.
  double longitude;
};

std::optional<Position> position_of(const Attributes& node) {
  const auto angle = [](const std::string& text, const char* name, double most) {
    const auto degrees = parse_number(replaced(text, ",", "."));
    if (!degrees || std::abs(*degrees) > most)
      refuse("{}: expected degrees from -{} to {}, got {}", name, most, most, excerpt(text));
    return *degrees * std::numbers::pi / 180;
  };
  const std::string* latitude = first_of(node, {"latitude", "lat"});
  const std::string* longitude = first_of(node, {"longitude", "lon", "lng", "long"});
  if (latitude == nullptr || longitude == nullptr) return {};
  return Position{angle(*latitude, "latitude", 90), angle(*longitude, "longitude", 360)};
}

Metres great_circle(const Position& a, const Position& b) {
  const auto haversine = [](double angle) { return std::pow(std::sin(angle / 2), 2); };
  const double chord = haversine(a.latitude - b.latitude) +
                       std::cos(a.latitude) * std::cos(b.latitude) * haversine(a.longitude - b.longitude);
  return 2 * earth_radius * std::asin(std::sqrt(std::min(1.0, chord)));
}

std::optional<Metres> stated_length(const Attributes& edge) {
  std::optional<Metres> length;
  if (const std::string* text = first_of(edge, {"length", "length_m", "distance"}))
    length = parse_quantity(*text, Unit::metres);
  if (const std::string* text = first_of(edge, {"length_km", "distance_km"}))
    length = 1e3 * parse_quantity(*text, Unit::none);
  if (length && *length < 0) refuse("length: must be at least 0");
  return length;
}

/// Boost.Graph reads the network. The XML beside it gives the ids and lines that messages need.
class Reader {
 public:
  Reader(const Path& file, std::size_t most_nodes)
      : xml_(file, "graphml", largest_file),
        graph_(xml_.root().child("graph")),
        network_(std::string_view(graph_.attribute("edgedefault").value()) == "directed") {
    std::set<std::string_view> ids;
    for (const pugi::xml_node node : graph_.children("node")) {
      if (!ids.insert(node.attribute("id").value()).second)
        refuse("{}: node {}: is given twice", xml_.place(node), excerpt(node.attribute("id").value()));
      nodes_.push_back(node);
    }
    if (nodes_.size() < 2 || nodes_.size() > most_nodes)
      refuse("{}: expected from 2 to {} nodes, got {}", file.string(), most_nodes, nodes_.size());
    for (const pugi::xml_node edge : graph_.children("edge")) {
      for (const char* end : {"source", "target"})
        if (!ids.contains(edge.attribute(end).value()))
          refuse("{}: {}: there is no node {}", xml_.place(edge), end, excerpt(edge.attribute(end).value()));
      edges_.push_back(edge);
    }
    // Boost insists on it, and people leave it out.
    if (graph_.attribute("edgedefault").empty()) graph_.append_attribute("edgedefault") = "undirected";
    std::stringstream text;
    xml_.root().print(text, "", pugi::format_raw);
    try {
      boost::read_graphml(text, network_, 0);
    } catch (const std::exception& error) {
      refuse("{}: is not valid GraphML: {}", file.string(), one_line(error.what()));
    }
  }

  [[nodiscard]] FibreMap map(std::optional<Metres> unknown_length) const {
    std::map<std::pair<std::size_t, std::size_t>, Metres> shortest;
    std::set<std::size_t> unplaced;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      const auto& [a, b, attributes] = network_.edges[i];
      if (a == b) continue;
      std::optional<Metres> length = at(edges_[i], [&] { return stated_length(network_.edges[i].attributes); });
      if (!length && position(a) && position(b)) length = great_circle(*position(a), *position(b));
      for (const std::size_t end : {a, b})
        if (!length && !unknown_length && !position(end)) unplaced.insert(end);
      Metres& kept = shortest.try_emplace(std::minmax(a, b), infinity).first->second;
      kept = std::min(kept, length.value_or(unknown_length.value_or(0)));
    }
    refuse_nodes(
        unplaced,
        "has no coordinates; give it Latitude and Longitude, give its edges a length, or set `unknown_length`");
    FibreMap result{nodes_.size()};
    for (const auto& [ends, length] : shortest) result.fibres.push_back({ends.first, ends.second, length});
    check_connected(result);
    return result;
  }

 private:
  template <class Read>
  std::invoke_result_t<Read> at(const pugi::xml_node& element, const Read& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      refuse("{}: {}", xml_.place(element), error.what());
    }
  }

  [[nodiscard]] std::optional<Position> position(std::size_t node) const {
    return at(nodes_[node], [&] { return position_of(network_.nodes[node]); });
  }

  [[nodiscard]] std::string name(std::size_t node) const {
    const std::string id = excerpt(nodes_[node].attribute("id").value());
    const std::string* label = first_of(network_.nodes[node], {"label", "name"});
    return label != nullptr ? fmt::format("{} (id {})", excerpt(*label), id) : id;
  }

  void refuse_nodes(const std::set<std::size_t>& nodes, const std::string& fault) const {
    std::vector<std::string> lines;
    for (const std::size_t node : nodes)
      if (lines.size() < most_named)
        lines.push_back(fmt::format("{}: node {}: {}", xml_.place(nodes_[node]), name(node), fault));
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

  XmlFile xml_;
  pugi::xml_node graph_;
  Network network_;
  std::vector<pugi::xml_node> nodes_;
  std::vector<pugi::xml_node> edges_;
};

}  // namespace

FibreMap read_graphml(const Path& file, std::optional<Metres> unknown_length, std::size_t most_nodes) {
  return Reader(file, most_nodes).map(unknown_length);
}

}  // namespace weft
