#pragma once

#include "study/search/limit.hpp"
#include "study/simulator.hpp"

namespace weft {

/// What the searches from one start found, each as `find_limit` gives it. One that was not done has no metrics,
/// but an interrupted simulation has the bracket that it had reached.
struct Limits {
  Estimates simulated;
  std::vector<Estimates> predicted;  ///< In the order of the scenario's models.
};

/// Searches from each start in a worker of its own: by simulation if there is a simulator, and by each model.
[[nodiscard]] std::vector<Limits> search_limits(const Scenario& scenario, const std::vector<Job>& starts,
                                                const Goal& goal, Simulator* simulator, std::size_t workers,
                                                Observer& observer);

}  // namespace weft
