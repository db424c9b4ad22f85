#pragma once

#include "study/predictions.hpp"
#include "study/scenario/scenario.hpp"
#include "validate/designs.hpp"

namespace weft {

/// What one model says of a design.
struct Forecast {
  std::string model;
  Prediction prediction;
  /// Each reaches over its band, or else from its value at the design's load to that at a lighter one.
  Quantities metrics{};
  bool has_bands = false;
  int overload = 0;         ///< How often the load must be made lighter before the model calls the design stable.
  bool has_doubts = false;  ///< The model says that an assumption fails, even at the lighter load.

  [[nodiscard]] bool is_saturated() const { return overload > 0; }
  [[nodiscard]] bool is_saturated_when_lighter() const { return overload > 1; }
};

/// Designs that share their case and every swept value that is not a number. A model may be right on one algorithm or
/// topology and far off on the next, so it is checked on each family by itself.
using Family = std::vector<Value>;

[[nodiscard]] Family family_of(const PointResult& design);

/// Asks the models about designs, and learns from simulations how far they can be trusted.
class Screening {
 public:
  /// `metrics` are those that a model must give.
  Screening(const Scenario& scenario, const Results& results, std::vector<std::string> metrics);

  /// By the last of the scenario's models that gives the metrics.
  [[nodiscard]] std::optional<Forecast> forecast(const Values& values) const;
  void compare(const Forecast& forecast, const PointResult& simulated);
  /// Whether the model calls the design saturated, and was right to say so of one of its family with no more overload.
  [[nodiscard]] bool is_surely_saturated(const Forecast& forecast, const Family& family) const;
  /// The forecast's metrics, widened by the margins. Nothing if no design should be dropped on their word.
  [[nodiscard]] std::optional<Quantities> with_margins(const Forecast& forecast, const Family& family) const;
  [[nodiscard]] std::vector<DesignSearch::Margin> margins() const;

 private:
  struct Errors {
    std::size_t compared = 0;
    Ratio largest = 0;
    Ratio largest_miss = 0;  ///< From the nearer end of the band, if the forecasts have one.

    [[nodiscard]] Ratio margin(bool has_bands) const;
  };
  /// How one model has done on one family.
  struct Record {
    std::map<std::string, Errors> errors;  ///< By metric.
    std::optional<int> least_overload;     ///< Of the designs that it has rightly called saturated.
  };

  /// The requests differ only in their load.
  [[nodiscard]] std::vector<Prediction> predict(std::size_t model,
                                                const std::vector<PredictionRequest>& requests) const;
  [[nodiscard]] bool says_saturated(const Prediction& prediction) const;
  [[nodiscard]] Values lightened(Values values, int times) const;
  /// For a design that is saturated at the lighter load too. Nothing if no load is light enough.
  [[nodiscard]] std::optional<int> overload_of(const Values& values, std::size_t model) const;
  /// Null if the forecast is not to be relied on at all.
  [[nodiscard]] const Record* record_of(const Forecast& forecast, const Family& family) const;

  const Scenario* scenario_;
  std::string headline_;
  bool can_saturate_;
  std::vector<std::string> metrics_;
  /// By model and family, and by whether the forecasts have bands.
  std::map<std::tuple<std::string, Family, bool>, Record> records_;
  /// By all values but the load, as designs along one curve share most of the work.
  mutable std::map<Values, Predictor> predictors_;
};

}  // namespace weft
