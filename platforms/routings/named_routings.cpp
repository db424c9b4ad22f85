#include "platforms/routings/named_routings.hpp"

#include "platforms/routings/flow_count.hpp"

namespace weft {
namespace {

class Shortest final : public NamedRouting {
 public:
  Shortest(SharedTopology topology, Paths paths, Choice choice)
      : NamedRouting(std::move(topology), paths), choice_(choice), classes_(this->topology().classes(paths)) {}

  [[nodiscard]] Choice choice() const override { return choice_; }
  [[nodiscard]] VcClass classes() const override { return classes_; }

 private:
  void add_ways_at(Place place, const Header& header, Ways& ways) const override {
    if (place.at == graph().switch_of(header.to))
      ways.push_back({SwitchGraph::ejection(header.to), topology().ejection_class(place)});
    else
      topology().add_ways(paths(), place, header.to, ways);
  }

  Choice choice_;
  VcClass classes_;
};

/// Duato's rule: the fixed paths have a virtual channel for each of their classes, and all others are free for any
/// shortest way. A packet that has escaped to a fixed path stays on it.
class WithEscapes final : public NamedRouting {
 public:
  explicit WithEscapes(SharedTopology topology)
      : NamedRouting(std::move(topology), Paths::all), free_class_(this->topology().classes(Paths::one)) {}

  [[nodiscard]] Choice choice() const override { return Choice::by_room; }
  [[nodiscard]] VcClass classes() const override { return static_cast<VcClass>(free_class_ + 1); }
  [[nodiscard]] bool has_escapes() const override { return true; }
  [[nodiscard]] VcRange vcs_of(VcClass vc_class, std::uint32_t virtual_channels) const override {
    if (vc_class == any_class) return {0, virtual_channels};
    return {vc_class, vc_class == free_class_ ? virtual_channels - free_class_ : 1};
  }

 private:
  void add_ways_at(Place place, const Header& header, Ways& ways) const override {
    if (place.at == graph().switch_of(header.to)) return ways.push_back({SwitchGraph::ejection(header.to), any_class});
    std::size_t first = ways.size();
    if (place.is_start() || place.arrived_by.vc_class == free_class_) {
      topology().add_shortest(place.at, header.to, ways);
      for (; first < ways.size(); ++first) ways[first].vc_class = free_class_;
      place.arrived_by = {};
    }
    topology().add_ways(Paths::one, place, header.to, ways);
    for (Way& way : std::span(ways).subspan(first)) way.is_escape = true;
  }

  VcClass free_class_;
};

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

    if (place.at == graph().switch_of(header.to)) return ways.push_back({SwitchGraph::ejection(header.to), any_class});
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

  void weigh_detour(Header& header, const QueueLength& queue) const override {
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

}  // namespace

std::optional<Flows> NamedRouting::count_flows(const Demand& demand, Effort effort) const {
  return flows_of(*this, demand, effort);
}

std::shared_ptr<NamedRouting> shortest_routing(SharedTopology topology, Paths paths) {
  return std::make_shared<Shortest>(std::move(topology), paths, Routing::Choice::by_chance);
}

std::shared_ptr<NamedRouting> adaptive_routing(SharedTopology topology) {
  if (topology->classes(Paths::all) > topology->classes(Paths::one))
    return std::make_shared<WithEscapes>(std::move(topology));
  return std::make_shared<Shortest>(std::move(topology), Paths::all, Routing::Choice::by_room);
}

std::shared_ptr<NamedRouting> valiant_routing(SharedTopology topology) {
  return std::make_shared<Valiant>(std::move(topology));
}

std::shared_ptr<NamedRouting> ugal_routing(SharedTopology topology, double threshold) {
  return std::make_shared<Ugal>(std::move(topology), threshold);
}

}  // namespace weft
