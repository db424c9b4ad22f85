#pragma once

#include "study/simulator.hpp"

namespace weft {

/// `--along` and `--until` as typed. Either may be empty.
struct SearchRequest {
  std::string along{};
  std::string until{};
};

/// The limit at every point of the other swept keys, as the results of one metric, `limit`.
[[nodiscard]] Results saturate(Scenario scenario, const SearchRequest& request, const Folder& folder,
                               SimulatorOptions options, Observer& observer);

}  // namespace weft
