#pragma once

#include "platforms/topologies/servers.hpp"

namespace weft {

/// From a GPU to its server's switch, and from there to another GPU, or by a NIC into one plane of the topology.
class ServerRouting final : public Routing {
 public:
  ServerRouting(std::shared_ptr<const Servers> servers, std::shared_ptr<const Routing> between_nics)
      : servers_(std::move(servers)), between_nics_(std::move(between_nics)) {}

  void add_ways(const Header& header, Ways& ways) const override;
  [[nodiscard]] bool has_arrived(const Header& header) const override {
    return header.hops > 1 && servers_->is_inside(header.arrived_by.channel);
  }
  bool reaches(Header& header) const override;
  [[nodiscard]] Header header_for(NodeId from, NodeId to, std::uint64_t draw) const override;
  void choose_minimal_or_valiant(Header& header, const QueueLength& queue) const override;

  [[nodiscard]] std::size_t most_hops() const override { return between_nics_->most_hops() + 2; }
  [[nodiscard]] std::uint32_t planes() const override { return servers_->planes; }
  [[nodiscard]] std::uint32_t hops_to_topology() const override { return 2; }
  [[nodiscard]] Choice choice() const override { return between_nics_->choice(); }
  [[nodiscard]] VcClass classes() const override { return between_nics_->classes(); }
  [[nodiscard]] bool has_escapes() const override { return between_nics_->has_escapes(); }
  [[nodiscard]] VcRange vcs_of(VcClass vc_class, std::uint32_t virtual_channels) const override {
    return between_nics_->vcs_of(vc_class, virtual_channels);
  }

  [[nodiscard]] const Servers& servers() const { return *servers_; }
  [[nodiscard]] const Routing& between_nics() const { return *between_nics_; }
  [[nodiscard]] bool stays_inside(const Header& header) const {
    return servers_->server_of(header.from) == servers_->server_of(header.to);
  }
  /// The first channel of the packet's plane.
  [[nodiscard]] ChannelId plane_of(const Header& header) const {
    return servers_->first_channel(static_cast<std::uint32_t>(header.draw % planes()));
  }
  /// The header as the topology's own routing reads it.
  [[nodiscard]] Header in_plane(const Header& header) const;

 private:
  std::shared_ptr<const Servers> servers_;
  std::shared_ptr<const Routing> between_nics_;
};

}  // namespace weft
