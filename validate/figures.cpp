#include "validate/figures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "validate/comparison.hpp"

namespace weft {
namespace {

using Style = Trace::Style;

constexpr std::size_t curves_per_plot = 4;
constexpr std::size_t most_parts = 8;

/// With one curve a colour stands for a source. With several it stands for a curve, and the pattern for the source.
class Legend {
 public:
  Legend(Plot& plot, const std::vector<PointCurve>& curves) : plot_(&plot), alone_(curves.size() == 1) {
    for (std::size_t i = 0; !alone_ && i < curves.size(); ++i)
      plot.traces.push_back({.style = Style::bars, .colour = i, .label = curves[i].label});
  }

  void add(Trace trace, std::size_t curve, std::size_t source, const std::string& name) {
    if (trace.points.empty()) return;
    trace.colour = alone_ ? source : curve;
    trace.pattern = source == 0 ? 0 : source - 1;
    if (trace.style == Style::saturated) trace.pattern = curve;
    if (std::ranges::find(plot_->traces, name, &Trace::label) == plot_->traces.end())
      plot_->traces.push_back({trace.style, alone_ ? trace.colour : std::nullopt, trace.pattern, name});
    plot_->traces.push_back(std::move(trace));
  }

 private:
  Plot* plot_;
  bool alone_;
};

std::vector<Plot> without_empty(std::vector<Plot> plots) {
  std::erase_if(plots, [](const Plot& plot) { return plot.empty(); });
  return plots;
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
  left_out_ = curves.size() - std::min(curves.size(), most_parts * curves_per_plot);
  curves.resize(curves.size() - left_out_);
  // Up to six curves share one plot. More are dealt out evenly.
  parts_.resize(curves.size() <= 6 ? 1 : (curves.size() + curves_per_plot - 1) / curves_per_plot);
  for (std::size_t i = 0; i < curves.size(); ++i) parts_[i * parts_.size() / curves.size()].push_back(curves[i]);
}

double Figures::x_of(const PointResult& point) const {
  if (!axis_) return 0;
  const Value& value = point.coordinates[*axis_];
  if (x_.categories.empty()) return std::get<double>(value);
  return static_cast<double>(std::ranges::find(x_.categories, format_value(value, x_.unit)) - x_.categories.begin());
}

Plot Figures::blank(const std::string& name, const Part& part, PlotAxis y) const {
  return {.name = parts_.size() == 1 ? name : fmt::format("{}-{}", name, &part - parts_.data() + 1),
          .title = results_->title,
          .x = x_,
          .y = std::move(y)};
}

std::vector<Plot> Figures::values(const Metric& metric) const {
  std::vector<Plot> plots;
  for (const Part& part : parts_) {
    Plot& plot = plots.emplace_back(blank(metric.name, part, {metric.name, metric.unit}));
    Legend legend(plot, part);
    for (std::size_t curve = 0; curve < part.size(); ++curve) {
      Trace measured{Style::markers};
      Trace saturated{Style::saturated};
      for (const PointResult* point : part[curve].points) {
        const Estimate* estimate = point->estimate(metric.name);
        if (const auto interval = point->interval(metric.name))
          measured.points.push_back({x_of(*point), *interval});
        else if (estimate != nullptr && estimate->status == Status::saturated)
          saturated.add(x_of(*point), 0);
      }
      legend.add(measured, curve, 0, "simulated");
      for (std::size_t model = 0; model < results_->models.size(); ++model) {
        const std::string& name = results_->models[model].name;
        Trace predicted{Style::line};
        for (const PointResult* point : part[curve].points)
          if (const auto value = point->predicted(name, metric.name)) predicted.add(x_of(*point), *value);
        legend.add(predicted, curve, model + 1, name);
      }
      legend.add(saturated, curve, 0, "saturated");
      Trace best{Style::highlight};
      if (const PointResult* peak = peak_of(*results_, part[curve]); peak != nullptr && peak->interval(metric.name))
        best.add(x_of(*peak), peak->interval(metric.name)->value);
      legend.add(best, curve, 0, "most " + results_->system.limit.metric);
    }
  }
  return without_empty(plots);
}

std::vector<Plot> Figures::breakdown(const PointResult& point, const std::string& table) const {
  const std::string where = results_->label(point);
  Plot plot{.name = table, .title = where.empty() ? results_->title : where};
  std::vector<std::string>& items = plot.y.categories;
  const std::vector<std::string> sources = results_->sources();
  for (std::size_t source = 0; source < sources.size(); ++source) {
    Trace bars{Style::bars, source, 0, sources[source]};
    for (const Detail& detail : point.table(sources[source], table)) {
      if (plot.x.label.empty()) plot.x = {detail.quantity, detail.unit};
      if (detail.quantity != plot.x.label) continue;
      const auto row = std::ranges::find(items, detail.item) - items.begin();
      if (row == std::ssize(items)) items.push_back(detail.item);
      bars.points.push_back({static_cast<double>(row), {detail.value, 0, detail.value}});
    }
    if (!bars.points.empty()) plot.traces.push_back(bars);
  }
  // The first item goes on top, with its sources' bars side by side.
  std::ranges::reverse(items);
  double offset = 0.4;
  for (Trace& bars : plot.traces) {
    bars.thickness /= static_cast<double>(plot.traces.size());
    for (Trace::Point& bar : bars.points)
      bar.x = static_cast<double>(items.size() - 1) - bar.x + offset - bars.thickness / 2;
    offset -= bars.thickness;
  }
  return without_empty({plot});
}

std::vector<Plot> Figures::series(const PointResult& point) const {
  const std::string where = results_->label(point);
  Plot plot{.name = tables::series,
            .title = where.empty() ? results_->title : where,
            .x = {"time", Unit::seconds},
            .y = {"machines"},
            .from_zero = true};
  for (const Detail& detail : point.table(simulation, tables::series)) {
    auto trace = std::ranges::find(plot.traces, detail.quantity, &Trace::label);
    if (trace == plot.traces.end())
      trace = plot.traces.insert(trace, {Style::steps, plot.traces.size(), 0, detail.quantity});
    trace->add(parse_number(detail.item).value_or(0), detail.value);
  }
  return without_empty({plot});
}

std::vector<Plot> Figures::errors(const Metric& metric) const {
  std::vector<Plot> plots;
  for (const Part& part : parts_) {
    Plot& plot = plots.emplace_back(blank(metric.name + "-error", part, {"error of " + metric.name, Unit::ratio}));
    plot.band = results_->validation.tolerance;
    Legend legend(plot, part);
    for (std::size_t curve = 0; curve < part.size(); ++curve) {
      for (std::size_t model = 0; model < results_->models.size(); ++model) {
        const std::string& name = results_->models[model].name;
        Trace errors{Style::joined_markers};
        for (const PointResult* point : part[curve].points)
          if (const auto error = compare(*results_, *point, name, metric.name).error)
            errors.points.push_back({x_of(*point), *error});
        legend.add(errors, curve, model + 1, name);
      }
    }
  }
  return without_empty(plots);
}

}  // namespace weft
