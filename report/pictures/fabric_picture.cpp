#include "report/pictures/fabric_picture.hpp"

#include "platforms/neighbours.hpp"
#include "report/pictures/layout.hpp"

namespace weft {
namespace {

// The distances between the dots of a picture by class.
constexpr double level_height = 190;
constexpr double column_width = 560;

/// The hosts come first and lowest. A dot stands above the one that it is reached from, or further right.
std::vector<Picture::Dot> dots_of(const FabricGraph& classes) {
  Neighbours graph(classes.vertices);
  for (const FabricGraph::Edge& edge : classes.edges) graph.join(edge.from, edge.to);
  const std::vector<std::size_t> heights = graph.distances_from({0});
  std::map<std::size_t, double> next_free;
  std::vector<Picture::Dot> all;
  for (SwitchId dot = 0; dot < graph.size(); ++dot) {
    double x = next_free[heights[dot]];
    for (const SwitchId other : graph.of(dot))
      if (other < dot && heights[other] < heights[dot]) x = std::max(x, all[other].at.x);
    next_free[heights[dot]] = x + column_width;
    const char* name = dot == 0 ? "host" : "switch";
    all.push_back({name, {x, level_height * static_cast<double>(heights[dot])}, classes.counts[dot]});
  }
  return all;
}

}  // namespace

Picture picture_of(const PointResult& point) {
  if (!point.fabric) return {};
  const FabricGraph& graph = *point.fabric;
  std::vector<Picture::Arrow> rows;
  for (const Detail& row : point.table(simulation, tables::fabric)) {
    if (row.quantity == "utilisation")
      rows.push_back({row.item, {}, {}, row.value});
    else if (!rows.empty())
      rows.back().highest = row.value;
  }
  Picture picture{.dots = graph.counts.empty() ? std::vector<Picture::Dot>{} : dots_of(graph)};
  std::vector<Picture::Position> positions;
  for (const Picture::Dot& dot : picture.dots) positions.push_back(dot.at);
  for (const auto& [x, y] : graph.positions) positions.push_back({x, y});
  if (positions.empty()) positions = lay_out(graph);
  // A class among switches of one kind points to the side, at another such switch.
  std::map<SwitchId, double> to_the_side;
  for (const auto& [from, to, row] : graph.edges) {
    if (row >= rows.size()) continue;
    Picture::Arrow& arrow = picture.arrows.emplace_back(rows[row]);
    arrow.from = positions[from];
    arrow.to = from != to ? positions[to]
                          : Picture::Position{arrow.from.x + column_width,
                                              arrow.from.y + level_height / 2 * to_the_side[from]++};
  }
  return picture;
}

}  // namespace weft
