#pragma once

#include "analytic/messages/turns.hpp"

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
  /// `from` and `to` are lanes, or `outside`.
  struct Turn {
    ChannelId from;
    ChannelId to;
    Flow flow;             ///< Per turn.
    double count = 1;      ///< Of the turns that it stands for.
    double link_flow = 0;  ///< Of all classes between the two channels.
  };

  /// One for each of this many channels.
  Lanes(const Turns& all_turns, std::size_t channels);
  Lanes(const Flows& flows, std::size_t channels, bool by_class);

  /// The lane that stands for a way, or `outside` if no flow takes any like it.
  [[nodiscard]] ChannelId lane_of(Way way) const;

  std::vector<Lane> lanes;
  std::vector<Turn> turns;

 private:
  bool by_class_ = false;
  std::vector<ChannelId> stand_ins_;
  std::unordered_map<std::uint64_t, ChannelId> numbers_;  ///< By channel and class.
};

/// For a routing that cannot count, and has one route for each pair.
[[nodiscard]] Flows flows_by_routes(const Fabric& fabric, const Traffic& traffic);

}  // namespace weft
