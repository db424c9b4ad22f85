#pragma once

#include "study/scenario/scenario.hpp"
#include "validate/designs.hpp"

namespace weft {

/// What one model says of a design.
struct Forecast {
  std::string model;
  Prediction prediction;
  /// Each reaches from its value at the design's load to that at a lighter one.
  Quantities metrics{};
  bool is_saturated = false;
  bool is_saturated_when_lighter = false;
  bool has_doubts = false;  ///< The model says that an assumption fails, even at the lighter load.
};

/// Asks the models about designs, and learns from simulations how far they can be trusted.
class Screening {
 public:
  /// `metrics` are those that a model must give.
  Screening(const Scenario& scenario, const Results& results, std::vector<std::string> metrics);

  /// By the last of the scenario's models that gives the metrics.
  [[nodiscard]] std::optional<Forecast> forecast(const Values& values) const;
  void compare(const Forecast& forecast, const PointResult& simulated);
  /// The forecast's metrics, widened by the margins. Nothing if no design should be dropped on its word.
  [[nodiscard]] std::optional<Quantities> with_margins(const Forecast& forecast) const;
  [[nodiscard]] std::vector<DesignSearch::Margin> margins() const;

 private:
  struct Errors {
    std::size_t compared = 0;
    Ratio largest = 0;

    [[nodiscard]] Ratio margin() const;
  };

  const Scenario* scenario_;
  std::string headline_;
  bool can_saturate_;
  std::vector<std::string> metrics_;
  std::map<std::pair<std::string, std::string>, Errors> errors_;  ///< By model and metric.
};

}  // namespace weft
