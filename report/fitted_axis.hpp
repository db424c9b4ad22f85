#pragma once

#include <string>
#include <utility>

#include "report/plot.hpp"

namespace weft {

/// A long label would leave no room for the plot.
[[nodiscard]] std::string shortened(const std::string& label);

/// Broken at spaces into lines of at most so many bytes, but for a word that is longer.
[[nodiscard]] std::vector<std::string> wrapped(std::string_view text, std::size_t width);

/// An axis with its range and its scale.
class FittedAxis {
 public:
  explicit FittedAxis(PlotAxis axis);

  void include(double value);
  void go_logarithmic_if_wide();
  void start_at_zero();

  /// In the unit that the label names.
  [[nodiscard]] double scaled(double value) const { return value / scale().factor; }
  /// "latency (ms)"
  [[nodiscard]] std::string label() const;
  [[nodiscard]] bool has_categories() const { return !axis_.categories.empty(); }
  /// With its unit, or as the name of the nearest category.
  [[nodiscard]] std::string in_words(double value) const;

  /// From 0 at the lower end to 1 at the upper.
  [[nodiscard]] Ratio place_of(double value) const;
  /// The scaled value at such a place.
  [[nodiscard]] double scaled_at(Ratio place) const;

  [[nodiscard]] bool logarithmic() const;
  /// The two ends, scaled.
  [[nodiscard]] std::pair<double, double> range() const;
  [[nodiscard]] Scale scale() const;
  [[nodiscard]] const PlotAxis& given() const { return axis_; }

 private:
  PlotAxis axis_;
  double low_ = infinity;
  double high_ = -infinity;
};

[[nodiscard]] std::pair<FittedAxis, FittedAxis> fitted_axes(const Plot& plot);

}  // namespace weft
