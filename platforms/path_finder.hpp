#pragma once

#include <optional>

#include "platforms/fabric.hpp"
#include "platforms/routings/flow_tracer.hpp"

namespace weft {

class ServerRouting;

/// The part of a message that crosses a bundle of channels, which is known by the one that stands for it.
struct Share {
  ChannelId bundle;
  double weight;
};

struct MessagePath {
  std::vector<Share> shares{};        ///< Fat pipes are left out.
  Seconds latency = 0;                ///< Of its links and switches. Where it takes several ways, their mean.
  BytesPerSecond ceiling = infinity;  ///< Of its slowest fat pipe.
};

/// Finds the channels that a message loads. Unless messages are sprayed, each channel is a bundle of its own.
class PathFinder {
 public:
  /// Only the routing of a named topology can spray.
  PathFinder(const Fabric& fabric, Seconds switch_delay, bool sprays)
      : PathFinder(fabric, fabric.routing, switch_delay, sprays, true) {}
  /// Channels that may change during a run cannot be bundled.
  PathFinder(const Fabric& fabric, std::shared_ptr<const Routing> routing, Seconds switch_delay, bool sprays,
             bool may_bundle);

  // Each result is valid until the next call.
  /// In each plane sprayed, or else on the one route that the header takes by chance.
  const MessagePath& path_of(const Header& header) {
    return over_planes(header, [this](const Header& own) -> const MessagePath& { return path_in_plane(own); });
  }
  const MessagePath& along(const Route& route);
  /// A message is shared evenly among the planes.
  template <class PathInPlane>
  const MessagePath& over_planes(Header header, const PathInPlane& path_in) {
    if (planes_ == 1) return path_in(header);
    for (std::uint32_t plane = 0; plane < planes_; ++plane, ++header.draw) add_stripe(path_in(header), plane == 0);
    return stripes_;
  }

  [[nodiscard]] ChannelId bundle_of(ChannelId channel) const { return hops_[channel].bundle; }
  [[nodiscard]] BytesPerSecond capacity(ChannelId bundle) const { return hops_[bundle].capacity; }
  /// Of a message that meets no other.
  [[nodiscard]] BytesPerSecond lone_rate(const MessagePath& path) const;
  /// What it adds that a packet of this size is stored whole at each hop.
  [[nodiscard]] Seconds time_in_stores(const MessagePath& path, Bytes packet) const;

 private:
  /// What a path needs of a channel, kept small so that a large fabric stays in the cache.
  struct Hop {
    Seconds delay;
    BytesPerSecond capacity;  ///< Of the bundle, if this channel stands for it.
    BytesPerSecond bandwidth;
    ChannelId bundle;
    bool is_cable;
    bool is_fat_pipe;
  };

  const MessagePath& path_in_plane(const Header& header);
  const MessagePath& spread(const Header& header);
  void add_stripe(const MessagePath& path, bool is_first);

  std::shared_ptr<const Routing> routing_;
  const ServerRouting* servers_;  ///< Null if there are none.
  std::uint32_t planes_;
  Seconds switch_delay_;
  std::vector<Hop> hops_;             ///< By channel.
  std::optional<FlowTracer> tracer_;  ///< For spraying where there are no bundles.
  std::vector<double> weights_;       ///< By channel, and 0 between calls.
  Route route_;
  MessagePath path_;
  MessagePath stripes_;
};

}  // namespace weft
