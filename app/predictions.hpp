#pragma once

#include "app/scenario/points.hpp"

namespace weft {

/// A point to predict.
struct Question {
  Values values;
  const Estimates* measured = nullptr;  ///< For models that need a measured input.
};

/// By question, and then in the order of the system's models.
[[nodiscard]] std::vector<std::vector<Prediction>> predict(const Scenario& scenario,
                                                           const std::vector<Question>& questions);

}  // namespace weft
