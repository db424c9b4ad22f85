#include "report/figures.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "report/findings.hpp"
#include "validate/comparison.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

using Style = Trace::Style;

constexpr std::size_t curves_per_plot = 4;
constexpr std::size_t most_parts = 8;

/// With one curve a colour stands for a source. With several, colour and marker stand for a curve, and the dashes for
/// the source, so that the plot can be read in grey.
class Legend {
 public:
  Legend(Plot& plot, const std::vector<PointCurve>& curves)
      : plot_(&plot), curves_(&curves), alone_(curves.size() == 1) {}

  void add(Trace trace, std::size_t curve, std::size_t source, const std::string& name) {
    if (trace.points.empty()) return;
    if (!alone_ && named_.insert(curve).second)
      plot_->traces.insert(
          plot_->traces.begin() + std::ssize(named_) - 1,
          {.style = Style::markers, .colour = curve, .pattern = curve, .label = (*curves_)[curve].label});
    trace.colour = alone_ ? source : curve;
    trace.pattern = source == 0 ? 0 : source - 1;
    if (trace.is_at_top()) trace.pattern = curve;
    if (!alone_) trace.marker = curve;
    trace.series = alone_ ? name : fmt::format("{}, {}", (*curves_)[curve].label, name);
    // Among several curves, the simulation's markers are those of the curves' own entries.
    const bool needs_entry = alone_ || source != 0 || name != "simulated";
    if (needs_entry && sources_.emplace(source, name).second)
      plot_->traces.push_back({!alone_ && trace.style == Style::joined_markers ? Style::line : trace.style,
                               alone_ ? trace.colour : std::nullopt, trace.pattern, name});
    plot_->traces.push_back(std::move(trace));
  }

 private:
  Plot* plot_;
  const std::vector<PointCurve>* curves_;
  bool alone_;
  std::set<std::size_t> named_;                            ///< The curves in the legend, where they come first.
  std::set<std::pair<std::size_t, std::string>> sources_;  ///< The other entries. A model may have any name.
};

/// Empty unless the point's simulated value is to be read with care.
std::string status_note(const PointResult& point, const std::string& metric) {
  const Status status = point.estimate(metric)->status;
  return status == Status::converged || status == Status::exact ? "" : std::string(name_of(status));
}

/// Infinite where only one of model and simulation saturates.
std::optional<Ratio> error_at(const Results& results, const PointResult& point, const std::string& model,
                              const std::string& metric) {
  const Comparison found = compare(results, point, model, metric);
  if (found.error) return found.error->value;
  if (found.verdict != Verdict::fails || found.note.empty()) return {};
  return point.interval(metric) ? infinity : -infinity;
}

}  // namespace

Figures::Figures(const Results& results) : results_(&results), axis_(results.x_axis()) {
  if (axis_) {
    const Axis& axis = results.axes[*axis_];
    x_ = {axis.key, axis.unit, axis.logarithmic};
    const auto is_number = [&](const PointResult& point) {
      return std::holds_alternative<double>(point.coordinates[*axis_]);
    };
    const bool numeric = std::ranges::all_of(results.points, is_number);
    for (std::size_t i = 0; !numeric && i < results.points.size(); ++i) {
      const std::string name = format_value(results.points[i].coordinates[*axis_], axis.unit);
      if (std::ranges::find(x_.categories, name) == x_.categories.end()) x_.categories.push_back(name);
    }
  } else {
    x_.categories = {"the only point"};
  }
  auto curves = curves_of(results);
  if (results.plots.text("load") == "share") go_by_share_of_saturation(curves);
  left_out_ = curves.size() - std::min(curves.size(), most_parts * curves_per_plot);
  curves.resize(curves.size() - left_out_);
  // Up to six curves share one plot. More are spread evenly over several.
  parts_.resize(curves.size() <= 6 ? 1 : (curves.size() + curves_per_plot - 1) / curves_per_plot);
  for (std::size_t i = 0; i < curves.size(); ++i) parts_[i * parts_.size() / curves.size()].push_back(curves[i]);
}

void Figures::go_by_share_of_saturation(const std::vector<PointCurve>& curves) {
  std::map<const PointResult*, double> limits;
  for (const PointCurve& curve : curves) {
    const auto limit = limit_of(*results_, curve);
    if (!limit) return;
    for (const PointResult* point : curve.points) limits[point] = limit->load;
  }
  limits_ = std::move(limits);
  x_ = {share_of_saturation, Unit::ratio, x_.logarithmic};
}

bool Figures::draws(const std::string& model, const std::string& metric) const {
  return results_->plots.shows_model(model) && std::ranges::any_of(results_->points, [&](const PointResult& point) {
           return point.predicted(model, metric).has_value();
         });
}

double Figures::x_of(const PointResult& point) const {
  if (!limits_.empty()) return point.load / limits_.at(&point);
  if (!axis_) return 0;
  const Value& value = point.coordinates[*axis_];
  if (x_.categories.empty()) return std::get<double>(value);
  return static_cast<double>(std::ranges::find(x_.categories, format_value(value, x_.unit)) - x_.categories.begin());
}

Plot Figures::blank(const std::string& name, const Part& part, PlotAxis y, std::string caption) const {
  if (results_->plots.text("load") == "share" && limits_.empty())
    caption += " The load is absolute, as some curve's limit is not known.";
  return {.name = parts_.size() == 1 ? name : fmt::format("{}-{}", name, &part - parts_.data() + 1),
          .title = results_->title,
          .x = x_,
          .y = std::move(y),
          .caption = std::move(caption)};
}

Trace Figures::simulated(const PointCurve& curve, const std::string& metric, Style style) const {
  Trace trace{style};
  for (const PointResult* point : curve.points)
    if (const auto interval = point->interval(metric))
      trace.points.push_back({x_of(*point), *interval, status_note(*point, metric)});
  return trace;
}

Trace Figures::predicted(const PointCurve& curve, const std::string& metric, const std::string& model) const {
  Trace trace{Style::line};
  for (const PointResult* point : curve.points)
    if (const auto value = point->predicted(model, metric)) trace.add(x_of(*point), *value);
  return trace;
}

Trace Figures::stuck(const PointCurve& curve, const std::string& metric, Status status) const {
  Trace trace{status == Status::saturated ? Style::saturated : Style::deadlocked};
  for (const PointResult* point : curve.points)
    if (const Estimate* estimate = point->estimate(metric); estimate != nullptr && estimate->status == status)
      trace.add(x_of(*point), 0);
  return trace;
}

std::vector<Plot> Figures::values(const Metric& metric) const {
  const bool has_model =
      std::ranges::any_of(results_->models, [&](const ModelSummary& model) { return draws(model.name, metric.name); });
  const Style style = has_model || !x_.categories.empty() ? Style::markers : Style::joined_markers;
  const std::string caption = fmt::format("{}. Markers are simulated, with {:g}% confidence intervals{}.", metric.help,
                                          100 * results_->confidence, has_model ? ", and lines are models" : "");
  std::vector<Plot> plots;
  for (const Part& part : parts_) {
    Plot& plot = plots.emplace_back(blank(metric.name, part, {metric.name, metric.unit}, caption));
    plot.note = caveat(*results_, metric.name);
    Legend legend(plot, part);
    for (std::size_t curve = 0; curve < part.size(); ++curve) {
      legend.add(simulated(part[curve], metric.name, style), curve, 0, "simulated");
      for (std::size_t model = 0; model < results_->models.size(); ++model) {
        const std::string& name = results_->models[model].name;
        if (draws(name, metric.name)) legend.add(predicted(part[curve], metric.name, name), curve, model + 1, name);
      }
      for (const Status status : {Status::saturated, Status::deadlocked})
        legend.add(stuck(part[curve], metric.name, status), curve, 0, std::string(name_of(status)));
      Trace best{Style::highlight};
      if (const PointResult* peak = peak_of(*results_, part[curve]);
          peak != nullptr && peak->interval(metric.name) && stands_out(*results_, part[curve], *peak))
        best.add(x_of(*peak), peak->interval(metric.name)->value);
      legend.add(best, curve, 0, "most " + results_->system.limit.metric);
    }
  }
  return without_empty(plots);
}

std::vector<Plot> Figures::heat_maps(const Metric& metric) const {
  const auto curves = curves_of(*results_);
  if (curves.size() < 2) return {};
  const Axis& along = results_->axes[*axis_];
  PlotAxis columns{along.key};
  PlotAxis rows;
  // Curves that `auto` has placed have loads of their own, at the same shares of their limits.
  const auto limit = limit_of(*results_, curves.front());
  const bool by_share = limit && curves[0].points.back()->load != curves[1].points.back()->load;
  if (by_share) columns.label += ", as a share of the limit";
  for (const PointResult* point : curves.front().points)
    columns.categories.push_back(by_share ? fmt::format("{:.2g}%", 100 * point->load / limit->load)
                                          : format_value(point->coordinates[*axis_], along.unit));
  for (const PointCurve& curve : curves) rows.categories.push_back(curve.label);

  std::vector<Plot> plots;
  for (const std::string& model : results_->models_of(metric.name)) {
    if (!results_->plots.shows_model(model)) continue;
    Plot& plot = plots.emplace_back(
        Plot{.name = fmt::format("{}-map-{}", metric.name, model),
             .title = fmt::format("Error of {} on {}", model, metric.name),
             .x = columns,
             .y = rows,
             .band = results_->validation.tolerance,
             .note = caveat(*results_, metric.name),
             .caption = fmt::format("The error of {} on {}, in percent. Orange is too high and blue too low. \"sat\" "
                                    "means that only one of model and simulation saturates.",
                                    model, metric.name)});
    for (std::size_t row = 0; row < curves.size(); ++row) {
      for (std::size_t column = 0; column < std::min(curves[row].points.size(), columns.categories.size()); ++column) {
        if (const auto error = error_at(*results_, *curves[row].points[column], model, metric.name))
          plot.cells.push_back({column, row, *error});
      }
    }
  }
  return without_empty(plots);
}

std::vector<Plot> Figures::term_errors(const std::string& model) const {
  const PointCurve& curve = parts_.front().front();
  Plot plot{.name = "terms-" + model,
            .title = fmt::format("What each term adds to the error of {}", model),
            .x = x_,
            .y = {"error, over the simulated sum", Unit::ratio},
            .band = results_->validation.tolerance,
            .note = curve.label,
            .caption = fmt::format("The difference between {} and the simulation in each term, as a share of the "
                                   "simulated total. The terms add up to the model's error.",
                                   model)};
  for (const PointResult* point : curve.points) {
    for (const TermError& error : weft::term_errors(*point, model)) {
      auto trace = std::ranges::find(plot.traces, error.term, &Trace::label);
      if (trace == plot.traces.end())
        trace = plot.traces.insert(trace, {Style::joined_markers, plot.traces.size(), plot.traces.size(), error.term});
      trace->add(x_of(*point), error.share);
    }
  }
  return without_empty({plot});
}

std::vector<Plot> Figures::throughput() const {
  std::vector<Plot> plots;
  for (const Part& part : parts_) {
    Plot& plot = plots.emplace_back(blank("throughput", part, {"throughput", Unit::per_second},
                                          "The messages that are delivered, beside those that are offered."));
    const bool along_load = x_.label == results_->system.load;
    plot.from_zero = true;
    plot.y.logarithmic = along_load && x_.logarithmic;
    if (along_load) plot.x = {"offered_rate", Unit::per_second, x_.logarithmic};
    Legend legend(plot, part);
    for (std::size_t curve = 0; curve < part.size(); ++curve) {
      Trace all{Style::line};
      Trace accepted{Style::markers};
      Trace overloaded{Style::highlight};
      for (const PointResult* point : part[curve].points) {
        const auto offered = point->interval("offered_rate");
        const auto delivered = point->interval("throughput");
        if (!offered || !delivered) continue;
        const double x = along_load ? offered->value : x_of(*point);
        all.add(x, offered->value);
        accepted.points.push_back({x, *delivered, status_note(*point, "throughput")});
        if (point->is_saturated()) overloaded.add(x, delivered->value);
      }
      legend.add(all, curve, 2, "all that is offered");
      legend.add(accepted, curve, 0, "accepted");
      legend.add(overloaded, curve, 1, "saturated");
    }
  }
  return without_empty(plots);
}

std::vector<Plot> Figures::percentiles() const {
  std::vector<Plot> plots;
  for (const Metric& tail : results_->system.metrics) {
    if (!tail.name.ends_with("_p99")) continue;
    const std::string mean = tail.name.substr(0, tail.name.size() - 4);
    for (const Part& part : parts_) {
      Plot& plot =
          plots.emplace_back(blank("percentiles", part, {mean, tail.unit},
                                   fmt::format("The simulated median, mean and 99th percentile of {}.", mean)));
      Legend legend(plot, part);
      for (std::size_t curve = 0; curve < part.size(); ++curve) {
        legend.add(simulated(part[curve], tail.name, Style::joined_markers), curve, 1, "99th percentile");
        legend.add(simulated(part[curve], mean, Style::joined_markers), curve, 2, "mean");
        legend.add(simulated(part[curve], mean + "_p50", Style::joined_markers), curve, 3, "median");
        for (const Status status : {Status::saturated, Status::deadlocked})
          legend.add(stuck(part[curve], tail.name, status), curve, 0, std::string(name_of(status)));
      }
    }
  }
  return without_empty(plots);
}

std::vector<Plot> Figures::errors(const Metric& metric) const {
  std::vector<Plot> plots;
  for (const Part& part : parts_) {
    Plot& plot = plots.emplace_back(blank(
        metric.name + "-error", part, {"error of " + metric.name, Unit::ratio},
        fmt::format(
            "Each model's value less the simulated one, over the simulated one. The band is the tolerance of {:g}%.",
            100 * results_->validation.tolerance)));
    plot.band = results_->validation.tolerance;
    plot.note = caveat(*results_, metric.name);
    Legend legend(plot, part);
    for (std::size_t curve = 0; curve < part.size(); ++curve) {
      for (std::size_t model = 0; model < results_->models.size(); ++model) {
        const std::string& name = results_->models[model].name;
        if (!draws(name, metric.name)) continue;
        Trace errors{Style::joined_markers};
        for (const PointResult* point : part[curve].points)
          if (const auto error = compare(*results_, *point, name, metric.name).error)
            errors.points.push_back({x_of(*point), *error, status_note(*point, metric.name)});
        legend.add(errors, curve, model + 1, name);
      }
      if (!results_->models_of(metric.name).empty())
        for (const Status status : {Status::saturated, Status::deadlocked})
          legend.add(stuck(part[curve], metric.name, status), curve, 0, std::string(name_of(status)));
    }
  }
  return without_empty(plots);
}

}  // namespace weft
