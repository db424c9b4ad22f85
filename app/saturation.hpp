#pragma once

#include "app/simulator.hpp"
#include "validate/limit.hpp"

namespace weft {

/// Searches from each start, a search to a worker. By start: what the simulation found, if there is a simulator, and
/// then each model.
[[nodiscard]] std::vector<std::vector<Estimates>> search_limits(const Scenario& scenario,
                                                                const std::vector<Job>& starts, const Goal& goal,
                                                                Simulator* simulator, std::size_t workers);

/// `--along` and `--until` as typed. Either may be empty.
struct SearchRequest {
  std::string along{};
  std::string until{};
};

/// The limit at every point of the other swept keys, as the results of one metric, `limit`.
[[nodiscard]] Results saturate(Scenario scenario, const SearchRequest& request, const Folder& folder,
                               Workforce workforce);

}  // namespace weft
