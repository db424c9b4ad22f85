#pragma once

#include "app/simulator.hpp"

namespace weft {

/// A scenario's points, checked, and their results as far as they have been worked out.
class Study {
 public:
  /// Refuses points that cannot run, and bad files that they name.
  explicit Study(Scenario scenario);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] Results& results() { return results_; }

  void simulate(Simulator& simulator);
  void predict();

 private:
  Scenario scenario_;
  std::vector<Point> points_;
  Results results_;
};

}  // namespace weft
