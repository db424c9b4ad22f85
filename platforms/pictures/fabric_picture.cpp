#include "platforms/pictures/fabric_picture.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <tuple>

#include <boost/pending/disjoint_sets.hpp>
#include <boost/range/adaptor/transformed.hpp>
#include <boost/range/iterator_range.hpp>

#include "platforms/pictures/layout.hpp"
#include "platforms/pictures/neighbours.hpp"

namespace weft {
namespace {

constexpr std::size_t most_arrows_drawn = 1600;
constexpr std::size_t most_classes_drawn = 60;
// The distances between the dots of a picture by class.
constexpr double level_height = 190;
constexpr double column_width = 560;

auto connections_of(const Wiring& wiring) {
  return boost::make_iterator_range(edges(wiring.graph())) |
         boost::adaptors::transformed([&](const auto edge) { return wiring.graph()[edge]; });
}

/// The wiring of a platform file has a switch beside each host that passes messages on, and both share their channels.
/// Here the two are one.
Wiring with_relaying_hosts(const Wiring& wiring) {
  const auto is_host = [&](SwitchId at) { return std::ranges::binary_search(wiring.hosts(), at); };
  std::map<std::pair<ChannelId, SwitchId>, std::set<SwitchId>> starts;
  for (const Wiring::Connection connection : connections_of(wiring))
    starts[{connection.channel, connection.to}].insert(connection.from);
  Neighbours twins(num_vertices(wiring.graph()));
  for (const auto& [way, places] : starts)
    if (places.size() == 2 && is_host(*places.begin()) != is_host(*places.rbegin()))
      twins.join(*places.begin(), *places.rbegin());
  const auto merged = [&](SwitchId at) {
    return !is_host(at) && twins.of(at).size() == 1 ? *twins.of(at).begin() : at;
  };
  std::set<std::tuple<ChannelId, SwitchId, SwitchId>> seen;
  std::vector<Wiring::Connection> connections;
  for (const Wiring::Connection connection : connections_of(wiring)) {
    const SwitchId from = merged(connection.from);
    const SwitchId to = merged(connection.to);
    if (from != to && seen.emplace(connection.channel, from, to).second)
      connections.push_back({from, to, connection.channel});
  }
  return {twins.size(), wiring.hosts(), std::move(connections)};
}

/// Empty if the channels could not be told apart.
Picture by_channel(const Fabric& fabric, std::span<const Ratio> utilisations) {
  if (fabric.nodes.size() > most_hosts_drawn) return {};
  const Wiring wiring = with_relaying_hosts(*fabric.wiring);
  if (num_edges(wiring.graph()) > most_arrows_drawn) return {};
  const std::vector<Picture::Position> positions = lay_out(wiring, fabric.layout);
  if (positions.empty()) return {};
  Picture picture;
  for (const Wiring::Connection connection : connections_of(wiring))
    picture.arrows.push_back({fabric.label(connection.channel), positions[connection.from], positions[connection.to],
                              utilisations[connection.channel]});
  return picture;
}

/// A fabric with all channels of a class as one arrow. The switches at which a class starts are one dot, and so are
/// those at which it ends.
class ClassGraph {
 public:
  ClassGraph(const Fabric& fabric, std::span<const Ratio> utilisations) : fabric_(&fabric) {
    const std::size_t vertices = num_vertices(fabric.wiring->graph());
    boost::disjoint_sets_with_storage<> alike(vertices);
    std::vector<std::uint32_t> uses(fabric.channels.size());
    for (const Wiring::Connection connection : connections_of(*fabric.wiring)) ++uses[connection.channel];
    for (const Wiring::Connection connection : connections_of(*fabric.wiring)) {
      const bool is_way_back_on_bus = uses[connection.channel] > 1 && connection.from > connection.to;
      const std::pair key{fabric.channels[connection.channel].group, is_way_back_on_bus};
      Class& found = classes_.try_emplace(key, Class{connection.from, connection.to}).first->second;
      alike.union_set(found.from, connection.from);
      alike.union_set(found.to, connection.to);
      found.add(utilisations[connection.channel]);
    }
    std::map<std::size_t, SwitchId> dots;
    const auto dot_of = [&](SwitchId at) {
      return dots.try_emplace(alike.find_set(at), static_cast<SwitchId>(dots.size())).first->second;
    };
    dot_of(fabric.wiring->host_of(0));
    for (auto& [key, found] : classes_) {
      found.from = dot_of(found.from);
      found.to = dot_of(found.to);
    }
    counts_.resize(dots.size());
    for (SwitchId at = 0; at < vertices; ++at)
      if (dots.contains(alike.find_set(at))) ++counts_[dot_of(at)];
  }

  [[nodiscard]] Picture picture() const {
    Picture result{.dots = dots()};
    // A class among switches of one kind points to the side, at another such switch.
    std::map<SwitchId, double> to_the_side;
    for (const auto& [key, found] : classes_) {
      const Picture::Position from = result.dots[found.from].at;
      Picture::Position to = result.dots[found.to].at;
      if (found.from == found.to) to = {from.x + column_width, from.y + level_height / 2 * to_the_side[found.from]++};
      result.arrows.push_back({fabric_->groups[key.first], from, to, found.sum / found.channels, found.highest});
    }
    return result;
  }

 private:
  struct Class {
    SwitchId from;
    SwitchId to;
    double channels = 0;
    Ratio sum = 0;
    Ratio highest = 0;

    void add(Ratio utilisation) {
      ++channels;
      sum += utilisation;
      highest = std::max(highest, utilisation);
    }
  };

  /// The hosts come first and lowest. A dot stands above the one that it is reached from, or further right.
  [[nodiscard]] std::vector<Picture::Dot> dots() const {
    Neighbours graph(counts_.size());
    for (const auto& [key, found] : classes_) graph.join(found.from, found.to);
    const std::vector<std::size_t> heights = graph.distances_from({0});
    std::map<std::size_t, double> next_free;
    std::vector<Picture::Dot> all;
    for (SwitchId dot = 0; dot < graph.size(); ++dot) {
      double x = next_free[heights[dot]];
      for (const SwitchId other : graph.of(dot))
        if (other < dot && heights[other] < heights[dot]) x = std::max(x, all[other].at.x);
      next_free[heights[dot]] = x + column_width;
      const char* name = dot == 0 ? "host" : "switch";
      all.push_back({name, {x, level_height * static_cast<double>(heights[dot])}, counts_[dot]});
    }
    return all;
  }

  const Fabric* fabric_;
  std::map<std::pair<std::uint32_t, bool>, Class> classes_;
  std::vector<double> counts_;  ///< By dot.
};

}  // namespace

Picture picture_of(const Fabric& fabric, std::span<const Ratio> utilisations) {
  if (!fabric.wiring || utilisations.empty()) return {};
  if (Picture picture = by_channel(fabric, utilisations); !picture.arrows.empty()) return picture;
  const bool has_classes = fabric.groups.size() <= most_classes_drawn && fabric.groups.size() < fabric.channels.size();
  return has_classes ? ClassGraph(fabric, utilisations).picture() : Picture();
}

}  // namespace weft
