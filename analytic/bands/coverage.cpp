#include "analytic/bands/coverage.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/cut_through_settings.hpp"
#include "core/text.hpp"
#include "platforms/systems/network.hpp"
#include "workloads/collectives/collective_keys.hpp"
#include "workloads/request_reply/request_keys.hpp"
#include "workloads/systems/network.hpp"

namespace weft {
namespace {

constexpr std::size_t most_hosts = 1024;
constexpr std::size_t most_hosts_under_workloads = 128;
constexpr std::size_t most_cluster_nodes = 1024;
constexpr double widest_hop_ratio = 21;
constexpr double nearly_even = 1.2;
/// Of the mean square of the sizes to their squared mean.
constexpr double widest_spread_of_sizes = 7;
constexpr std::uint32_t many_virtual_channels = 4;

/// Collects what sets a point apart from the plain ones of its kind.
class Traits {
 public:
  void unmeasured_if(bool applies, std::string what) {
    if (applies && unmeasured_.empty()) unmeasured_ = std::move(what);
  }
  /// Each was measured as a kind of its own, and none together with another.
  void own_kind_if(bool applies, const std::string& kind, const std::string& in_keys = "") {
    if (!applies) return;
    kinds_.push_back(kind);
    descriptions_.push_back(in_keys.empty() ? kind : in_keys);
  }

  [[nodiscard]] Coverage coverage(const std::string& plain_kind, Coverage::Idle idle = Coverage::Idle::no_load) const {
    if (!unmeasured_.empty()) return {.unmeasured = unmeasured_};
    if (kinds_.size() > 1) return {.unmeasured = fmt::format("with {} together", listed(descriptions_, "and"))};
    return {.kind = kinds_.empty() ? plain_kind : kinds_.front(), .idle = idle};
  }

 private:
  std::string unmeasured_;
  std::vector<std::string> kinds_;
  std::vector<std::string> descriptions_;
};

bool is_random(Pattern pattern) {
  return pattern == Pattern::uniform || pattern == Pattern::hotspot || pattern == Pattern::local ||
         pattern == Pattern::random_permutation;
}

/// The time for which the slowest channel is held, over that of the fastest.
double hop_ratio(const Fabric& fabric, Bytes size) {
  const auto [fastest, slowest] =
      std::ranges::minmax(fabric.channels, {}, [&](const Channel& channel) { return channel.occupancy(size); });
  return slowest.occupancy(size) / fastest.occupancy(size);
}

void add_hops(Traits& traits, const Fabric& fabric, Bytes size) {
  traits.unmeasured_if(hop_ratio(fabric, size) > widest_hop_ratio, "with hops that differ more than 20-fold");
}

void add_cluster_traffic(Traits& traits, const ClusterShape& shape, const TrafficSettings& traffic) {
  traits.unmeasured_if(shape.nodes() > most_cluster_nodes, fmt::format("on more than {} nodes", most_cluster_nodes));
  traits.unmeasured_if(!is_random(traffic.pattern), "under this pattern");
  traits.own_kind_if(traffic.arrivals == Arrivals::bursty, "bursts");
}

void add_fabric(Traits& traits, const network::Parameters& parameters, const Fabric& fabric, std::size_t hosts) {
  const TopologyKind* topology = parameters.topology.kind;
  traits.unmeasured_if(topology == nullptr, "on platform files");
  traits.unmeasured_if(
      topology != nullptr && !is_one_of(topology->name, {"mesh", "torus", "fat-tree", "hyperx", "dragonfly"}),
      "on this kind of topology");
  traits.unmeasured_if(parameters.servers.are_built(), "with servers");
  traits.unmeasured_if(fabric.nodes.size() > hosts, fmt::format("on more than {} hosts", hosts));
  traits.unmeasured_if(!is_one_of(parameters.routing->name, {"minimal", "ecmp", "spray", "valiant"}),
                       fmt::format("under `{}`", parameters.routing->name));
  traits.unmeasured_if(parameters.topology.failed_switches > 0, "with failed switches");
  add_hops(traits, fabric, parameters.message_size);
}

bool has_uneven_links(const network::Parameters& parameters, const Fabric& fabric) {
  return hop_ratio(fabric, parameters.message_size) > nearly_even;
}

/// Workloads were measured on small fabrics, whose links are all alike.
void add_fabric_of_workload(Traits& traits, const network::Parameters& parameters, const Fabric& fabric) {
  add_fabric(traits, parameters, fabric, most_hosts_under_workloads);
  traits.unmeasured_if(has_uneven_links(parameters, fabric), "for this workload on links of different speeds");
}

void add_rule_for_traffic(Traits& traits, const network::Parameters& parameters) {
  const std::string& rule = parameters.switching->name;
  traits.unmeasured_if(!is_one_of(rule, {"store-and-forward", "wormhole", "router", "cut-through", "flow"}),
                       fmt::format("for this workload under `{}`", rule));
}

bool has_long_messages(const network::Parameters& parameters, const Fabric& fabric) {
  if (parameters.switching->name == "router")
    return parameters.flits() > std::max<std::size_t>(8, network::buffer_flits(parameters, fabric));
  if (parameters.switching->name != "cut-through") return false;
  const Channel& link = fabric.channels.front();
  const CutThroughSettings settings = CutThroughSettings::of(parameters);
  // Under detours, two packets are enough for one to overtake the other.
  if (parameters.routing->always_detours) return parameters.message_size > settings.packet_size;
  return parameters.message_size > std::max(4 * settings.packet_size, settings.room(link.bandwidth, link.delay, 1));
}

Coverage of_traffic(const network::Parameters& parameters, const Fabric& fabric) {
  Traits traits;
  add_fabric(traits, parameters, fabric, most_hosts);
  add_rule_for_traffic(traits, parameters);
  const Pattern pattern = parameters.traffic.pattern;
  traits.unmeasured_if(pattern == Pattern::matrix || pattern == Pattern::incast || pattern == Pattern::next_group,
                       "under this pattern");
  const MessageSizes sizes = network::sizes_of(parameters);
  const double spread = sizes.mean_of([](Bytes size) { return size * size; }) / sizes.mean() / sizes.mean();
  traits.unmeasured_if(spread > widest_spread_of_sizes, "with sizes that vary so widely");
  traits.own_kind_if(sizes.varies(), "mixed sizes");
  traits.own_kind_if(parameters.traffic.arrivals == Arrivals::bursty, "bursts");
  const std::string& rule = parameters.switching->name;
  const bool is_long = !sizes.varies() && has_long_messages(parameters, fabric);
  const bool has_few = rule == "router" && network::virtual_channels(parameters, fabric) < many_virtual_channels;
  traits.own_kind_if(is_long && !has_few, "long messages", "so long a `message_size`");
  traits.own_kind_if(has_few, is_long ? "default routers" : "few virtual channels",
                     fmt::format("fewer than {} `virtual_channels`", many_virtual_channels));
  traits.own_kind_if(!is_random(pattern), rule == "wormhole" ? "wormhole permutations" : "regular permutations",
                     "a regular permutation");
  const bool is_uneven = has_uneven_links(parameters, fabric);
  traits.unmeasured_if(is_uneven && rule == "flow", "under `flow` on links of different speeds");
  traits.own_kind_if(is_uneven, "uneven hops", "links of different speeds");
  return traits.coverage(rule);
}

Coverage of_collective(const network::Parameters& parameters, const Fabric& fabric) {
  Traits traits;
  add_fabric_of_workload(traits, parameters, fabric);
  const auto keys = parameters.read<CollectiveKeys>();
  traits.unmeasured_if(keys.algorithm > Algorithm::tree, "for this algorithm");
  traits.unmeasured_if(parameters.has_traffic(), "with a background load");
  traits.unmeasured_if(keys.groups > 1, "with several groups");
  const bool meets_others = keys.kind == CollectiveKind::all_to_all || keys.algorithm == Algorithm::tree;
  return traits.coverage(meets_others ? "all-to-all and trees" : "collectives", Coverage::Idle::none);
}

Coverage of_requests(const network::Parameters& parameters, const Fabric& fabric) {
  Traits traits;
  add_fabric_of_workload(traits, parameters, fabric);
  add_rule_for_traffic(traits, parameters);
  const auto keys = parameters.read<RequestKeys>();
  traits.unmeasured_if(!keys.outstanding, "with unlimited requests");
  traits.unmeasured_if(keys.service_slots.has_value(), "with `service_slots`");
  traits.unmeasured_if(parameters.traffic.pattern != Pattern::uniform, "for requests under this pattern");
  return traits.coverage("request-reply", Coverage::Idle::one);
}

}  // namespace

Coverage coverage_of(const network::Parameters& parameters, const Fabric& fabric) {
  const std::string& workload = parameters.workload.kind->name;
  if (workload == "traffic") return of_traffic(parameters, fabric);
  if (workload == "collective") return of_collective(parameters, fabric);
  if (workload == request_reply_name) return of_requests(parameters, fabric);
  return {.unmeasured = "for this workload"};
}

Coverage coverage_of(const wormhole_clusters::Parameters& parameters, const Fabric& fabric) {
  Traits traits;
  add_cluster_traffic(traits, parameters.shape, parameters.traffic);
  add_hops(traits, fabric, parameters.flit_size);
  const NetworkSpeeds& outer = parameters.outer;
  const Seconds sending = parameters.flit_size / outer.bandwidth;
  traits.own_kind_if(sending + outer.node_link_latency() > nearly_even * (sending + outer.switch_latency),
                     "slow first hops");
  return traits.coverage("wormhole-clusters");
}

Coverage coverage_of(const multicore_clusters::Parameters& parameters, const Fabric& /*fabric*/) {
  Traits traits;
  add_cluster_traffic(traits, parameters.shape, parameters.traffic);
  traits.own_kind_if(parameters.buffer_packets.has_value(), "small buffers");
  return traits.coverage("multicore-clusters");
}

Coverage coverage_of(const shared_memory::Parameters& parameters, const Fabric& fabric) {
  Traits traits;
  traits.unmeasured_if(parameters.workload != shared_memory::AccessSource::addresses, "for this workload");
  traits.unmeasured_if(parameters.wavelengths.has_value(), "with a limit on `wavelengths`");
  if (parameters.has_fabric()) {
    add_fabric_of_workload(traits, parameters.network(), fabric);
    add_rule_for_traffic(traits, parameters.network());
  }
  return traits.coverage("shared-memory", Coverage::Idle::none);
}

Coverage coverage_of(const optical_switch::Parameters& parameters, const Fabric& /*fabric*/) {
  Traits traits;
  traits.unmeasured_if(parameters.fanout > 1, "with multicast");
  traits.unmeasured_if(parameters.max_loops.has_value(), "with `max_loops`");
  traits.unmeasured_if(parameters.longest_loop() > parameters.tuning_time, "with loops longer than the tuning time");
  traits.unmeasured_if(parameters.remote_share > 0 && parameters.wavelengths < parameters.units,
                       "with fewer `wavelengths` than units");
  return traits.coverage("optical-switch");
}

Coverage coverage_of(const dynamic_table::Parameters& parameters, const Fabric& /*fabric*/) {
  Traits traits;
  traits.unmeasured_if(parameters.churn == dynamic_table::ChurnKind::trace, "on traces");
  traits.unmeasured_if(parameters.policy != dynamic_table::Policy::fixed, "under this policy");
  return traits.coverage("dynamic-table", Coverage::Idle::none);
}

}  // namespace weft
