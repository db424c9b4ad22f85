#pragma once

#include "app/scenario/scenario.hpp"
#include "platforms/link.hpp"

namespace weft {

/// A point to predict.
struct Question {
  Values values;
  const Estimates* measured = nullptr;  ///< For models that need a measured input.
};

/// A scenario's models. Questions in a row share what they can: a fabric, and a curve along the load.
class Predictor {
 public:
  /// `file` is the scenario's platform, if it names one.
  Predictor(const Scenario& scenario, const LoadedPlatform* file);

  [[nodiscard]] Prediction predict(std::size_t model, const Question& question);
  /// The same with the table `saturation`.
  [[nodiscard]] Prediction predict_with_limit(std::size_t model, const Question& question);

 private:
  struct Prepared {
    std::string key;
    Curve curve;
    std::optional<std::vector<Detail>> limit;
  };

  const Scenario* scenario_;
  const LoadedPlatform* file_;
  const Parameter* load_;
  std::string fabric_key_;
  Fabric fabric_;
  std::vector<Prepared> prepared_;  ///< By model.
};

/// By question, and then in the order of the scenario's models.
[[nodiscard]] std::vector<std::vector<Prediction>> predict(const Scenario& scenario,
                                                           const std::vector<Question>& questions);

}  // namespace weft
