#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validate/results.hpp"

namespace weft {

/// Only a paper's claim can be untestable.
enum class Verdict { holds, fails, unclear, untestable };

[[nodiscard]] std::string_view name_of(Verdict verdict);

struct Comparison {
  std::optional<Interval> error{};  ///< (predicted − simulated) / simulated, and its range over the interval.
  std::optional<Verdict> verdict{};
  std::string note{};
};

/// Infinite where the source is saturated.
[[nodiscard]] std::optional<Interval> value_at(const PointResult& point, const std::string& source,
                                               const std::string& metric);

/// `holds` if the error is within tolerance for every value in the interval, `fails` if for none. A tentative
/// estimate leaves it `unclear`, unless both say 0. A counted one gives no error and no verdict.
[[nodiscard]] Comparison compare(const Estimate* simulated, std::optional<double> predicted, Ratio tolerance);

[[nodiscard]] Comparison compare(const Results& results, const PointResult& point, std::string_view model,
                                 std::string_view metric);

/// One sentence for each point at which a model under `validate.require` fails.
[[nodiscard]] std::vector<std::string> broken_requirements(const Results& results);

}  // namespace weft
