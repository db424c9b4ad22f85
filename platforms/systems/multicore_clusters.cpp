#include "platforms/systems/multicore_clusters.hpp"

#include <span>

#include <fmt/format.h>

#include "platforms/platform.hpp"

namespace weft::multicore_clusters {
namespace {

MultiCluster::Names names() { return {"ACN", "ECN", "MCN"}; }

std::size_t bus_count(const Parameters& parameters) { return parameters.shape.nodes() * (1 + parameters.chips); }

Link link_of(std::string name, const Bus& bus) {
  return {std::move(name), bus.bandwidth.value_or(boundless_bandwidth), bus.latency, Sharing::shared};
}

}  // namespace

Platform platform(const Parameters& parameters) {
  const std::size_t nodes = parameters.shape.nodes();
  Platform result;
  for (std::size_t node = 0; node < nodes; ++node) result.add_router(node_name(parameters.shape, node));
  MultiCluster(parameters.shape).lay_out(result, names(), parameters.inner, parameters.outer);
  result.properties.insert(
      {{"weft.chips", std::to_string(parameters.chips)}, {"weft.cores", std::to_string(parameters.cores)}});

  const LinkId first_ec = result.links.size();
  for (std::size_t node = 0; node < nodes; ++node)
    result.add_link(link_of(node_name(parameters.shape, node) + "-ec", parameters.between_chips));
  for (std::size_t node = 0; node < nodes; ++node) {
    for (std::size_t chip = 0; chip < parameters.chips; ++chip) {
      const std::string name = fmt::format("{}-chip{}", node_name(parameters.shape, node), chip);
      const VertexId pins = result.add_router(name + "-pins");
      const VertexId cores = result.add_host(name, parameters.cores);
      result.join(cores, pins, result.add_link(link_of(name + "-ac", parameters.on_chip)));
      result.join(pins, node, first_ec + node);
    }
  }
  return result;
}

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  Fabric result = MultiCluster(parameters.shape).channels_of(platform, names());
  const auto ec_group = static_cast<std::uint32_t>(result.groups.size());
  result.groups.insert(result.groups.end(), {"EC", "AC"});
  const std::size_t buses = bus_count(parameters);
  for (std::size_t bus = 0; bus < buses; ++bus) {
    const Link& link = platform.links[platform.links.size() - buses + bus];
    result.channels.push_back({.name = link.name,
                               .group = bus < parameters.shape.nodes() ? ec_group : ec_group + 1,
                               .bandwidth = link.bandwidth,
                               .overhead = link.latency,
                               .into_store = true});
  }
  result.routing = std::make_shared<CoreRouting>(parameters, result);
  return result;
}

Traffic traffic(const Parameters& parameters) {
  Traffic result = Traffic::uniform(std::vector<double>(parameters.shape.clusters, 1),
                                    parameters.shape.nodes_per_cluster() * parameters.cores_per_node());
  result.inside_share = parameters.locality.value_or(result.inside_share);
  return result.shaped_by(parameters.traffic, parameters.cores_per_node());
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
