#pragma once

#include <cmath>
#include <vector>

#include "core/units.hpp"

namespace weft {

inline constexpr const char* only_full_trees = "the paper has only clusters that are equal, full trees";

/// How far a uniform message climbs in a full m-port n-tree, as both cluster papers have it.
struct TreeDistances {
  TreeDistances(std::size_t arity, std::size_t levels) {
    const auto k = static_cast<double>(arity);
    for (std::size_t height = 1; height <= levels; ++height) {
      shares.push_back(((height < levels ? k : 2 * k) - 1) * std::pow(k, height - 1) / (2 * std::pow(k, levels) - 1));
      mean_links += 2 * static_cast<double>(height) * shares.back();
    }
  }

  std::vector<Ratio> shares;  ///< Of the messages that climb 1, 2, … levels.
  double mean_links = 0;
};

}  // namespace weft
