#pragma once

#include "analytic/fitting/least_squares.hpp"
#include "core/parameter.hpp"

namespace weft {

struct FittedKey {
  const Parameter* declared;
  double before;
  double typical;  ///< A value of some effect, for a key that may be 0.
  double value = before;
  bool is_determined = true;
  double standard_error = 0;
};

using LogRatios = std::function<Numbers(const Values& changed)>;

/// Of those that are determined.
[[nodiscard]] Values values_of(const std::vector<FittedKey>& keys);

/// Sets the keys, each within its range, so that the log ratios are small but for a few outliers. A key that they
/// cannot tell from those before it gets its old value back.
void fit_robustly(std::vector<FittedKey>& keys, const LogRatios& log_ratios);

/// A time follows the slowest part alone, so each efficiency is tried as that part. Returns the values of another fit
/// if the rows cannot rule that out.
[[nodiscard]] std::optional<Values> fit_from_several_starts(std::vector<FittedKey>& keys, const LogRatios& log_ratios);

}  // namespace weft
