// Kim, Dally, Scott and Abts, "Technology-Driven, Highly-Scalable Dragonfly Topology".

#include <fmt/format.h>

#include "core/systems/network.hpp"
#include "platforms/topologies/named_topology.hpp"

namespace weft {
namespace {

struct DragonflyShape {
  std::size_t switches_per_group;
  std::size_t global_links;
  std::optional<std::size_t> given_groups;
  LinkSpeed global_link;

  static DragonflyShape declare(ParameterReader& read) {
    return {
        .switches_per_group = read.integer({.key = "topology.switches_per_group",
                                            .preset = "4",
                                            .range = {1, 4096},
                                            .role = Role::shape,
                                            .help = "Switches in each group of a dragonfly"}),
        .global_links = read.integer({.key = "topology.global_links",
                                      .preset = "2",
                                      .range = {1, 4096},
                                      .role = Role::shape,
                                      .help = "Links from each switch of a dragonfly to other groups"}),
        .given_groups =
            read.optional_integer({.key = "topology.groups",
                                   .range = {2, 1e6},
                                   .role = Role::shape,
                                   .help = "Groups of a dragonfly. If absent, as many as its global links can join"}),
        .global_link =
            LinkSpeed::declare(read, "global_link", "between a dragonfly's groups", LinkSpeed::usual(read.given())),
    };
  }

  [[nodiscard]] std::size_t groups() const { return given_groups.value_or(switches_per_group * global_links + 1); }
};
using DragonflySettings = Joined<TopologySettings, DragonflyShape>;

/// A group's global ports lead to the other groups in the order of their numbers, and round again while every group
/// can have one more. A path is local, global, local, and its class rises on the global link.
class Dragonfly final : public NamedTopology {
 public:
  explicit Dragonfly(const DragonflySettings& settings)
      : group_size_(static_cast<SwitchId>(settings.switches_per_group)),
        groups_(static_cast<std::uint32_t>(settings.groups())),
        global_ports_(static_cast<std::uint32_t>(settings.global_links)),
        links_per_pair_(group_size_ * global_ports_ / (groups_ - 1)),
        locals_(std::size_t{groups_} * group_size_ * group_size_),
        globals_(std::size_t{groups_} * groups_ * links_per_pair_) {
    for (SwitchId at = 0; at < groups_ * group_size_; ++at) {
      graph->add_switch(fmt::format("group {} switch {}", at / group_size_, at % group_size_));
      for (std::size_t i = 0; i < settings.hosts_per_switch; ++i) graph->add_host(at, settings.host_link);
    }
    for (SwitchId a = 0; a < graph->switches(); ++a)
      for (SwitchId b = a + 1; b % group_size_ != 0; ++b) add_local(a, b, settings.link);
    first_global_ = graph->channels();
    for (std::uint32_t a = 0; a < groups_; ++a)
      for (std::uint32_t b = a + 1; b < groups_; ++b)
        for (std::uint32_t copy = 0; copy < links_per_pair_; ++copy) add_global(a, b, copy, settings.global_link);
  }

  void add_shortest(SwitchId at, NodeId to, Ways& ways) const override {
    const SwitchId goal = graph->switch_of(to);
    if (at / group_size_ == goal / group_size_) return ways.push_back({locals_[local_index(at, goal)]});
    const std::size_t first = ways.size();
    const auto links = std::span(globals_).subspan(global_index(at / group_size_, goal / group_size_), links_per_pair_);
    for (const Global& link : links)
      if (link.from == at) ways.push_back({link.channel});
    if (ways.size() > first) return;
    for (const Global& link : links) ways.push_back({locals_[local_index(at, link.from)]});
  }

  void add_ways(Paths paths, Place place, NodeId to, Ways& ways) const override {
    const std::size_t first = ways.size();
    add_shortest(place.at, to, ways);
    if (paths == Paths::one) keep_one(ways, first, std::uint64_t{to} + place.at);
    for (Way& way : std::span(ways).subspan(first))
      way.vc_class = static_cast<VcClass>(place.arrived_by.vc_class + (way.channel >= first_global_ ? 1 : 0));
  }

  [[nodiscard]] VcClass classes(Paths /*paths*/) const override { return 2; }
  [[nodiscard]] std::uint32_t diameter() const override {
    if (group_size_ == 1) return 1;
    // A switch with a link to every group needs no local hop at first.
    const bool all_reach_all = global_ports_ >= groups_ - 1 &&
                               links_per_pair_ * (groups_ - 1) >= (group_size_ - 1) * global_ports_ + groups_ - 1;
    return all_reach_all ? 2 : 3;
  }
  [[nodiscard]] bool tells_hosts_apart(Paths paths) const override {
    return paths == Paths::one && links_per_pair_ > 1;
  }
  [[nodiscard]] SwitchId switches_per_group() const override { return group_size_; }
  /// A detour ends with its global link, so the way on can go on in that link's class.
  [[nodiscard]] VcClass class_after_detour() const override { return 1; }
  [[nodiscard]] VcClass ejection_class(Place place) const override { return place.arrived_by.vc_class; }
  /// So that two global links are longer than local, global, local.
  [[nodiscard]] std::int16_t length_of(ChannelId channel) const override { return channel >= first_global_ ? 3 : 1; }
  [[nodiscard]] HostLayout layout() const override {
    return {.hosts_per_group = graph->hosts() / groups_, .has_switches = true};
  }
  [[nodiscard]] std::optional<Symmetry> symmetry(Paths /*paths*/) const override {
    return symmetry_by_class(has_like_hosts() ? 4 : 61, !has_like_hosts());
  }
  [[nodiscard]] bool has_like_hosts() const override { return groups_ == group_size_ * global_ports_ + 1; }

 private:
  struct Global {
    ChannelId channel;
    SwitchId from;
  };

  [[nodiscard]] std::size_t local_index(SwitchId from, SwitchId to) const {
    return std::size_t{from} * group_size_ + to % group_size_;
  }
  [[nodiscard]] std::size_t global_index(std::uint32_t from_group, std::uint32_t to_group) const {
    return (std::size_t{from_group} * groups_ + to_group) * links_per_pair_;
  }

  void add_local(SwitchId a, SwitchId b, LinkSpeed speed) {
    const auto direction = [&](SwitchId from, SwitchId to) {
      return SwitchGraph::Direction{fmt::format("{} to {}", graph->name_of(from), to % group_size_), "local", speed};
    };
    const ChannelId channel = graph->add_cable(a, b, direction(a, b), direction(b, a));
    locals_[local_index(a, b)] = channel;
    locals_[local_index(b, a)] = SwitchGraph::reverse(channel);
  }

  void add_global(std::uint32_t a, std::uint32_t b, std::uint32_t copy, LinkSpeed speed) {
    const auto gateway = [&](std::uint32_t from, std::uint32_t to) {
      return from * group_size_ + (copy * (groups_ - 1) + (to < from ? to : to - 1)) / global_ports_;
    };
    const auto direction = [&](std::uint32_t from, std::uint32_t to) {
      const std::string number = links_per_pair_ > 1 ? fmt::format(" link {}", copy) : "";
      return SwitchGraph::Direction{fmt::format("group {} to {}{}", from, to, number), "global", speed};
    };
    const ChannelId channel = graph->add_cable(gateway(a, b), gateway(b, a), direction(a, b), direction(b, a));
    globals_[global_index(a, b) + copy] = {channel, gateway(a, b)};
    globals_[global_index(b, a) + copy] = {SwitchGraph::reverse(channel), gateway(b, a)};
  }

  SwitchId group_size_;
  std::uint32_t groups_;
  std::uint32_t global_ports_;    ///< Of a switch.
  std::uint32_t links_per_pair_;  ///< Of groups.
  ChannelId first_global_ = 0;
  std::vector<ChannelId> locals_;
  std::vector<Global> globals_;
};

KeyErrors dragonfly_errors(const network::Parameters& parameters) {
  const auto dragonfly = parameters.read<DragonflySettings>();
  const std::size_t most_groups = dragonfly.switches_per_group * dragonfly.global_links + 1;
  if (dragonfly.groups() > most_groups)
    return {{"topology.groups", fmt::format("{} switches with {} global links each can join at most {} groups",
                                            dragonfly.switches_per_group, dragonfly.global_links, most_groups)}};
  const auto switches = static_cast<double>(dragonfly.groups() * dragonfly.switches_per_group);
  return count_errors("topology.switches_per_group", switches * static_cast<double>(dragonfly.hosts_per_switch),
                      switches * static_cast<double>(dragonfly.switches_per_group - 1 + dragonfly.global_links) / 2);
}

Values dragonfly_values(const network::Parameters& parameters) {
  const auto shape = parameters.read<DragonflyShape>();
  return {{"global_link.bandwidth", shape.global_link.bandwidth},
          {"global_link.latency", shape.global_link.latency},
          {"topology.groups", static_cast<double>(shape.groups())}};
}

const Registration<TopologyKind> dragonfly_kind({
    .name = "dragonfly",
    .own_keys = declarations_of<DragonflyShape>(),
    .shared_keys = {"topology.hosts_per_switch"},
    .errors = dragonfly_errors,
    .derived_values = dragonfly_values,
    .make = made_from<Dragonfly, DragonflySettings>,
});

}  // namespace
}  // namespace weft
