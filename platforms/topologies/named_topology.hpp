#pragma once

#include "core/systems/network.hpp"
#include "platforms/topologies/switch_graph.hpp"

namespace weft {

/// Whether a packet has one fixed shortest path, or may take any.
enum class Paths { one, all };

/// Where a packet stands on its way to a host. At the start of that way it has arrived by no channel, in class 0.
struct Place {
  SwitchId at;
  Way arrived_by{};

  [[nodiscard]] bool is_start() const { return arrived_by.channel == no_channel; }
};

/// Under uniform traffic, channels of one orbit carry the same flow, and a few hosts stand for all as destinations.
struct Symmetry {
  std::vector<NodeId> typical_hosts;
  std::function<std::uint64_t(ChannelId)> orbit_of;
  bool is_rough = false;  ///< The flows in an orbit differ, so only their mean is known.
};

/// A topology that knows its shortest paths, and the classes of virtual channel that keep them free of deadlock.
/// Every routing is made from these.
class NamedTopology {
 public:
  NamedTopology() = default;
  NamedTopology(const NamedTopology&) = delete;
  NamedTopology& operator=(const NamedTopology&) = delete;
  virtual ~NamedTopology() = default;

  /// Adds every channel on which a shortest path to the host's switch starts, in class 0. `at` is another switch.
  virtual void add_shortest(SwitchId at, NodeId to, Ways& ways) const = 0;
  /// Adds those of them that a packet may take, each in its class.
  virtual void add_ways(Paths paths, Place place, NodeId to, Ways& ways) const = 0;
  [[nodiscard]] virtual VcClass classes(Paths paths) const = 0;
  /// The most links between switches on a shortest path.
  [[nodiscard]] virtual std::uint32_t diameter() const = 0;

  /// A quicker way to all that `add_ways` and `Header::pick` give a newborn packet. Returns how many of `ways` it has
  /// set, or 0 if it knows no such way.
  [[nodiscard]] virtual std::size_t whole_route(Paths /*paths*/, const Header& /*header*/,
                                                std::span<Way> /*ways*/) const {
    return 0;
  }
  /// Those that one would buy. One of them may stand for several of the graph's.
  [[nodiscard]] virtual std::size_t switches() const { return graph->switches(); }
  /// Whether each host sees the same fabric, so that under uniform traffic all are overloaded or none is.
  [[nodiscard]] virtual bool has_like_hosts() const { return false; }
  /// Whether the paths to two hosts of one switch may differ.
  [[nodiscard]] virtual bool tells_hosts_apart(Paths /*paths*/) const { return false; }
  /// A detour ends as soon as it enters its goal's group. These are switches that are numbered in a row.
  [[nodiscard]] virtual SwitchId switches_per_group() const { return 1; }
  /// The class in which the way on from a detour starts.
  [[nodiscard]] virtual VcClass class_after_detour() const { return classes(Paths::one); }
  [[nodiscard]] virtual VcClass ejection_class(Place /*place*/) const { return any_class; }
  /// What a channel adds to the length of a path.
  [[nodiscard]] virtual std::int16_t length_of(ChannelId /*channel*/) const { return 1; }
  [[nodiscard]] virtual HostLayout layout() const { return {.has_switches = true}; }
  [[nodiscard]] virtual std::optional<Symmetry> symmetry(Paths /*paths*/) const { return {}; }
  /// A bundle is channels over which any flow that takes all shortest paths spreads evenly. The first stands for all.
  /// If there are bundles, every shortest path between two hosts crosses the same ones.
  [[nodiscard]] virtual std::vector<ChannelId> bundles() const { return {}; }
  // For failed links.
  /// Whether there is any way between two switches.
  [[nodiscard]] virtual bool joins(SwitchId /*from*/, SwitchId /*to*/) const { return true; }
  /// Whether the flows in each class of channel are still about alike.
  [[nodiscard]] virtual bool stays_even_when_damaged() const { return symmetry(Paths::one).has_value(); }
  /// Whether it takes the widest of its equally short paths.
  [[nodiscard]] virtual bool takes_widest() const { return false; }
  /// Whether its switches are numbered level by level or along its axes, so that its paths have few valleys.
  [[nodiscard]] virtual bool is_regular() const { return true; }

  std::shared_ptr<SwitchGraph> graph = std::make_shared<SwitchGraph>();

 protected:
  /// Each class of channel is an orbit, and a few hosts that lie far apart stand for all.
  [[nodiscard]] Symmetry symmetry_by_class(NodeId typical_hosts, bool is_rough) const;
};

/// Drops all but one of the ways from `first` on. `number` picks it.
inline void keep_one(Ways& ways, std::size_t first, std::uint64_t number) {
  if (ways.size() == first + 1) return;
  ways[first] = ways[first + number % (ways.size() - first)];
  ways.resize(first + 1);
}

/// For `TopologyKind::make`.
template <class Made, class Settings>
[[nodiscard]] std::unique_ptr<NamedTopology> made_from(const network::Parameters& parameters) {
  return std::make_unique<Made>(parameters.read<Settings>());
}

}  // namespace weft
