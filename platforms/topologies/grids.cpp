#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/systems/network.hpp"
#include "core/text.hpp"
#include "platforms/topologies/named_topology.hpp"

namespace weft {
namespace {

/// More than any channel has virtual channels.
constexpr double too_many_classes = 1000;
constexpr std::size_t most_dimensions = 18;

struct HyperXKeys {
  bool latency_by_distance;

  static HyperXKeys declare(ParameterReader& read) {
    return {.latency_by_distance = read.flag({.key = "topology.latency_by_distance",
                                              .role = Role::shape,
                                              .help = "A link to the n-th next switch has n times the latency"})};
  }
};

std::string axis_name(std::size_t axis) {
  return axis < 3 ? std::string(1, "xyz"[axis]) : fmt::format("d{}", axis + 1);
}

/// Switches at whole-numbered coordinates, with their hosts.
class Grid : public NamedTopology {
 public:
  explicit Grid(const TopologySettings& settings)
      : size(parse_grid_size(settings.size)), layout_{size, static_cast<NodeId>(settings.hosts_per_switch), 0, true} {
    SwitchId switches = 1;
    for (const std::uint32_t length : size) strides.push_back(std::exchange(switches, switches * length));
    for (SwitchId at = 0; at < switches; ++at) {
      for (std::size_t axis = 0; axis < size.size(); ++axis) coordinates_.push_back(at / strides[axis] % size[axis]);
      graph->add_switch(fmt::format("switch {}", fmt::join(coordinates(at), ",")));
    }
    const NodeId per_switch = layout_.hosts_per_cell;
    const bool is_plan = settings.host_order == HostOrder::floor_plan;
    const auto side = static_cast<NodeId>(std::sqrt(per_switch));
    if (is_plan) layout_ = {{size[0] * side, size[1] * side}, 1, 0, true};
    for (NodeId host = 0; host < switches * per_switch; ++host) {
      const NodeId row = layout_.grid[0];
      graph->add_host(is_plan ? host % row / side + host / row / side * size[0] : host / per_switch,
                      settings.host_link);
    }
  }

  [[nodiscard]] HostLayout layout() const final { return layout_; }

 protected:
  [[nodiscard]] std::span<const std::uint32_t> coordinates(SwitchId at) const {
    return {&coordinates_[at * size.size()], size.size()};
  }
  [[nodiscard]] std::span<const std::uint32_t> coordinates_of_host(NodeId host) const {
    return coordinates(graph->switch_of(host));
  }

  GridSize size;
  std::vector<SwitchId> strides;

 private:
  HostLayout layout_;
  std::vector<std::uint32_t> coordinates_;  ///< By switch, then by axis.
};

/// A mesh or a torus. Port 2i leads up axis i, and port 2i + 1 down.
class Cube : public Grid {
 public:
  explicit Cube(const TopologySettings& settings, bool wraps = false)
      : Grid(settings),
        wraps_(wraps),
        has_random_ties_(settings.ties == Ties::random),
        outputs_(2 * size.size() * graph->switches(), no_channel),
        ports_(graph->channels()) {
    for (SwitchId at = 0; at < graph->switches(); ++at) {
      for (std::uint32_t axis = 0; axis < size.size(); ++axis) {
        const bool is_last = coordinates(at)[axis] + 1 == size[axis];
        if (is_last && !wraps_) continue;
        const SwitchId next = at + strides[axis] - (is_last ? size[axis] * strides[axis] : 0);
        const std::string up = axis_name(axis) + "+";
        const std::string down = axis_name(axis) + "-";
        const ChannelId channel = graph->add_cable(at, next, {graph->name_of(at) + " " + up, up, settings.link},
                                                   {graph->name_of(next) + " " + down, down, settings.link});
        outputs_[2 * (at * size.size() + axis)] = channel;
        outputs_[2 * (next * size.size() + axis) + 1] = SwitchGraph::reverse(channel);
        ports_.insert(ports_.end(), {2 * axis, 2 * axis + 1});
      }
    }
  }

  void add_shortest(SwitchId at, NodeId to, Ways& ways) const override {
    const auto here = coordinates(at);
    const auto goal = coordinates_of_host(to);
    for (std::uint32_t axis = 0; axis < size.size(); ++axis) {
      if (here[axis] == goal[axis]) continue;
      const Heading way = heading(axis, here[axis], goal[axis]);
      if (way != Heading::down) ways.push_back({output(at, 2 * axis)});
      if (way != Heading::up) ways.push_back({output(at, 2 * axis + 1)});
    }
  }

  void add_ways(Paths paths, Place place, NodeId to, Ways& ways) const override {
    if (paths == Paths::one)
      add_in_dimension_order(place, to, ways);
    else
      add_in_any_order(place, to, ways);
  }

  [[nodiscard]] VcClass classes(Paths paths) const override {
    if (paths == Paths::one) return wraps_ ? 2 : 1;
    const auto wrap_counts = static_cast<double>(wraps_ ? size.size() + 1 : 1);
    return static_cast<VcClass>(std::min(too_many_classes, sign_patterns() * wrap_counts));
  }

  [[nodiscard]] std::uint32_t diameter() const override {
    std::uint32_t sum = 0;
    for (const std::uint32_t length : size) sum += wraps_ ? length / 2 : length - 1;
    return sum;
  }

  /// In dimension order, a channel's flow goes by its place along its own axis. A diagonal has each place as often.
  [[nodiscard]] std::optional<Symmetry> symmetry(Paths paths) const override {
    if (paths == Paths::all && !wraps_) return {};
    Symmetry result{{},
                    [this](ChannelId channel) -> std::uint64_t {
                      const std::uint64_t place = graph->joins_switches(channel)
                                                      ? coordinates(graph->near_end(channel))[ports_[channel] / 2]
                                                      : 0;
                      return place << 32U | graph->group_of(channel);
                    },
                    paths == Paths::all};
    const std::uint32_t steps = std::reduce(size.begin(), size.end(), 1U, std::lcm<std::uint32_t, std::uint32_t>);
    for (std::uint32_t step = 0; step < steps; ++step) {
      SwitchId at = 0;
      for (std::size_t axis = 0; axis < size.size(); ++axis) at += step % size[axis] * strides[axis];
      result.typical_hosts.push_back(graph->hosts_on(at).front());
    }
    return result;
  }

  [[nodiscard]] bool stays_even_when_damaged() const override { return wraps_ && symmetry(Paths::one); }

 private:
  enum class Heading { up, down, either };

  [[nodiscard]] ChannelId output(SwitchId at, std::uint32_t port) const {
    return outputs_[2 * size.size() * at + port];
  }

  [[nodiscard]] Heading heading(std::size_t axis, std::uint32_t from, std::uint32_t to) const {
    if (!wraps_) return from <= to ? Heading::up : Heading::down;
    const std::uint32_t steps_up = to >= from ? to - from : to + size[axis] - from;
    if (2 * steps_up == size[axis]) return Heading::either;
    return 2 * steps_up < size[axis] ? Heading::up : Heading::down;
  }

  /// Half way round a ring, every second switch sends down.
  [[nodiscard]] bool goes_down(std::size_t axis, std::uint32_t from, std::uint32_t to) const {
    const Heading way = heading(axis, from, to);
    return way == Heading::either ? from % 2 == 1 : way == Heading::down;
  }

  /// On a ring, the packets that cross the wrap-around link have one class and the others the second. Neither kind
  /// goes all the way round.
  void add_in_dimension_order(Place place, NodeId to, Ways& ways) const {
    const auto here = coordinates(place.at);
    const auto goal = coordinates_of_host(to);
    std::uint32_t axis = 0;
    while (here[axis] == goal[axis]) ++axis;
    if (!place.is_start() && ports_[place.arrived_by.channel] / 2 == axis)
      return ways.push_back({output(place.at, ports_[place.arrived_by.channel]), place.arrived_by.vc_class});
    const VcClass vc_class = wraps_ && here[axis] > goal[axis] ? 1 : 0;
    const std::uint32_t port = 2 * axis + (goes_down(axis, here[axis], goal[axis]) ? 1 : 0);
    ways.push_back({output(place.at, port), vc_class});
    if (has_random_ties_ && heading(axis, here[axis], goal[axis]) == Heading::either)
      ways.push_back({output(place.at, port ^ 1U), vc_class});
  }

  [[nodiscard]] std::uint32_t sign_patterns() const { return 1U << (size.size() - 1); }

  /// Bit i − 1 says that the way leads down axis i.
  [[nodiscard]] std::uint32_t signs_toward(SwitchId at, NodeId to) const {
    std::uint32_t signs = 0;
    for (std::size_t axis = 1; axis < size.size(); ++axis)
      if (goes_down(axis, coordinates(at)[axis], coordinates_of_host(to)[axis])) signs |= 1U << (axis - 1);
    return signs;
  }

  [[nodiscard]] bool wraps_round(ChannelId channel) const {
    return (graph->far_end(channel) < graph->near_end(channel)) == (ports_[channel] % 2 == 0);
  }

  /// The packets of a class all move the same way along every axis but the first, so they cannot close a cycle. The
  /// class rises on each wrap-around link.
  void add_in_any_order(Place place, NodeId to, Ways& ways) const {
    const std::size_t first = ways.size();
    add_shortest(place.at, to, ways);
    const std::uint32_t before = place.is_start() ? signs_toward(place.at, to) : place.arrived_by.vc_class;
    std::size_t kept = first;
    for (const Way way : std::span(ways).subspan(first)) {
      const std::uint32_t port = ports_[way.channel];
      const std::uint32_t sign = (1U << port / 2) / 2;
      const std::uint32_t after = port % 2 == 1 ? before | sign : before & ~sign;
      if (after == before || place.is_start())
        ways[kept++] = {way.channel, static_cast<VcClass>(after + (wraps_round(way.channel) ? sign_patterns() : 0))};
    }
    ways.resize(kept);
  }

  bool wraps_;
  bool has_random_ties_;
  std::vector<ChannelId> outputs_;    ///< By switch, then by port.
  std::vector<std::uint32_t> ports_;  ///< By channel.
};

/// Every switch has a link to all others along each axis.
class HyperX final : public Grid {
 public:
  explicit HyperX(const Joined<TopologySettings, HyperXKeys>& settings) : Grid(settings) {
    for (const std::uint32_t length : size) first_ports_.push_back(std::exchange(ports_, ports_ + length));
    outputs_.resize(ports_ * graph->switches());
    for (SwitchId at = 0; at < graph->switches(); ++at) {
      for (std::size_t axis = 0; axis < size.size(); ++axis) {
        const std::uint32_t here = coordinates(at)[axis];
        for (std::uint32_t there = here + 1; there < size[axis]; ++there) {
          const SwitchId other = at + (there - here) * strides[axis];
          LinkSpeed speed = settings.link;
          if (settings.latency_by_distance) speed.latency *= there - here;
          const auto direction = [&](SwitchId from, std::uint32_t to) {
            return SwitchGraph::Direction{fmt::format("{} to {}={}", graph->name_of(from), axis_name(axis), to),
                                          axis_name(axis), speed};
          };
          const ChannelId channel = graph->add_cable(at, other, direction(at, there), direction(other, here));
          outputs_[at * ports_ + first_ports_[axis] + there] = channel;
          outputs_[other * ports_ + first_ports_[axis] + here] = SwitchGraph::reverse(channel);
        }
      }
    }
    has_equal_links_ = !settings.latency_by_distance;
  }

  void add_shortest(SwitchId at, NodeId to, Ways& ways) const override {
    const auto goal = coordinates_of_host(to);
    for (std::size_t axis = 0; axis < size.size(); ++axis)
      if (coordinates(at)[axis] != goal[axis])
        ways.push_back({outputs_[at * ports_ + first_ports_[axis] + goal[axis]]});
  }

  /// Out of dimension order, the class rises with each hop.
  void add_ways(Paths paths, Place place, NodeId to, Ways& ways) const override {
    const std::size_t first = ways.size();
    add_shortest(place.at, to, ways);
    if (paths == Paths::one) return ways.resize(first + 1);
    if (place.is_start()) return;
    for (Way& way : std::span(ways).subspan(first)) way.vc_class = static_cast<VcClass>(place.arrived_by.vc_class + 1);
  }

  [[nodiscard]] VcClass classes(Paths paths) const override {
    return static_cast<VcClass>(paths == Paths::one ? 1 : size.size());
  }
  [[nodiscard]] std::uint32_t diameter() const override { return static_cast<std::uint32_t>(size.size()); }
  [[nodiscard]] std::optional<Symmetry> symmetry(Paths /*paths*/) const override {
    if (!has_equal_links_) return {};
    return symmetry_by_class(4, false);
  }

 private:
  std::size_t ports_ = 0;
  std::vector<std::size_t> first_ports_;  ///< By axis.
  std::vector<ChannelId> outputs_;        ///< By switch, then by axis, then by the far end's coordinate.
  bool has_equal_links_;
};

class Torus final : public Cube {
 public:
  explicit Torus(const TopologySettings& settings) : Cube(settings, true) {}
};

template <bool JoinsAllInARow>
KeyErrors grid_errors(const network::Parameters& parameters) {
  const TopologySettings& grid = parameters.topology;
  const GridSize size = parse_grid_size(grid.size);
  if (size.empty() || size.size() > most_dimensions)
    return {{"topology.size", fmt::format("expected up to {} lengths such as 8x8 or 4x4x4, or one such as 16, got {}",
                                          most_dimensions, excerpt(grid.size))}};
  const auto hosts = static_cast<double>(grid.hosts_per_switch);
  if (grid.host_order == HostOrder::floor_plan && (size.size() != 2 || std::fmod(std::sqrt(hosts), 1) != 0))
    return {{"topology.host_order", "`floor-plan` needs two dimensions, and a square number of hosts per switch"}};
  double cables_per_switch = 0;
  for (const double length : size) cables_per_switch += JoinsAllInARow ? (length - 1) / 2 : 1;
  return count_errors("topology.size", cells_of(size) * hosts, cells_of(size) * cables_per_switch);
}

KeyErrors torus_errors(const network::Parameters& parameters) {
  if (parameters.topology.ties == Ties::first) return {{"topology.ties", "a torus takes `spread` or `random`"}};
  return grid_errors<false>(parameters);
}

void add_idle_grid_keys(const network::Parameters& parameters, IdleKeys& idle) {
  if (parse_grid_size(parameters.topology.size) == GridSize{1}) parameters.topology.add_idle_links(idle);
  idle.unless(parameters.topology.link.latency > 0, "link.latency is above 0", {"topology.latency_by_distance"});
}

void add_idle_torus_keys(const network::Parameters& parameters, IdleKeys& idle) {
  const GridSize size = parse_grid_size(parameters.topology.size);
  idle.unless(std::ranges::any_of(size, [](auto length) { return length % 2 == 0; }), "the torus has an even length",
              {"topology.ties"});
}

const Registration<TopologyKind> mesh({
    .name = "mesh",
    .shared_keys = {"topology.size", "topology.hosts_per_switch", "topology.host_order"},
    .errors = grid_errors<false>,
    .add_idle_keys = add_idle_grid_keys,
    .make = made_from<Cube, TopologySettings>,
});

const Registration<TopologyKind> torus({
    .name = "torus",
    .shared_keys = {"topology.size", "topology.hosts_per_switch", "topology.host_order", "topology.ties"},
    .errors = torus_errors,
    .add_idle_keys = add_idle_torus_keys,
    .make = made_from<Torus, TopologySettings>,
});

const Registration<TopologyKind> hyperx({
    .name = "hyperx",
    .own_keys = declarations_of<HyperXKeys>(),
    .shared_keys = {"topology.size", "topology.hosts_per_switch", "topology.host_order"},
    .errors = grid_errors<true>,
    .add_idle_keys = add_idle_grid_keys,
    .make = made_from<HyperX, Joined<TopologySettings, HyperXKeys>>,
});

}  // namespace
}  // namespace weft
