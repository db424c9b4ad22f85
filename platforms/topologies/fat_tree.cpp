#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/systems/network.hpp"
#include "platforms/topologies/named_topology.hpp"

namespace weft {
namespace {

struct TreeHeight {
  std::size_t levels;
  std::optional<std::size_t> given_pods;

  static TreeHeight declare(ParameterReader& read) {
    return {
        .levels = read.integer({.key = "topology.levels",
                                .preset = "2",
                                .range = {1, 18},
                                .role = Role::shape,
                                .help = "Levels of switches in a fat tree"}),
        .given_pods = read.optional_integer({.key = "topology.pods",
                                             .range = {2, 4096},
                                             .role = Role::shape,
                                             .help = "Subtrees that the top level joins. `ports` if absent"}),
    };
  }
};

struct TreeSettings : TopologySettings, TreeHeight {
  [[nodiscard]] std::size_t pods() const { return given_pods.value_or(ports); }
  /// Of a leaf: the most that leave it ports for `taper` times as many hosts. 0 if no number does.
  [[nodiscard]] std::size_t links_up() const {
    for (std::size_t up = ports - 1; up > 0; --up) {
      const double hosts = static_cast<double>(up) * taper;
      if (std::abs(hosts - std::round(hosts)) <= 1e-3 * hosts && std::round(hosts) <= static_cast<double>(ports - up))
        return up;
    }
    return 0;
  }
  [[nodiscard]] std::size_t links_down() const {
    return static_cast<std::size_t>(std::round(static_cast<double>(links_up()) * taper));
  }
};

/// Switches are numbered level by level from the leaves, and within a level subtree by subtree. A path climbs and then
/// descends, so one class of virtual channel is enough.
class FatTree final : public NamedTopology {
 public:
  /// So many switches of the top level share the ports of one that is bought.
  explicit FatTree(const TreeSettings& settings, std::size_t tops_per_switch = 1) : tops_per_switch_(tops_per_switch) {
    const auto half = static_cast<std::uint32_t>(settings.ports / 2);
    levels_.assign(settings.levels, {.down = half, .up = half});
    if (settings.levels == 1) {
      levels_[0].down = static_cast<std::uint32_t>(settings.ports);
    } else {
      levels_[0].up = static_cast<std::uint32_t>(settings.links_up());
      levels_[0].down = static_cast<std::uint32_t>(settings.links_down());
      levels_.back().down = static_cast<std::uint32_t>(settings.pods());
    }
    levels_.back().up = 0;
    NodeId hosts = 1;
    std::uint32_t width = 1;
    for (Level& level : levels_) {
      level.hosts = hosts *= level.down;
      level.width = std::exchange(width, width * level.up);
    }
    add_switches(hosts);
    for (NodeId host = 0; host < hosts; ++host) graph->add_host(host / levels_[0].down, settings.host_link);
    for (SwitchId at = 0; at < levels_.back().first; ++at) add_links_up(at, settings.link);
    for (NodeId host = 0; host < hosts; ++host)
      for (std::uint32_t height = 0; height < levels_.size(); ++height)
        ancestors_.push_back({seats_[switch_above(host, height, 0)].first_up, fixed_port(levels_[height], host)});
  }

  void add_shortest(SwitchId at, NodeId to, Ways& ways) const override {
    const Seat& seat = seats_[at];
    if (is_above(seat, to)) return ways.push_back({down(seat, to)});
    for (std::uint32_t port = 0; port < levels_[seat.level].up; ++port) ways.push_back({seat.first_up + 2 * port});
  }

  /// The one path is d-mod-k: the destination's digits pick the way up.
  void add_ways(Paths paths, Place place, NodeId to, Ways& ways) const override {
    const Seat& seat = seats_[place.at];
    if (paths == Paths::all || is_above(seat, to)) return add_shortest(place.at, to, ways);
    ways.push_back({seat.first_up + 2 * ancestors_of(to)[seat.level].port});
  }

  /// The way down is the reverse of the way up from the destination by the same ports.
  [[nodiscard]] std::size_t whole_route(Paths paths, const Header& header, std::span<Way> ways) const override {
    if (ways.size() < 2 * levels_.size()) return 0;
    const auto sender = ancestors_of(header.from);
    const auto receiver = ancestors_of(header.to);
    std::size_t climbs = 0;
    for (std::size_t level = 0; level < levels_.size(); ++level)
      climbs += sender[level].first_up != receiver[level].first_up ? 1U : 0U;
    const std::size_t last = 2 * climbs + 1;
    ways[0] = {graph->injection(header.from), any_class};
    ways[last] = {graph->ejection(header.to), any_class};
    Header climbing = header;
    std::uint32_t position = 0;
    for (climbing.hops = 1; climbing.hops <= climbs; ++climbing.hops) {
      const std::size_t height = climbing.hops - 1;
      const Level& level = levels_[height];
      const auto port =
          paths == Paths::all ? static_cast<std::uint32_t>(climbing.pick(level.up)) : receiver[height].port;
      const ChannelId offset = 2 * (position * level.up + port);
      ways[1 + height] = {sender[height].first_up + offset};
      ways[last - 1 - height] = {SwitchGraph::reverse(receiver[height].first_up + offset)};
      position += level.width * port;
    }
    return last + 1;
  }

  [[nodiscard]] std::size_t switches() const override {
    return levels_.back().first + (levels_.back().width + tops_per_switch_ - 1) / tops_per_switch_;
  }
  [[nodiscard]] bool has_like_hosts() const override { return true; }
  [[nodiscard]] VcClass classes(Paths /*paths*/) const override { return 1; }
  [[nodiscard]] std::uint32_t diameter() const override { return 2 * static_cast<std::uint32_t>(levels_.size() - 1); }
  [[nodiscard]] bool tells_hosts_apart(Paths paths) const override { return paths == Paths::one; }
  [[nodiscard]] std::optional<Symmetry> symmetry(Paths paths) const override {
    const bool is_even = paths == Paths::all || levels_.size() == 1 || levels_[0].down % levels_[0].up == 0;
    return symmetry_by_class(4, !is_even);
  }

  /// The links up out of one subtree are a bundle, and so are those down into it.
  [[nodiscard]] std::vector<ChannelId> bundles() const override {
    std::vector<ChannelId> stand_ins(graph->channels());
    std::iota(stand_ins.begin(), stand_ins.end(), 0);
    for (const Seat& seat : seats_) {
      const ChannelId first = seats_[switch_above(seat.first_host, seat.level, 0)].first_up;
      for (std::uint32_t way = 0; way < 2 * levels_[seat.level].up; ++way)
        stand_ins[seat.first_up + way] = first + way % 2;
    }
    return stand_ins;
  }

 private:
  struct Level {
    // The ports of a switch.
    std::uint32_t down = 0;
    std::uint32_t up = 0;
    // Of a subtree that ends at this level.
    NodeId hosts = 0;
    std::uint32_t width = 0;  ///< Its top switches.

    SwitchId first = 0;
  };
  /// A switch's place in the tree.
  struct Seat {
    std::uint32_t level;
    NodeId first_host;
    std::uint32_t position;  ///< Among the top switches of its subtree.
    ChannelId first_up = no_channel;
  };

  /// A host's subtree at one level. The links up from all its top switches are numbered in a row.
  struct Ancestor {
    ChannelId first_up;
    std::uint32_t port;  ///< By which the one path to the host climbs from this level.
  };

  [[nodiscard]] std::span<const Ancestor> ancestors_of(NodeId host) const {
    return {&ancestors_[host * levels_.size()], levels_.size()};
  }
  static std::uint32_t fixed_port(const Level& level, NodeId to) {
    return level.up == 0 ? 0 : to / level.width % level.up;
  }

  [[nodiscard]] std::string level_name(std::size_t level) const {
    if (level == 0) return "leaf";
    if (level + 1 == levels_.size()) return "top";
    return levels_.size() == 3 ? "middle" : fmt::format("level-{}", level + 1);
  }

  void add_switches(NodeId hosts) {
    for (std::uint32_t height = 0; height < levels_.size(); ++height) {
      Level& level = levels_[height];
      level.first = graph->switches();
      for (std::uint32_t i = 0; i < hosts / level.hosts * level.width; ++i) {
        graph->add_switch(fmt::format("{} {}", level_name(height), i));
        seats_.push_back({height, i / level.width * level.hosts, i % level.width});
      }
    }
  }

  [[nodiscard]] SwitchId switch_above(NodeId host, std::uint32_t height, std::uint32_t position) const {
    const Level& level = levels_[height];
    return level.first + host / level.hosts * level.width + position;
  }

  void add_links_up(SwitchId at, LinkSpeed speed) {
    Seat& seat = seats_[at];
    const Level& level = levels_[seat.level];
    const std::uint32_t child = seat.first_host / level.hosts % levels_[seat.level + 1].down;
    seat.first_up = graph->channels();
    for (std::uint32_t port = 0; port < level.up; ++port) {
      const SwitchId parent = switch_above(seat.first_host, seat.level + 1, seat.position + level.width * port);
      graph->add_cable(
          at, parent, {fmt::format("{} up {}", graph->name_of(at), port), level_name(seat.level) + " up", speed},
          {fmt::format("{} down {}", graph->name_of(parent), child), level_name(seat.level + 1) + " down", speed});
    }
  }

  [[nodiscard]] bool is_above(const Seat& seat, NodeId host) const {
    return host >= seat.first_host && host - seat.first_host < levels_[seat.level].hosts;
  }

  [[nodiscard]] ChannelId down(const Seat& seat, NodeId to) const {
    const std::uint32_t width = levels_[seat.level - 1].width;
    const Seat& child = seats_[switch_above(to, seat.level - 1, seat.position % width)];
    return SwitchGraph::reverse(child.first_up + 2 * (seat.position / width));
  }

  std::size_t tops_per_switch_;
  std::vector<Level> levels_;
  std::vector<Seat> seats_;          ///< By switch.
  std::vector<Ancestor> ancestors_;  ///< By host, and then by level.
};

TreeSettings tree_of(const network::Parameters& parameters) {
  return {parameters.topology, parameters.read<TreeHeight>()};
}

/// `key` is what sets the tree's size.
KeyErrors errors_of(const TreeSettings& tree, const char* key) {
  if (tree.levels == 1) return {};
  if (tree.ports % 2 != 0) return {{"topology.ports", fmt::format("expected an even number, got {}", tree.ports)}};
  if (tree.pods() > tree.ports)
    return {{"topology.pods", fmt::format("a top switch of {} ports cannot join {} pods", tree.ports, tree.pods())}};
  if (tree.links_up() == 0)
    return {{"topology.taper",
             fmt::format("no leaf of {} ports can have {} times as many hosts as links up", tree.ports, tree.taper)}};
  const auto levels = static_cast<double>(tree.levels);
  const double links_up =
      static_cast<double>(tree.links_up() * tree.pods()) * std::pow(static_cast<double>(tree.ports) / 2, levels - 2);
  return count_errors(key, std::round(links_up * tree.taper), links_up * (levels - 1));
}

void add_idle_tree_keys(const network::Parameters& parameters, IdleKeys& idle) {
  if (tree_of(parameters).levels > 1) return;
  idle.unless(false, "topology.levels is above 1", {"topology.taper", "topology.pods"});
  parameters.topology.add_idle_links(idle);
}

const Registration<TopologyKind> fat_tree({
    .name = "fat-tree",
    .own_keys = declarations_of<TreeHeight>(),
    .shared_keys = {"topology.ports", "topology.taper"},
    .errors = [](const network::Parameters& parameters) { return errors_of(tree_of(parameters), "topology.levels"); },
    .add_idle_keys = add_idle_tree_keys,
    .derived_values =
        [](const network::Parameters& parameters) {
          return Values{{"topology.pods", static_cast<double>(tree_of(parameters).pods())}};
        },
    .make = [](const network::Parameters& parameters) -> std::unique_ptr<NamedTopology> {
      return std::make_unique<FatTree>(tree_of(parameters));
    },
});

/// The lowest tree in which each rail has whole leaves of its own, unless one switch takes all NICs.
struct Rails {
  explicit Rails(const network::Parameters& parameters) : tree{parameters.topology, {1, {}}} {
    const std::size_t nics = parameters.servers.nics;
    const std::size_t per_leaf = std::max<std::size_t>(1, tree.links_down());
    const std::size_t servers = parameters.servers.count.value_or(per_leaf);
    hosts_per_rail = tree.ports / nics;
    if (servers <= hosts_per_rail) return;
    const std::size_t leaves = (servers + per_leaf - 1) / per_leaf;
    hosts_per_rail = leaves * per_leaf;
    std::size_t pods = leaves * nics;
    const std::size_t half = tree.ports / 2;
    for (tree.levels = 2; pods > tree.ports && half > 1; ++tree.levels) pods = (pods + half - 1) / half;
    tree.given_pods = pods;
  }

  TreeSettings tree;
  std::size_t hosts_per_rail;
};

const Registration<TopologyKind> rails({
    .name = "rails",
    .shared_keys = {"topology.ports", "topology.taper"},
    .errors = [](const network::Parameters& parameters) { return errors_of(Rails(parameters).tree, "servers"); },
    .hosts_per_rail = [](const network::Parameters& parameters) { return Rails(parameters).hosts_per_rail; },
    .make = [](const network::Parameters& parameters) -> std::unique_ptr<NamedTopology> {
      const TreeSettings tree = Rails(parameters).tree;
      return std::make_unique<FatTree>(tree, tree.ports / tree.pods());
    },
});

}  // namespace
}  // namespace weft
