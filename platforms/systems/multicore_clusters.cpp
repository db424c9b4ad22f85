#include "platforms/systems/multicore_clusters.hpp"

#include <cstdint>
#include <span>

#include <fmt/format.h>

#include "platforms/platform.hpp"
#include "platforms/topologies/multi_cluster.hpp"

namespace weft::multicore_clusters {
namespace {

std::size_t bus_count(const Parameters& parameters) { return parameters.shape.nodes() * (1 + parameters.chips); }

Link link_of(std::string name, const Bus& bus) {
  return {std::move(name), bus.bandwidth.value_or(boundless_bandwidth), bus.latency, SharingPolicy::shared};
}

/// A multi-cluster whose nodes each have a bus between their chips, and one on each chip.
class ChipClusters : public MultiCluster {
 public:
  explicit ChipClusters(const Parameters& parameters)
      : MultiCluster(parameters.shape, {"ACN", "ECN", "MCN"}, parameters.inner, parameters.outer),
        parameters_(&parameters) {}

  [[nodiscard]] Platform platform() const override {
    const Parameters& parameters = *parameters_;
    const std::size_t nodes = parameters.shape.nodes();
    Platform result = trees_over_nodes(0);
    result.properties.insert(
        {{"weft.chips", std::to_string(parameters.chips)}, {"weft.cores", std::to_string(parameters.cores)}});

    const LinkId first_ec = result.links.size();
    for (std::size_t node = 0; node < nodes; ++node)
      result.add_link(link_of(node_name(node) + "-ec", parameters.between_chips));
    for (std::size_t node = 0; node < nodes; ++node) {
      for (std::size_t chip = 0; chip < parameters.chips; ++chip) {
        const std::string name = fmt::format("{}-chip{}", node_name(node), chip);
        const VertexId pins = result.add_router(name + "-pins");
        const VertexId cores = result.add_host(name, parameters.cores);
        result.join(cores, pins, result.add_link(link_of(name + "-ac", parameters.on_chip)));
        result.join(pins, node, first_ec + node);
      }
    }
    return result;
  }

 private:
  void classify(Fabric& fabric) const override {
    const ChannelId first_bus = classify_trees(fabric);
    const auto ec_group = static_cast<std::uint32_t>(fabric.groups.size());
    fabric.groups.insert(fabric.groups.end(), {"EC", "AC"});
    const std::size_t nodes = parameters_->shape.nodes();
    for (std::size_t bus = 0, buses = bus_count(*parameters_); bus < buses; ++bus) {
      Channel& channel = fabric.channels[first_bus + bus];
      channel.group = bus < nodes ? ec_group : ec_group + 1;
      channel.into_store = true;
    }
  }

  const Parameters* parameters_;
};

}  // namespace

Platform platform(const Parameters& parameters) { return ChipClusters(parameters).platform(); }

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  Fabric result = ChipClusters(parameters).wire(platform);
  result.routing = std::make_shared<CoreRouting>(parameters, result);
  return result;
}

CoreRouting::CoreRouting(const Parameters& parameters, const Fabric& fabric)
    : trees_(parameters.shape),
      cores_(static_cast<NodeId>(parameters.cores)),
      chips_(static_cast<NodeId>(parameters.chips)),
      nodes_(static_cast<NodeId>(parameters.shape.nodes())),
      first_bus_(static_cast<ChannelId>(fabric.channels.size() - bus_count(parameters))) {
  for (const Channel& bus : std::span(fabric.channels).subspan(first_bus_))
    takes_time_.push_back(bus.overhead > 0 || bus.bandwidth < boundless_bandwidth / 2 ? 1 : 0);
}

void CoreRouting::leave_chip(Route& route, NodeId chip) const {
  cross(route, nodes_ + chip);
  cross(route, chip / chips_);
}

void CoreRouting::extend(Route& route, NodeId from, NodeId to) const {
  const NodeId from_chip = from / cores_;
  const NodeId to_chip = to / cores_;
  if (from_chip != to_chip) leave_chip(route, from_chip);
  if (const NodeId to_node = to_chip / chips_; from_chip / chips_ != to_node) {
    trees_.extend(route, from_chip / chips_, to_node);
    cross(route, to_node);
  }
  cross(route, nodes_ + to_chip);
}

}  // namespace weft::multicore_clusters
