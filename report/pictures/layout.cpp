#include "report/pictures/layout.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "platforms/neighbours.hpp"

namespace weft {
namespace {

using Position = Picture::Position;
using Positions = std::vector<Position>;

constexpr double full_turn = 2 * std::numbers::pi;

Position moved(Position from, double angle, double distance) {
  return {from.x + distance * std::cos(angle), from.y + distance * std::sin(angle)};
}

double real(std::size_t count) { return static_cast<double>(count); }

class Layout {
 public:
  explicit Layout(const FabricGraph& graph)
      : shape_(graph.layout), all_(graph.vertices), hosts_(graph.hosts), positions_(all_.size()) {
    for (const FabricGraph::Edge& edge : graph.edges) all_.join(edge.from, edge.to);
    for (const SwitchId host : hosts_)
      if (all_.of(host).size() == 1 && !std::ranges::binary_search(hosts_, switch_of(host)))
        hosts_on_[switch_of(host)].push_back(host);
    for (SwitchId at = 0; at < all_.size(); ++at)
      if (!all_.of(at).empty() && !hangs_on_a_switch(at)) switches_.push_back(at);
  }

  Positions positions() {
    const GridSize grid = shape_.grid.empty() ? found_grid() : shape_.grid;
    if (grid.size() > 1)
      place_on_grid(grid);
    else if (grid.size() == 1 || shape_.hosts_per_group > 0 || (!place_in_levels() && !place_by_corners()))
      place_round_a_circle();
    return positions_;
  }

 private:
  [[nodiscard]] SwitchId switch_of(SwitchId host) const { return *all_.of(host).begin(); }
  [[nodiscard]] bool hangs_on_a_switch(SwitchId at) const {
    const auto found = hosts_on_.find(switch_of(at));
    return found != hosts_on_.end() && std::ranges::find(found->second, at) != found->second.end();
  }

  /// Spreads a switch's hosts over an angle round a direction.
  void fan_out_hosts(SwitchId at, double direction, double angle, double distance) {
    const std::vector<SwitchId>& hosts = hosts_on_[at];
    for (std::size_t i = 0; i < hosts.size(); ++i)
      positions_[hosts[i]] =
          moved(positions_[at], direction + angle * ((real(i) + 0.5) / real(hosts.size()) - 0.5), distance);
  }

  /// Whether each link joins next neighbours of a mesh or torus of this size, with the switches numbered row by row.
  [[nodiscard]] bool fits(const GridSize& grid) const {
    const auto steps_between = [&](std::size_t a, std::size_t b) {
      std::size_t steps = 0;
      for (const std::size_t length : grid) {
        const std::size_t ahead = (a % length + length - b % length) % length;
        steps += std::min(ahead, length - ahead);
        a /= length;
        b /= length;
      }
      return steps;
    };
    for (std::size_t a = 0; a < switches_.size(); ++a)
      for (std::size_t b = 0; b < a; ++b)
        if (all_.of(switches_[a]).contains(switches_[b]) && steps_between(a, b) != 1) return false;
    return true;
  }

  /// The size of a mesh or torus that has no name. Empty for any other fabric.
  [[nodiscard]] GridSize found_grid() const {
    const auto has_host = [&](SwitchId at) { return hosts_on_.contains(at) || std::ranges::binary_search(hosts_, at); };
    if (shape_.hosts_per_group > 0 || !std::ranges::all_of(switches_, has_host)) return {};
    const auto cells = static_cast<NodeId>(switches_.size());
    for (NodeId planes = 1; planes <= cells / 4; ++planes) {
      for (NodeId width = 2; 2 * width * planes <= cells; ++width) {
        GridSize grid{width, cells / planes / width};
        if (planes > 1) grid.push_back(planes);
        if (cells % (width * planes) == 0 && fits(grid)) return grid;
      }
    }
    return {};
  }

  /// A third dimension runs up and to the right.
  void place_on_grid(const GridSize& grid) {
    const double planes = grid.size() == 3 ? grid[2] : 1;
    for (NodeId cell = 0; cell < switches_.size(); ++cell) {
      const NodeId row = cell / grid[0];
      const NodeId plane = row / grid[1];
      positions_[switches_[cell]] = {cell % grid[0] + 0.8 * plane / planes, row % grid[1] + 0.6 * plane / planes};
      fan_out_hosts(switches_[cell], 0.375 * full_turn, 0.2 * full_turn, 0.4 / std::sqrt(planes));
    }
  }

  /// For a tree, in which no link joins two switches that are equally far from the hosts.
  bool place_in_levels() {
    const std::vector<std::size_t> heights = all_.distances_from(hosts_);
    std::map<std::size_t, std::vector<SwitchId>> levels;
    for (SwitchId at = 0; at < all_.size(); ++at) {
      if (std::ranges::any_of(all_.of(at), [&](SwitchId next) { return heights[next] == heights[at]; })) return false;
      if (heights[at] != Neighbours::unreached) levels[heights[at]].push_back(at);
    }
    for (auto& [height, level] : levels) {
      const auto mean_x_below = [&, own = height](SwitchId at) {
        double sum = 0;
        double count = 0;
        for (const SwitchId next : all_.of(at)) {
          if (heights[next] > own) continue;
          sum += positions_[next].x;
          ++count;
        }
        return count == 0 ? 0 : std::round(1e6 * sum / count);
      };
      std::ranges::stable_sort(level, {}, mean_x_below);
      for (std::size_t i = 0; i < level.size(); ++i)
        positions_[level[i]] = {(real(i) + 0.5) / real(level.size()), 0.65 * real(height) / real(levels.size())};
    }
    return true;
  }

  /// For a mesh that is numbered otherwise. The distances from two neighbouring corners give a switch's coordinates.
  bool place_by_corners() {
    const auto links_of = [&](SwitchId at) { return all_.of(at).size() - hosts_on_[at].size(); };
    std::vector<SwitchId> corners;
    std::ranges::copy_if(switches_, std::back_inserter(corners), [&](SwitchId at) { return links_of(at) == 2; });
    if (corners.size() != 4) return false;
    const std::vector<std::size_t> from_first = all_.distances_from({corners.front()});
    std::ranges::sort(corners, {}, [&](SwitchId at) { return from_first[at]; });
    const std::vector<std::size_t> from_second = all_.distances_from({corners[2]});
    std::set<Position> taken;
    for (const SwitchId at : switches_) {
      const double x = (real(from_first[at]) - real(from_second[at]) + real(from_first[corners[2]])) / 2;
      positions_[at] = {x, real(from_first[at]) - x};
      fan_out_hosts(at, 0.375 * full_turn, 0.2 * full_turn, 0.4);
      if (from_first[at] == Neighbours::unreached || !taken.insert(positions_[at]).second) return false;
    }
    return true;
  }

  void add_depth_first(SwitchId at, std::vector<SwitchId>& order) const {
    if (hangs_on_a_switch(at) || std::ranges::find(order, at) != order.end()) return;
    order.push_back(at);
    for (const SwitchId next : all_.of(at)) add_depth_first(next, order);
  }

  /// A gap follows each group of a dragonfly.
  void place_round_a_circle() {
    std::vector<SwitchId> order = shape_.hosts_per_group > 0 ? switches_ : std::vector<SwitchId>();
    for (const SwitchId at : switches_) add_depth_first(at, order);
    const std::size_t groups = shape_.hosts_per_group > 0 ? hosts_.size() / shape_.hosts_per_group : 0;
    const double step = full_turn / real(order.size() + groups);
    for (std::size_t i = 0; i < order.size(); ++i) {
      const double angle = full_turn / 4 - step * real(i + i * groups / order.size());
      positions_[order[i]] = moved({}, angle, 1);
      fan_out_hosts(order[i], angle, std::min(2.0, 6 * step), 0.16);
    }
  }

  HostLayout shape_;
  Neighbours all_;
  std::vector<SwitchId> hosts_;     ///< By node, which is also their order.
  std::vector<SwitchId> switches_;  ///< With the hosts that are switches too.
  std::map<SwitchId, std::vector<SwitchId>> hosts_on_;
  Positions positions_;
};

}  // namespace

std::vector<Position> lay_out(const FabricGraph& graph) {
  Positions positions = Layout(graph).positions();
  const auto [left, right] = std::ranges::minmax(positions, {}, &Position::x);
  const auto [bottom, top] = std::ranges::minmax(positions, {}, &Position::y);
  const double scale = 1000 / std::max({right.x - left.x, top.y - bottom.y, 1e-9});
  for (Position& at : positions) at = {std::round(scale * (at.x - left.x)), std::round(scale * (at.y - bottom.y))};
  return positions;
}

}  // namespace weft
