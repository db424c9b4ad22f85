#pragma once

#include "analytic/fitting/least_squares.hpp"
#include "study/predictions.hpp"
#include "study/study.hpp"

namespace weft {

/// How far weft is from the measurements that calibration uses, as the logarithms of their ratios. A model stands in
/// for the simulation, which would be too slow and too noisy to steer by, and is scaled row by row to what that last
/// gave.
class Misfit {
 public:
  /// The study must outlive it. Refuses rows for which no model has a value.
  explicit Misfit(Study& study);

  /// With these keys changed at every point.
  [[nodiscard]] Numbers log_ratios(const Values& changed);
  /// Scales the models to the simulation there. Returns by how much that has changed any log ratio.
  double simulate(const Values& changed, Simulator& simulator, Observer& observer);

  /// The points that have such measurements.
  [[nodiscard]] const std::vector<std::size_t>& points() const { return points_; }
  /// Infinite if none is a time.
  [[nodiscard]] Seconds shortest_time() const { return shortest_time_; }

 private:
  struct Row {
    std::size_t place;  ///< Among `points_`.
    double load;
    std::string metric;
    double measured;
    double log_correction = 0;
  };
  /// The rows whose points differ only in their load.
  struct Series {
    Values values;
    std::size_t model = 0;
    std::vector<Row> rows{};
  };

  void choose_model(Series& series);

  const Study* study_;
  Predictor predictor_;
  std::vector<std::size_t> points_;
  std::vector<Series> series_;
  Seconds shortest_time_ = infinity;
};

}  // namespace weft
