#pragma once

#include <string>
#include <vector>

#include "validate/results.hpp"

namespace weft {

/// Text in rows and columns, for the terminal, the report and the manual alike.
struct Table {
  std::vector<std::string> header{};
  std::vector<std::vector<std::string>> rows{};
  bool numeric = false;               ///< Whether cells are aligned to the right.
  std::vector<std::size_t> curves{};  ///< If the rows are curves: their numbers, for their colours.

  [[nodiscard]] Table without_empty_columns() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string markdown() const;
};

/// "22.84 ± 0.02 µs", or the status where there is no value.
[[nodiscard]] std::string format_estimate(const Estimate& estimate, Unit unit);
[[nodiscard]] std::string format_error(Ratio error);

/// A metric at every point, beside each model's value, error and verdict. A very long table is cut off.
[[nodiscard]] Table comparison_table(const Results& results, const Metric& metric);

/// The notes of the simulation and the models, without repeats.
[[nodiscard]] std::vector<std::string> remarks(const Results& results);

}  // namespace weft
