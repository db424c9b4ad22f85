#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/description.hpp"
#include "core/fabric_graph.hpp"
#include "core/outcome.hpp"
#include "core/parameter.hpp"
#include "validate/plot_settings.hpp"

namespace weft {

/// A swept key.
struct Axis {
  std::string key{};
  Unit unit = Unit::none;
  bool logarithmic = false;
};

struct ModelSummary {
  std::string name;
  std::string summary;
};

/// Refuses a name that a new model cannot have.
void check_model_name(const std::string& name, const std::vector<ModelSummary>& taken);

/// A value from a real machine.
struct Measured {
  std::string metric;
  double value;
  bool is_derived = false;     ///< From another of its row, so that it is not counted again.
  bool is_calibrated = false;  ///< The scenario's keys were set from it.
};

struct PointResult {
  std::vector<Value> coordinates{};  ///< A number or a text per axis.
  std::uint64_t seed = 0;
  double load = 0;  ///< The value of the system's load, swept or not.
  Estimates simulated{};
  std::map<std::string, Prediction, std::less<>> predictions{};  ///< By model.
  std::shared_ptr<const FabricGraph> fabric{};  ///< Of a point that is pictured. Several may share one.
  std::vector<Measured> measured{};

  [[nodiscard]] const Estimate* estimate(std::string_view metric) const;
  [[nodiscard]] std::optional<Interval> interval(std::string_view metric) const;
  [[nodiscard]] std::optional<double> predicted(std::string_view model, std::string_view metric) const;
  [[nodiscard]] std::optional<Band> band(std::string_view model, std::string_view metric) const;
  /// Or deadlocked.
  [[nodiscard]] bool is_saturated() const;
  /// The details from a model, or from `simulation`.
  [[nodiscard]] std::vector<Detail> table(std::string_view source, std::string_view name) const;
};

inline constexpr const char* simulation = "simulation";

/// The one metric in the results of a search.
inline constexpr const char* limit_metric = "limit";

/// Which models must hold, and how closely.
struct Validation {
  Ratio tolerance = 0;
  std::optional<Ratio> up_to{};
  std::vector<std::string> require{};

  static Validation declare(ParameterReader& read);
};

/// Where results came from.
struct Provenance {
  std::string weft_version{};
  std::string simgrid_version{};
  std::string command{};
  std::string scenario{};  ///< Resolved, as JSON.
  Seconds wall_time = 0;
};

/// What the scenario says of its cases and swept choices: their names, each with a text.
using Explanations = std::vector<std::pair<std::string, std::string>>;

/// All that a results folder holds.
struct Results {
  std::string title{};
  Description system{};
  Unit load_unit = Unit::none;
  std::vector<ModelSummary> models{};
  std::vector<Axis> axes{};
  Ratio confidence = 0;
  Validation validation{};
  Provenance provenance{};
  std::vector<PointResult> points{};
  PlotSettings plots{};
  Explanations explanations{};

  [[nodiscard]] std::vector<Metric> headlines() const;
  [[nodiscard]] bool has_measurements() const;
  [[nodiscard]] bool deadlocks_at(const PointResult& point) const;
  /// Null if the system has no such metric.
  [[nodiscard]] const Metric* metric(std::string_view name) const;
  /// The models that say something of a metric at any point.
  [[nodiscard]] std::vector<std::string> models_of(std::string_view metric) const;
  /// `simulation`, then every model.
  [[nodiscard]] std::vector<std::string> sources() const;
  /// The axis that plots run along: the last that has several values.
  [[nodiscard]] std::optional<std::size_t> x_axis() const;
  [[nodiscard]] bool varies(std::size_t axis) const;
  /// "case = slow, rate = 200 /s", over the axes that vary.
  [[nodiscard]] std::string label(const PointResult& point, std::optional<std::size_t> without = {}) const;
};

/// The points that differ only along the x axis, in its order.
struct PointCurve {
  std::string label;
  std::vector<const PointResult*> points;
};

[[nodiscard]] std::vector<PointCurve> curves_of(const Results& results);

/// Where a system's limit is a peak: the simulated point of the curve that is highest. Otherwise null.
[[nodiscard]] const PointResult* peak_of(const Results& results, const PointCurve& curve);
/// Whether no other point's interval reaches that of the peak.
[[nodiscard]] bool stands_out(const Results& results, const PointCurve& curve, const PointResult& peak);

}  // namespace weft
