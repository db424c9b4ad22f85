#pragma once

#include "platforms/link.hpp"
#include "study/scenario/scenario.hpp"

namespace weft {

struct PredictionRequest {
  Values values;
  const Estimates* measured = nullptr;  ///< For models that need a measured input.
  bool only_stability = false;
};

/// Evaluates a scenario's models. Successive requests reuse the fabric, and the curve along the load, where they can.
class Predictor {
 public:
  /// `file` is the scenario's platform, if it names one.
  Predictor(const Scenario& scenario, const LoadedPlatform* file);

  /// Along the load, with these other values. It is valid until the next call.
  [[nodiscard]] const Curve& curve_of(std::size_t model, const Values& values);
  [[nodiscard]] Prediction predict(std::size_t model, const PredictionRequest& request);
  /// The same with the table `saturation`, and with a note if it has no band.
  [[nodiscard]] Prediction predict_with_limit(std::size_t model, const PredictionRequest& request);

 private:
  struct Prepared {
    std::string key;
    Curve curve;
    std::optional<std::vector<Detail>> limit;
  };

  const Scenario* scenario_;
  const LoadedPlatform* file_;
  std::string fabric_key_;
  std::shared_ptr<const Fabric> fabric_;
  std::vector<Prepared> prepared_;  ///< By model.
};

/// By request, and then in the order of the scenario's models.
[[nodiscard]] std::vector<std::vector<Prediction>> predict(const Scenario& scenario,
                                                           const std::vector<PredictionRequest>& requests);

/// By request, from one model, and without its limit.
[[nodiscard]] std::vector<Prediction> predict_by(const Scenario& scenario, std::size_t model,
                                                 const std::vector<PredictionRequest>& requests);

}  // namespace weft
