#pragma once

#include <functional>

#include "validate/comparison.hpp"

namespace weft {

/// One number out of an experiment's results.
struct Reading {
  enum class Take {
    first,     ///< Of the points that match.
    heaviest,  ///< The last that the simulation has a value for.
    most,
    least,
    best,  ///< Where the metric is highest, along the x axis.
  };

  std::string experiment{};
  std::string metric{};
  std::vector<std::pair<std::string, std::string>> at{};  ///< Swept keys and their values, as typed.
  Take take = Take::first;
  std::string term{};  ///< If given, this term of the metric.
};

/// What a paper says, as a number that can be worked out.
struct Claim {
  std::string says{};
  std::string measure{};  ///< What the number is.
  std::map<std::string, Reading> readings{};
  std::function<double(const std::function<double(const std::string&)>&)> value{};  ///< From the readings, by name.
  Unit unit = Unit::none;
  std::optional<Range> stated{};    ///< If absent, the claim is that the formula is accurate.
  std::string lost{};               ///< Which of its data are lost, and what is used in their place.
  bool has_printed_inputs = false;  ///< The paper prints all that its formula needs, so that can be judged anyway.
  // In both, `{name}` stands for the simulated value of that evidence, and `{name.formula}` for the paper's.
  std::string why{};      ///< Why it fails, or why the values of a stand-in differ from the paper's.
  std::string because{};  ///< Why it holds.
  std::map<std::string, Reading> evidence{};
};

struct Judgement {
  std::string stated;
  std::optional<double> formula;
  std::optional<Interval> simulated;
  std::optional<Verdict> of_formula;  ///< Whether the paper's own formula gives what it says.
  std::optional<Verdict> verdict;     ///< By the simulation, where there is one.
  std::string why{};
};

[[nodiscard]] Judgement judge(const Claim& claim, const std::map<std::string, Results>& experiments);

}  // namespace weft
