#pragma once

#include "analytic/messages/turns.hpp"
#include "platforms/routings/flow_count.hpp"

namespace weft {

/// What messages contend for, and their turns from one to the next: whole channels, or the classes of virtual channel
/// on them.
struct Lanes {
  struct Lane {
    ChannelId channel;
    VcClass vc_class = any_class;
    double count = 1;      ///< Of the lanes that it stands for.
    double link_flow = 0;  ///< Of all classes on its channel.
  };

  /// One for each of this many channels.
  Lanes(const Turns& all_turns, std::size_t channels);
  Lanes(const Flows& flows, std::size_t channels, bool by_class);

  /// The lane that stands for a way, or `outside` if no flow takes any like it.
  [[nodiscard]] ChannelId lane_of(Way way) const;

  std::vector<Lane> lanes;
  std::vector<Turn> turns;  ///< Between lanes.

 private:
  bool by_class_ = false;
  std::vector<ChannelId> stand_ins_;
  std::unordered_map<std::uint64_t, ChannelId> numbers_;  ///< By channel and class.
};

/// Counted on a named topology, and otherwise by following each pair's route. Nothing if they are too many to count.
[[nodiscard]] std::optional<Flows> flows_of(const Fabric& fabric, const Traffic& traffic);

}  // namespace weft
