// docs/papers/dynamic-table.md has the derivation.

#include "analytic/table/swings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analytic/table/sizes.hpp"

namespace weft::dynamic_table {
namespace {

/// The mean of the numbers of joins and of leaves that bring the next reshuffle after one at this many machines.
double step_at(std::size_t available, Ratio fraction) {
  const auto machines = static_cast<double>(available);
  const auto active = static_cast<double>(first_size(available, fraction));
  const double joins = std::floor(active / (fraction * fraction) * (1 + 1e-14)) + 1 - machines;
  return (joins + machines - active + 1) / 2;
}

}  // namespace

Swings::Swings(Churn churn) : most_(churn.seats()) {
  std::vector<std::size_t> turns{churn.initial()};
  const auto length = [&](std::size_t back) {
    const auto [low, high] = std::minmax(turns[turns.size() - back - 1], turns[turns.size() - back - 2]);
    return high - low;
  };
  bool was_join = false;
  while (const auto event = churn.next()) {
    if (std::exchange(was_join, event->joins) != event->joins || turns.size() == 1) turns.push_back(turns.back());
    turns.back() = event->joins ? turns.back() + 1 : turns.back() - 1;
    // A swing between two that are no shorter is a closed cycle, and those two become one.
    while (turns.size() >= 4 && length(1) <= length(0) && length(1) <= length(2)) {
      const auto inner = turns.end() - 3;
      ++counts_[{inner[0], inner[1]}];
      ++counts_[{inner[1], inner[0]}];
      turns.erase(inner, inner + 2);
    }
  }
  for (std::size_t i = 1; i < turns.size(); ++i) ++counts_[{turns[i - 1], turns[i]}];
}

Swings::Reshuffles Swings::reshuffles(Ratio fraction) const {
  // By number of machines: its height in steps.
  std::vector<double> heights{0};
  for (std::size_t machines = 0; machines <= most_; ++machines)
    heights.push_back(heights.back() + 1 / step_at(machines, fraction));
  Reshuffles sums;
  for (const auto& [ends, count] : counts_) {
    const auto [low, high] = std::minmax(ends.first, ends.second);
    // The swing covers so many sizes, and the first of them is where it starts from.
    const double sizes = heights[high + 1] - heights[low];
    (ends.second > ends.first ? sums.expansions : sums.contractions) += count * std::max(0.0, sizes - 1);
  }
  return sums;
}

}  // namespace weft::dynamic_table
