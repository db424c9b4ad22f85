#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/outcome.hpp"
#include "core/parameter.hpp"
#include "platforms/fabric.hpp"

namespace weft {

/// A model's predictions along its system's load, with all other parameters fixed.
using Curve = std::function<Prediction(double load)>;

/// Of a model that has nothing to say at any load.
[[nodiscard]] inline Curve no_prediction(const std::string& reason) {
  return [reason](double) { return Prediction{.refusal = reason}; };
}

template <class Parameters>
struct Model {
  std::string name;
  std::string summary;
  /// Does the work that all loads share. The fabric outlives the curve.
  std::function<Curve(const Parameters&, const Fabric&)> prepare;
  /// The simulation's metrics that the model needs. It gets each as a value whose key has `measured_prefix`.
  std::vector<std::string> (*measured)(const Values&) = nullptr;
};

/// For a formula over the parameters alone, which has no such work.
template <class Parameters>
[[nodiscard]] auto along(double Parameters::* load, Prediction (*formula)(const Parameters&)) {
  return [=](const Parameters& fixed, const Fabric& /*fabric*/) -> Curve {
    return [=](double value) {
      Parameters parameters = fixed;
      parameters.*load = value;
      return formula(parameters);
    };
  };
}

}  // namespace weft
