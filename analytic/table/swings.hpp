#pragma once

#include <map>

#include "workloads/churn.hpp"

namespace weft::dynamic_table {

/// The rises and falls of the number of available machines at every scale, by rainflow counting. They hold a log's
/// correlation in time, and do not depend on the fraction.
class Swings {
 public:
  explicit Swings(Churn churn);

  struct Reshuffles {
    double expansions = 0;
    double contractions = 0;
  };
  /// On average over where the table's sizes happen to lie.
  [[nodiscard]] Reshuffles reshuffles(Ratio fraction) const;

 private:
  std::map<std::pair<std::size_t, std::size_t>, double> counts_;  ///< By the numbers from which and to which.
  std::size_t most_;
};

}  // namespace weft::dynamic_table
