#pragma once

#include "analytic/expression.hpp"
#include "study/system.hpp"

namespace weft {

class ErrorList;
struct Node;

/// What is known of a point's parameters and metrics, by their names.
using Quantities = std::map<std::string, Interval, std::less<>>;

/// A formula over parameters and metrics, in which a number may have a unit.
class DesignFormula {
 public:
  /// Refuses unknown names. If the text is one quantity, it must have the `expected` unit.
  DesignFormula(std::string_view text, const System& system, std::optional<Unit> expected = {});

  [[nodiscard]] const std::string& text() const { return text_; }
  /// That of its one name, if it is no more than that.
  [[nodiscard]] std::optional<Unit> unit() const { return unit_; }
  /// As the system spells them.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Its range over the ends of the intervals. Nothing if a name has no value, or the result is no number.
  [[nodiscard]] std::optional<Interval> over(const Quantities& known) const;

 private:
  std::string text_;
  Expression expression_;
  std::vector<std::string> names_;  ///< In the order of the expression's.
  std::optional<Unit> unit_;
};

struct Constraint {
  std::string text;
  DesignFormula quantity;
  DesignFormula bound;
  bool is_upper_bound;
  bool is_strict;
};

/// A scenario's `optimise` section.
struct DesignGoal {
  DesignFormula objective;
  bool maximises;
  std::vector<Constraint> constraints{};
  std::vector<std::string> constraints_as_typed{};
  std::map<std::string, std::string> places{};  ///< By name: "file:line" of the first formula that has it.

  /// Those of all its formulas, each once.
  [[nodiscard]] std::vector<std::string> names() const;
};

/// Nothing if it has errors.
[[nodiscard]] std::optional<DesignGoal> read_design_goal(const Node& section, const System& system, ErrorList& errors);

}  // namespace weft
