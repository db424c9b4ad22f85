#pragma once

#include <vector>

#include "report/curves.hpp"
#include "report/plot.hpp"
#include "validate/results.hpp"

namespace weft {

/// Makes the plots of one run. Where it has many curves, each kind of plot comes in several parts.
class Figures {
 public:
  explicit Figures(const Results& results);

  /// The simulated values with their intervals, and each model's curve.
  [[nodiscard]] std::vector<Plot> values(const Metric& metric) const;
  /// Each model's error, and the tolerance.
  [[nodiscard]] std::vector<Plot> errors(const Metric& metric) const;
  /// The error of the simulation, or if there is none of a model, against the measurements.
  [[nodiscard]] std::vector<Plot> errors_against_measured(const Metric& metric) const;

  /// The models' errors as a map of two swept keys, one per model. None unless there are several curves.
  [[nodiscard]] std::vector<Plot> heat_maps(const Metric& metric) const;
  /// The share of a model's error that each term makes, along one curve. Small terms are put together.
  [[nodiscard]] std::vector<Plot> term_errors(const NamedCurve& curve, const std::string& model) const;
  /// Accepted against offered load.
  [[nodiscard]] std::vector<Plot> throughput() const;
  /// The median and the 99th percentile.
  [[nodiscard]] std::vector<Plot> percentiles() const;

  [[nodiscard]] std::size_t curves_left_out() const { return left_out_; }

 private:
  [[nodiscard]] Trace errors_against_measured(const NamedCurve& curve, const Metric& metric,
                                              const std::string& source) const;
  void add_panel(const Panel& panel);
  void go_by_share_of_saturation();
  void mark_crossovers(Plot& plot, const Panel& part, const Metric& metric) const;
  [[nodiscard]] bool has_one_curve() const;
  [[nodiscard]] double x_of(const PointResult& point) const;
  [[nodiscard]] Trace simulated(const NamedCurve& curve, const std::string& metric, Trace::Style style) const;
  [[nodiscard]] Trace predicted(const NamedCurve& curve, const std::string& metric, const std::string& model) const;
  [[nodiscard]] Trace measured(const NamedCurve& curve, const std::string& metric) const;
  [[nodiscard]] Trace tentative(const NamedCurve& curve, const std::string& metric) const;
  [[nodiscard]] Trace stuck(const NamedCurve& curve, const std::string& metric, Status status) const;
  [[nodiscard]] std::string caption_of(const Metric& metric, bool has_model) const;
  [[nodiscard]] bool draws(const std::string& model, const std::string& metric) const;
  [[nodiscard]] Plot blank(const std::string& name, const Panel& part, PlotAxis y, std::string caption) const;

  const Results* results_;
  std::optional<std::size_t> axis_;
  PlotAxis x_;
  std::map<const PointResult*, double> limits_;  ///< Empty unless x is the share of these.
  std::vector<Panel> parts_;                     ///< The curves of each plot.
  std::size_t left_out_ = 0;
};

}  // namespace weft
