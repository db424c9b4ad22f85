#pragma once

#include "validate/results.hpp"

namespace weft {

enum class Feasible { yes, no, unclear };

[[nodiscard]] std::string_view name_of(Feasible feasible);

/// The judge of a design that needs neither a model nor a simulation.
inline constexpr const char* exact_judge = "exact";

inline constexpr const char* designs_file = "designs.csv";

/// One constraint at one design.
struct ConstraintCheck {
  std::optional<Interval> quantity{};
  std::optional<Interval> bound{};
  Feasible is_met = Feasible::unclear;
};

/// What `weft optimise` has found out about one point.
struct Design {
  std::optional<Interval> objective{};
  std::vector<ConstraintCheck> constraints{};
  Feasible feasible = Feasible::unclear;
  std::string judged_by = exact_judge;
  Ratio shortfall = 0;     ///< By how much it misses its worst constraint. Infinite if it saturates.
  std::string obstacle{};  ///< Why it cannot be built.
  bool is_repeat = false;  ///< It differs from an earlier design only in keys that have no effect.
};

/// A formula as the user typed it.
struct FormulaText {
  std::string text;
  Unit unit;
};

struct DesignSearch {
  struct Constraint {
    std::string text;
    FormulaText quantity;
    bool is_upper_bound;
  };
  /// How far a model was trusted on a metric.
  struct Margin {
    std::string model;
    std::string metric;
    std::size_t compared = 0;
    Ratio largest_error = 0;
    std::vector<Ratio> by_family{};  ///< The margin in each family of designs on which it was compared.
  };

  Results results;
  FormulaText objective;
  bool maximises;
  std::vector<Constraint> constraints{};
  std::vector<Design> designs{};  ///< By point.
  std::optional<std::size_t> best{};
  std::optional<std::size_t> nearest{};  ///< If none is feasible.
  std::vector<Margin> margins{};

  [[nodiscard]] bool is_better(double a, double b) const { return maximises ? a > b : a < b; }
  /// Whether any value within the interval is better.
  [[nodiscard]] bool may_be_better(const Interval& a, double b) const {
    return is_better(maximises ? a.high : a.low, b);
  }
};

[[nodiscard]] std::string designs_csv(const DesignSearch& search);

}  // namespace weft
