#include "platforms/routings/named_routing.hpp"

namespace weft {
namespace {

/// The way on from the detour has higher classes than the way to it. So has the way of a packet that takes none.
class Valiant : public NamedRouting {
 public:
  explicit Valiant(SharedTopology shared)
      : NamedRouting(std::move(shared), Paths::one),
        later_(topology().class_after_detour()),
        classes_(static_cast<VcClass>(later_ + topology().classes(Paths::one))),
        group_size_(topology().switches_per_group()) {}

  [[nodiscard]] Choice choice() const override { return Choice::by_chance; }
  [[nodiscard]] VcClass classes() const final { return classes_; }
  [[nodiscard]] std::size_t most_hops() const final { return 2 * topology().diameter() + 2; }
  [[nodiscard]] bool always_detours() const override { return true; }
  [[nodiscard]] Header header_for(NodeId from, NodeId to, std::uint64_t draw) const final {
    return {.from = from, .to = to, .detour = static_cast<NodeId>(mixed(draw, 0) % graph().hosts()), .draw = draw};
  }

 private:
  void add_ways_at(Place place, const Header& header, Ways& ways) const final {
    if (place.arrived_by.vc_class >= later_)
      place.arrived_by.vc_class = static_cast<VcClass>(place.arrived_by.vc_class - later_);
    else if (header.detour == no_detour || place.at / group_size_ == graph().switch_of(header.detour) / group_size_)
      place.arrived_by = {};
    else
      return topology().add_ways(Paths::one, place, header.detour, ways);

    if (place.at == graph().switch_of(header.to)) return ways.push_back({graph().ejection(header.to), any_class});
    const std::size_t first = ways.size();
    topology().add_ways(Paths::one, place, header.to, ways);
    for (Way& way : std::span(ways).subspan(first)) way.vc_class = static_cast<VcClass>(way.vc_class + later_);
  }

  VcClass later_;
  VcClass classes_;
  SwitchId group_size_;
};

/// Singh's UGAL, with what the first switch knows of its own queues. Where both paths leave by one port, it goes by
/// their virtual channels, as in Kim, Dally, Scott and Abts, "Technology-Driven, Highly-Scalable Dragonfly Topology".
class Ugal final : public Valiant {
 public:
  Ugal(SharedTopology topology, double threshold) : Valiant(std::move(topology)), threshold_(threshold) {}

  [[nodiscard]] Choice choice() const override { return Choice::by_detour; }
  [[nodiscard]] bool always_detours() const override { return false; }

  void choose_minimal_or_valiant(Header& header, const QueueLength& queue) const override {
    Header direct = header;
    direct.detour = no_detour;
    Way direct_way = next_way(direct);
    Way detour_way = next_way(header);
    if (direct_way.channel != detour_way.channel) direct_way.vc_class = detour_way.vc_class = any_class;
    const double direct_queue = queue(direct_way) - threshold_;
    if (direct_queue <= 0 ||
        direct_queue * hops_between_switches(direct) <= queue(detour_way) * hops_between_switches(header))
      header = direct;
  }

 private:
  [[nodiscard]] Way next_way(const Header& header) const {
    thread_local Ways ways;  // Keeps its memory.
    ways.clear();
    add_ways(header, ways);
    return ways[header.pick(ways.size())];
  }

  [[nodiscard]] double hops_between_switches(Header header) const {
    double hops = 0;
    for (Way way = next_way(header); graph().joins_switches(way.channel); way = next_way(header)) {
      header = header.after(way);
      ++hops;
    }
    return hops;
  }

  double threshold_;
};

struct UgalKeys {
  double threshold;

  static UgalKeys declare(ParameterReader& read) {
    return {read.quantity({.key = "ugal_threshold",
                           .preset = "2",
                           .role = Role::shape,
                           .help = "The packets that may queue for the minimal way before it counts as busy"})};
  }
};

const Registration<RoutingKind> valiant({
    .name = "valiant",
    .shared_keys = {"topology.ties"},
    .chooses = RoutingKind::Choosing::by_packet,
    .always_detours = true,
    .make = [](const network::Parameters& /*parameters*/, const SharedTopology& topology)
        -> std::shared_ptr<const Routing> { return std::make_shared<Valiant>(topology); },
});

const Registration<RoutingKind> ugal({
    .name = "ugal",
    .own_keys = declarations_of<UgalKeys>(),
    .shared_keys = {"topology.ties"},
    .chooses = RoutingKind::Choosing::by_packet,
    .modelled_as = "minimal",
    .assumption = "`ugal` is taken as `minimal`, as it is at light load",
    .make = [](const network::Parameters& parameters,
               const SharedTopology& topology) -> std::shared_ptr<const Routing> {
      return std::make_shared<Ugal>(topology, parameters.read<UgalKeys>().threshold);
    },
});

}  // namespace
}  // namespace weft
