#include "platforms/routings/named_routing.hpp"

namespace weft {
namespace {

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
    if (place.at == graph().switch_of(header.to)) return ways.push_back({graph().ejection(header.to), any_class});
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

std::shared_ptr<const Routing> by_room(const network::Parameters& /*parameters*/, const SharedTopology& topology) {
  if (topology->classes(Paths::all) > topology->classes(Paths::one)) return std::make_shared<WithEscapes>(topology);
  return std::make_shared<Shortest>(topology, Paths::all, Routing::Choice::by_room);
}

const Registration<RoutingKind> adaptive({
    .name = "adaptive",
    .shared_keys = {"topology.ties"},
    .chooses = RoutingKind::Choosing::by_packet,
    .modelled_as = "spray",
    .assumption = "`adaptive` is taken as a random choice among the shortest ways",
    .make = by_room,
});

}  // namespace
}  // namespace weft
