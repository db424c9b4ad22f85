#pragma once

#include "platforms/topologies/named_topology.hpp"

namespace weft {

/// A routing over a named topology. A packet's first channel is its host's own, and its last is its destination's.
class NamedRouting : public Routing {
 public:
  NamedRouting(std::shared_ptr<const NamedTopology> topology, Paths paths)
      : topology_(std::move(topology)), graph_(topology_->graph.get()), paths_(paths) {}

  void add_ways(const Header& header, Ways& ways) const final {
    if (header.hops == 0) return ways.push_back({graph().injection(header.from), any_class});
    const ChannelId last = header.arrived_by.channel;
    if (graph_->is_ejection(last)) return;
    add_ways_at({graph_->far_end(last), graph_->joins_switches(last) ? header.arrived_by : Way{}}, header, ways);
  }
  [[nodiscard]] bool has_arrived(const Header& header) const final {
    return header.hops > 0 && graph_->is_ejection(header.arrived_by.channel);
  }
  bool reaches(Header& header) const final {
    const SwitchId at = header.hops == 0 ? graph_->switch_of(header.from) : graph_->far_end(header.arrived_by.channel);
    if (header.detour != no_detour && !topology_->joins(at, graph_->switch_of(header.detour)))
      header.detour = no_detour;
    return topology_->joins(at, graph_->switch_of(header.to));
  }
  [[nodiscard]] std::size_t most_hops() const override { return topology_->diameter() + 2; }

  [[nodiscard]] const NamedTopology& topology() const { return *topology_; }
  [[nodiscard]] const SwitchGraph& graph() const { return *graph_; }
  [[nodiscard]] Paths paths() const { return paths_; }
  /// Whether packets take a detour even in an empty fabric.
  [[nodiscard]] virtual bool always_detours() const { return false; }

 protected:
  virtual void add_ways_at(Place place, const Header& header, Ways& ways) const = 0;

 private:
  std::shared_ptr<const NamedTopology> topology_;
  const SwitchGraph* graph_;
  Paths paths_;
};

using SharedTopology = std::shared_ptr<const NamedTopology>;

/// On the one fixed shortest path, or at each switch on any shortest way.
class Shortest final : public NamedRouting {
 public:
  Shortest(SharedTopology topology, Paths paths, Choice choice)
      : NamedRouting(std::move(topology), paths), choice_(choice), classes_(this->topology().classes(paths)) {}

  [[nodiscard]] Choice choice() const override { return choice_; }
  [[nodiscard]] VcClass classes() const override { return classes_; }
  std::size_t follow_by_chance(Header& header, std::span<Way> ways) const override {
    const std::size_t count = header.hops == 0 ? topology().whole_route(paths(), header, ways) : 0;
    if (count == 0) return NamedRouting::follow_by_chance(header, ways);
    header.hops = static_cast<std::uint32_t>(count);
    header.arrived_by = ways[count - 1];
    return count;
  }

 private:
  void add_ways_at(Place place, const Header& header, Ways& ways) const override {
    if (place.at == graph().switch_of(header.to))
      ways.push_back({graph().ejection(header.to), topology().ejection_class(place)});
    else
      topology().add_ways(paths(), place, header.to, ways);
  }

  Choice choice_;
  VcClass classes_;
};

}  // namespace weft
