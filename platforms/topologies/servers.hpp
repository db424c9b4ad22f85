#pragma once

#include "core/server_settings.hpp"
#include "platforms/topologies/switch_graph.hpp"

namespace weft {

/// Servers on the host ports of a topology. Their fabric has the GPUs' channels first, and then those of each plane in
/// the topology's own order, with a NIC's link in place of each host's.
class Servers : public ServerSettings {
 public:
  /// Refuses more servers than the topology has ports for. The topology must outlive this.
  Servers(const ServerSettings& settings, const SwitchGraph& topology, std::optional<std::size_t> hosts_per_rail);

  [[nodiscard]] NodeId all_gpus() const { return servers_ * gpus; }
  [[nodiscard]] NodeId all_nics() const { return servers_ * nics; }
  /// The topology's host whose place this NIC of the GPU's server takes.
  [[nodiscard]] NodeId nic_host(NodeId gpu, Rail rail = own_nic) const {
    const NodeId nic = rail == own_nic ? rail_of(gpu) : rail;
    return hosts_per_rail_ > 0 ? nic * hosts_per_rail_ + server_of(gpu) : server_of(gpu) * nics + nic;
  }
  [[nodiscard]] const SwitchGraph& topology() const { return *topology_; }

  [[nodiscard]] static ChannelId out_of(NodeId gpu) { return 2 * gpu; }
  [[nodiscard]] static ChannelId into(NodeId gpu) { return 2 * gpu + 1; }
  [[nodiscard]] bool is_inside(ChannelId channel) const { return channel < first_channel(0); }
  [[nodiscard]] ChannelId first_channel(std::uint32_t plane) const {
    return 2 * all_gpus() + plane * topology_->channels();
  }

  [[nodiscard]] SwitchGraph graph() const;

 private:
  void add_plane(SwitchGraph& graph, std::uint32_t plane) const;

  const SwitchGraph* topology_;
  NodeId hosts_per_rail_;  ///< 0 unless the topology has rails.
  NodeId servers_;
};

}  // namespace weft
