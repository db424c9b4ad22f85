#pragma once

#include <span>

#include "core/outcome.hpp"
#include "core/server_settings.hpp"
#include "workloads/collectives/nccl.hpp"

namespace weft {

/// A group's ranks in one server, and the NICs that they have.
struct Team {
  struct Nic {
    Rail rail;
    Rank owner;
  };

  std::vector<Rank> ranks;
  std::vector<Nic> nics;
};

/// In the order of their first ranks. `hosts` are those of the ranks from `first` on.
[[nodiscard]] std::vector<Team> teams_of(std::span<const NodeId> hosts, Rank first, const ServerSettings& servers);

/// A collective as it is run on one placement.
struct CollectivePlan {
  Collective collective;  ///< Its algorithm is never `nccl` or `mpi`.
  ServerSettings servers;
  Footprint footprint;
  Protocol protocol;
  Overheads overheads;
  Seconds start;  ///< Of the first message.
  bool is_pipelined;
  bool is_chosen;  ///< By a library, and not by the user.
  // The next two are for a pipeline.
  /// So many in a row are run as one, with all its sizes and latencies that many times as large.
  double repeats = 1;
  /// Of an all-to-all, by the places of two ranks in their group: how much more than the mean goes between them.
  std::function<double(Rank from, Rank to)> weight{};

  /// An all-to-all goes by the destination's rail.
  [[nodiscard]] Rail rail_between(NodeId from, NodeId to) const;
  /// The table `algorithm`, and a note to the same effect. Both are empty unless it `is_chosen`.
  [[nodiscard]] std::vector<Detail> choices() const;
  [[nodiscard]] std::string remark() const;
};

/// A collective as its keys give it.
struct CollectivePlanner {
  Collective each;
  std::optional<Protocol> protocol;  ///< NCCL chooses it if there is none.
  Seconds launch_time;
  ServerSettings servers;
  BytesPerSecond nominal_nic;

  /// All groups do as the first.
  [[nodiscard]] CollectivePlan plan(const std::vector<NodeId>& hosts) const;
};

}  // namespace weft
