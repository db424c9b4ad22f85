#pragma once

#include <span>

#include "core/topology_settings.hpp"
#include "platforms/fabric.hpp"
#include "platforms/wiring.hpp"

namespace weft {

/// Switches that are joined by full-duplex cables, and hosts that hang on them by their ports. The two channels of a
/// cable are numbered 2i and 2i + 1, and the ports' cables come first.
class SwitchGraph {
 public:
  /// One way over a cable.
  struct Direction {
    std::string name;
    std::string group;
    LinkSpeed speed;
  };

  SwitchId add_switch(std::string name);
  /// All hosts come before the first cable. One without a name is `host-N`.
  void add_host(SwitchId at, LinkSpeed speed, const std::string& name = "");
  /// Gives the last host a further port. Of the routings that weft has, each takes a host's first.
  void add_port(SwitchId at, LinkSpeed speed);
  /// Returns the channel from `a` to `b`.
  ChannelId add_cable(SwitchId a, SwitchId b, Direction there, Direction back);
  /// Its channels keep their numbers, but leave `outputs`.
  void remove_cable(ChannelId channel);

  [[nodiscard]] NodeId hosts() const { return static_cast<NodeId>(first_ports_.size()); }
  [[nodiscard]] SwitchId switches() const { return static_cast<SwitchId>(switches_.size()); }
  [[nodiscard]] ChannelId channels() const { return static_cast<ChannelId>(far_ends_.size()); }
  [[nodiscard]] std::size_t cables() const { return channels() / 2 - removed_; }

  /// Of the host's first port.
  [[nodiscard]] ChannelId injection(NodeId host) const { return first_ports_[host]; }
  [[nodiscard]] ChannelId ejection(NodeId host) const { return reverse(first_ports_[host]); }
  [[nodiscard]] std::vector<Port> ports(NodeId host) const;
  [[nodiscard]] ChannelId first_between_switches() const { return port_channels_; }
  [[nodiscard]] static ChannelId reverse(ChannelId channel) { return channel ^ 1U; }
  [[nodiscard]] bool joins_switches(ChannelId channel) const { return channel >= port_channels_; }
  [[nodiscard]] bool is_ejection(ChannelId channel) const { return !joins_switches(channel) && channel % 2 == 1; }

  /// For a host's channels, both are its switch.
  [[nodiscard]] SwitchId far_end(ChannelId channel) const { return far_ends_[channel]; }
  [[nodiscard]] SwitchId near_end(ChannelId channel) const { return far_ends_[reverse(channel)]; }
  [[nodiscard]] SwitchId switch_of(NodeId host) const { return homes_[host]; }
  [[nodiscard]] std::span<const NodeId> hosts_on(SwitchId at) const { return switches_[at].hosts; }
  /// The channels to other switches.
  [[nodiscard]] std::span<const ChannelId> outputs(SwitchId at) const { return switches_[at].outputs; }
  [[nodiscard]] const std::string& name_of(SwitchId at) const { return switches_[at].name; }

  [[nodiscard]] bool is_removed(ChannelId channel) const { return is_removed_[channel / 2]; }
  [[nodiscard]] BytesPerSecond bandwidth(ChannelId channel) const { return ways_[channel].speed.bandwidth; }
  [[nodiscard]] Seconds latency(ChannelId channel) const { return ways_[channel].speed.latency; }
  [[nodiscard]] Direction direction(ChannelId channel) const {
    return {ways_[channel].name, groups_[group_of(channel)], ways_[channel].speed};
  }
  /// Classes are numbered in the order in which they first appear.
  [[nodiscard]] std::uint32_t group_of(ChannelId channel) const { return ways_[channel].group; }

  /// It has no routing yet.
  [[nodiscard]] Fabric fabric() const;
  /// For SimGrid's XML.
  [[nodiscard]] Platform platform() const;

 private:
  struct Switch {
    std::string name;
    std::vector<NodeId> hosts{};
    std::vector<ChannelId> outputs{};
  };
  struct OneWay {
    std::string name;
    std::uint32_t group;
    LinkSpeed speed;
  };

  void add_channel(SwitchId far_end, Direction direction);

  std::vector<Switch> switches_;
  std::vector<std::string> groups_;
  // By host.
  std::vector<std::string> host_names_;
  std::vector<ChannelId> first_ports_;
  std::vector<SwitchId> homes_;

  ChannelId port_channels_ = 0;
  std::size_t removed_ = 0;
  std::vector<bool> is_removed_;  ///< By cable.
  // By channel.
  std::vector<SwitchId> far_ends_;
  std::vector<OneWay> ways_;
};

}  // namespace weft
