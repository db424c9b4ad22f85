#pragma once

#include "analytic/coherence/line_chain.hpp"
#include "platforms/systems/shared_memory.hpp"

namespace weft::shared_memory {

/// Means over the nodes.
struct Distances {
  Distances(const Parameters& parameters, const LightPaths& paths);

  /// From a home to the furthest of `count` random nodes.
  [[nodiscard]] Seconds furthest_of(std::size_t count) const;
  /// With these mean latencies of a control message and of a line, between two different nodes.
  [[nodiscard]] Distances with_latencies(Seconds control, Seconds line) const;

  double nodes;
  Ratio remote;  ///< The chance that a home is another node.
  Seconds lap;
  Seconds one_way = 0;  ///< Between any two nodes, or a node and itself.
  Seconds sending;      ///< Of a line.
  std::vector<Seconds> by_rank;

  // For how long a whole message fills a wavelength.
  Seconds per_control = 0;
  Seconds per_line = 0;
  Seconds per_dirty_eviction = 0;
};

/// A transaction, from the token's arrival on the rings, and from the request's departure on the mesh.
struct Transaction {
  Situation situation;
  ActivityTimes times{};
  Seconds past_token = 0;  ///< How long after the token's passing it ends.
  double controls = 0;
  double lines = 0;
  Seconds locked = 0;  ///< For how long others hold copies that they may not use.
};

[[nodiscard]] Transaction transaction_of(const Parameters& parameters, const Distances& distances,
                                         const Situation& situation);

/// From so long after the token has passed.
[[nodiscard]] Seconds until_token(Seconds since, Seconds lap);

}  // namespace weft::shared_memory
