#include "report/figures.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "report/findings.hpp"
#include "report/ranking.hpp"
#include "validate/comparison.hpp"
#include "validate/measured.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

using Style = Trace::Style;

constexpr std::size_t most_curves = 32;
constexpr std::size_t most_terms = 5;

/// With one curve a colour stands for a source. With several, colour and marker stand for a curve, and the dashes for
/// the source, so that the plot can be read in grey. Categories have no lines, so there a marker stands for a source.
class Legend {
 public:
  Legend(Plot& plot, const Panel& part, bool is_alone) : plot_(&plot), part_(&part), alone_(is_alone) {}

  void add(Trace trace, const NamedCurve& curve, std::size_t source, const std::string& name) {
    if (trace.points.empty()) return;
    const auto place = static_cast<std::size_t>(&curve - part_->curves.data());
    const bool by_category = !plot_->x.categories.empty();
    trace.colour = alone_ ? source : curve.number;
    trace.pattern = alone_ && source > 0 ? source - 1 : source;
    if (trace.is_at_top()) trace.pattern = place;
    if (!alone_) trace.marker = curve.number;
    if (by_category) set_side_by_side(trace, place, source);
    trace.entries = alone_ ? std::vector{name} : std::vector{curve.name_in_panel, name};
    if (!alone_ && named_.insert(place).second)
      plot_->traces.insert(plot_->traces.begin() + std::ssize(named_) - 1,
                           {.style = by_category ? Style::markers : Style::joined_markers,
                            .colour = curve.number,
                            .label = curve.name_in_panel,
                            .marker = by_category ? 0 : curve.number});
    if (sources_.emplace(source, name).second)
      plot_->traces.push_back({.style = !alone_ && trace.style == Style::joined_markers ? Style::line : trace.style,
                               .colour = alone_ ? trace.colour : std::nullopt,
                               .pattern = trace.pattern,
                               .label = name,
                               .marker = by_category ? trace.marker : std::nullopt});
    plot_->traces.push_back(std::move(trace));
  }

 private:
  void set_side_by_side(Trace& trace, std::size_t place, std::size_t source) const {
    if (trace.style == Style::line || trace.style == Style::joined_markers) trace.style = Style::markers;
    trace.marker = source;
    const Ratio share = (static_cast<double>(place) + 0.5) / static_cast<double>(part_->curves.size());
    for (Trace::Point& point : trace.points) point.x += 0.6 * (share - 0.5);
  }

  Plot* plot_;
  const Panel* part_;
  bool alone_;
  std::set<std::size_t> named_;                            ///< The curves in the legend, where they come first.
  std::set<std::pair<std::size_t, std::string>> sources_;  ///< The other entries. A model may have any name.
};

/// A load is a plain number, as it is in scenarios and in sentences. Other ratios are percentages.
PlotAxis axis_of(const Metric& metric) {
  const bool is_load = metric.name == limit_metric || metric.name.ends_with("load");
  return {metric.name, is_load && metric.unit == Unit::ratio ? Unit::none : metric.unit};
}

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

std::vector<const PointResult*> all_points_along(const Results& results, const std::vector<PointCurve>& curves,
                                                 std::size_t axis) {
  std::vector<const PointResult*> points;
  for (const PointCurve& curve : curves) std::ranges::copy(curve.points, std::back_inserter(points));
  if (has_numeric_x(results))
    std::ranges::stable_sort(points, {}, [&](const PointResult* point) { return point->coordinates[axis]; });
  return points;
}

}  // namespace

Figures::Figures(const Results& results) : results_(&results), axis_(results.x_axis()) {
  if (axis_) {
    const Axis& axis = results.axes[*axis_];
    x_ = {axis.key, axis.unit == Unit::ratio ? Unit::none : axis.unit, axis.logarithmic};
    const bool numeric = has_numeric_x(results);
    for (std::size_t i = 0; !numeric && i < results.points.size(); ++i) {
      const std::string name = format_value(results.points[i].coordinates[*axis_], axis.unit);
      if (std::ranges::find(x_.categories, name) == x_.categories.end()) x_.categories.push_back(name);
    }
  } else {
    x_.categories = {"the only point"};
  }
  for (Panel& panel : panels_of(results)) {
    left_out_ += std::erase_if(panel.curves, [](const NamedCurve& curve) { return curve.number >= most_curves; });
    if (!panel.curves.empty()) add_panel(panel);
  }
  if (results.plots.text("load") == "share") go_by_share_of_saturation();
}

void Figures::add_panel(const Panel& panel) {
  const std::size_t count = panel.curves.size();
  const std::size_t plots = (count + marker_shapes - 1) / marker_shapes;
  if (plots == 1) return parts_.push_back(panel);
  const std::size_t first = parts_.size();
  for (std::size_t part = 1; part <= plots; ++part)
    parts_.push_back(
        {fmt::format("{}{}part {} of {}", panel.shared, panel.shared.empty() ? "" : ", ", part, plots), {}});
  for (std::size_t i = 0; i < count; ++i) parts_[first + i * plots / count].curves.push_back(panel.curves[i]);
}

bool Figures::has_one_curve() const { return parts_.size() == 1 && parts_.front().curves.size() == 1; }

void Figures::go_by_share_of_saturation() {
  std::map<const PointResult*, double> limits;
  for (const PointCurve& curve : curves_of(*results_)) {
    const auto limit = limit_of(*results_, curve);
    if (!limit) return;
    for (const PointResult* point : curve.points) limits[point] = limit->load;
  }
  limits_ = std::move(limits);
  x_ = {share_of_saturation, Unit::ratio, x_.logarithmic};
}

void Figures::mark_crossovers(Plot& plot, const Panel& part, const Metric& metric) const {
  constexpr std::size_t most_leads = 4;
  const std::string source = ranking_source(*results_, metric);
  const std::vector<Lead> leads = leads_in(*results_, part, source, metric);
  if (!metric.headline || metric.name == limit_metric || !limits_.empty() || leads.size() > most_leads ||
      results_->has_measurements())
    return;
  for (std::size_t i = 1; i < leads.size(); ++i) {
    const auto x = crossover(*results_, leads[i - 1], leads[i], source, metric);
    if (!x) continue;
    const std::string label = fmt::format("{} wins below about {}, {} above", leads[i - 1].curve->name_in_panel,
                                          format_quantity(*x, x_.unit, 3), leads[i].curve->name_in_panel);
    plot.traces.emplace_back(Trace{.style = Style::bound, .pattern = i == 1 ? 0 : i + 1, .label = label}).add(*x, 0);
  }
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
  return static_cast<double>(std::ranges::find(x_.categories, x_text(*results_, &point)) - x_.categories.begin());
}

Plot Figures::blank(const std::string& name, const Panel& part, PlotAxis y, std::string caption) const {
  if (results_->plots.text("load") == "share" && limits_.empty())
    caption += " The load is absolute, as some curve's limit is not known.";
  return {.name = parts_.size() == 1 ? name : fmt::format("{}-{}", name, &part - parts_.data() + 1),
          .title = part.shared.empty() ? results_->title : fmt::format("{}: {}", results_->title, part.shared),
          .x = x_,
          .y = std::move(y),
          .caption = std::move(caption)};
}

Trace Figures::simulated(const NamedCurve& curve, const std::string& metric, Style style) const {
  Trace trace{style};
  for (const PointResult* point : curve.points)
    if (const auto interval = point->interval(metric))
      trace.points.push_back({x_of(*point), *interval, status_note(*point, metric)});
  return trace;
}

Trace Figures::predicted(const NamedCurve& curve, const std::string& metric, const std::string& model) const {
  Trace trace{Style::line};
  for (const PointResult* point : curve.points) {
    const auto value = point->predicted(model, metric);
    if (!value) continue;
    const auto [low, high] = point->band(model, metric).value_or(Band{*value, *value});
    trace.points.push_back({x_of(*point), {*value, low, high}});
  }
  return trace;
}

Trace Figures::measured(const NamedCurve& curve, const std::string& metric) const {
  Trace trace{Style::markers};
  for (const PointResult* point : curve.points)
    for (const Measured& each : point->measured)
      if (each.metric == metric)
        trace.points.push_back({x_of(*point), Interval::around(each.value, 0), each.is_calibrated ? "calibrated" : ""});
  return trace;
}

Trace Figures::tentative(const NamedCurve& curve, const std::string& metric) const {
  Trace trace{Style::highlight};
  for (const PointResult* point : curve.points)
    if (const auto interval = point->interval(metric); interval && point->estimate(metric)->is_tentative)
      trace.add(x_of(*point), interval->value);
  return trace;
}

std::string Figures::caption_of(const Metric& metric, bool has_model) const {
  std::string caption = metric.help + '.';
  const auto has_width = [&](const PointResult& point) {
    return point.interval(metric.name).value_or(Interval{}).half_width() > 0;
  };
  if (results_->has_measurements() && !has_one_curve())
    return caption + " The markers are the machine, and the solid lines the simulation.";
  if (std::ranges::any_of(results_->points, has_width))
    caption += fmt::format(" Simulated values have their {:g}% confidence intervals.", 100 * results_->confidence);
  if (has_model)
    caption +=
        x_.categories.empty() ? " The lines without large markers are models." : " The hollow markers are models.";
  const auto has_band = [&](const PointResult& point) { return point.band("refined", metric.name).has_value(); };
  if (draws("refined", metric.name) && std::ranges::any_of(results_->points, has_band))
    caption +=
        " The band round refined is its error as measured on other points of this kind, and is to hold 9 values in 10.";
  return caption;
}

Trace Figures::stuck(const NamedCurve& curve, const std::string& metric, Status status) const {
  Trace trace{status == Status::saturated ? Style::saturated : Style::deadlocked};
  for (const PointResult* point : curve.points)
    if (const Estimate* estimate = point->estimate(metric); estimate != nullptr && estimate->status == status)
      trace.add(x_of(*point), 0);
  return trace;
}

std::vector<Plot> Figures::values(const Metric& metric) const {
  const bool has_model =
      std::ranges::any_of(results_->models, [&](const ModelSummary& model) { return draws(model.name, metric.name); });
  Style style = has_model && has_one_curve() ? Style::markers : Style::joined_markers;
  // Among several curves, the markers are left to the machine.
  if (results_->has_measurements() && !has_one_curve()) style = Style::line;
  const std::string caption = caption_of(metric, has_model);
  std::vector<Plot> plots;
  for (const Panel& part : parts_) {
    Plot& plot = plots.emplace_back(blank(metric.name, part, axis_of(metric), caption));
    plot.note = caveat(*results_, metric.name);
    Legend legend(plot, part, has_one_curve());
    for (const NamedCurve& curve : part.curves) {
      legend.add(simulated(curve, metric.name, style), curve, 0, "simulated");
      for (std::size_t model = 0; model < results_->models.size(); ++model) {
        const std::string& name = results_->models[model].name;
        if (draws(name, metric.name)) legend.add(predicted(curve, metric.name, name), curve, model + 1, name);
      }
      for (const Status status : {Status::saturated, Status::deadlocked})
        legend.add(stuck(curve, metric.name, status), curve, 0, std::string(name_of(status)));
      legend.add(measured(curve, metric.name), curve, has_one_curve() ? results_->models.size() + 1 : 0, "measured");
      legend.add(tentative(curve, metric.name), curve, 0, "too short a run");
      Trace best{Style::highlight};
      if (const PointResult* peak = peak_of(*results_, {"", curve.points});
          peak != nullptr && peak->interval(metric.name) && stands_out(*results_, {"", curve.points}, *peak))
        best.add(x_of(*peak), peak->interval(metric.name)->value);
      legend.add(best, curve, 0, "most " + results_->system.limit.metric);
    }
    mark_crossovers(plot, part, metric);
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
  // Otherwise the columns are the values that any curve has.
  const auto places = by_share ? curves.front().points : all_points_along(*results_, curves, *axis_);
  std::map<std::string, std::size_t> by_text;
  for (const PointResult* point : places) {
    const std::string text =
        by_share ? fmt::format("{:.2g}%", 100 * point->load / limit->load) : x_text(*results_, point);
    if (by_text.emplace(text, columns.categories.size()).second || by_share) columns.categories.push_back(text);
  }
  std::vector<std::tuple<const PointResult*, std::size_t, std::size_t>> squares;
  for (const PointCurve& curve : curves) {
    for (std::size_t place = 0; const PointResult* point : curve.points)
      squares.emplace_back(point, by_share ? place++ : by_text.at(x_text(*results_, point)), rows.categories.size());
    rows.categories.push_back(short_name(*results_, *curve.points.front(), {axis_}));
  }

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
    for (const auto& [point, column, row] : squares)
      if (const auto error = error_at(*results_, *point, model, metric.name);
          error && column < columns.categories.size())
        plot.cells.push_back({column, row, *error});
  }
  return without_empty(plots);
}

std::vector<Plot> Figures::term_errors(const NamedCurve& curve, const std::string& model) const {
  Plot plot{.name = "terms-" + model,
            .title = fmt::format("What each term adds to the error of {}", model),
            .x = x_,
            .y = {"error, over the simulated sum", Unit::ratio},
            .band = results_->validation.tolerance,
            .note = curve.name,
            .caption = fmt::format("The difference between {} and the simulation in each term, as a share of the "
                                   "simulated total. The terms add up to the model's error.",
                                   model)};
  std::map<std::string, Ratio> largest;
  for (const PointResult* point : curve.points)
    for (const TermError& error : weft::term_errors(*point, model))
      largest[error.term] = std::max(largest[error.term], std::abs(error.share));
  std::vector<std::string> names;
  for (const auto& [term, share] : largest) names.push_back(term);
  std::ranges::stable_sort(names, std::greater{}, [&](const std::string& term) { return largest[term]; });
  if (names.size() > most_terms + 1) {
    names[most_terms] = fmt::format("{} other terms", names.size() - most_terms);
    names.resize(most_terms + 1);
  }
  for (std::size_t i = 0; i < names.size(); ++i) plot.traces.push_back({Style::joined_markers, i, i, names[i]});
  for (const PointResult* point : curve.points) {
    const std::vector<TermError> errors = weft::term_errors(*point, model);
    if (errors.empty()) continue;
    std::vector<Ratio> shares(names.size());
    for (const TermError& error : errors)
      shares.begin()[std::ranges::find(names.begin(), names.end() - 1, error.term) - names.begin()] += error.share;
    for (std::size_t i = 0; i < names.size(); ++i) plot.traces[i].add(x_of(*point), shares[i]);
  }
  return without_empty({plot});
}

std::vector<Plot> Figures::throughput() const {
  std::vector<Plot> plots;
  for (const Panel& part : parts_) {
    Plot& plot = plots.emplace_back(blank("throughput", part, {"throughput", Unit::per_second},
                                          "The messages that are delivered, beside those that are offered."));
    const bool along_load = x_.label == results_->system.load;
    plot.from_zero = true;
    plot.y.logarithmic = along_load && x_.logarithmic;
    Legend legend(plot, part, has_one_curve());
    for (const NamedCurve& curve : part.curves) {
      Trace all{Style::line};
      Trace accepted{has_one_curve() ? Style::markers : Style::joined_markers};
      Trace overloaded{Style::highlight};
      for (const PointResult* point : curve.points) {
        const auto offered = point->interval("offered_rate");
        const auto delivered = point->interval("throughput");
        if (!offered || !delivered) continue;
        const double x = x_of(*point);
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
    for (const Panel& part : parts_) {
      Plot& plot =
          plots.emplace_back(blank("percentiles", part, {mean, tail.unit},
                                   fmt::format("The simulated median, mean and 99th percentile of {}.", mean)));
      Legend legend(plot, part, has_one_curve());
      for (const NamedCurve& curve : part.curves) {
        legend.add(simulated(curve, tail.name, Style::joined_markers), curve, 1, "99th percentile");
        legend.add(simulated(curve, mean, Style::joined_markers), curve, 2, "mean");
        legend.add(simulated(curve, mean + "_p50", Style::joined_markers), curve, 3, "median");
        for (const Status status : {Status::saturated, Status::deadlocked})
          legend.add(stuck(curve, tail.name, status), curve, 0, std::string(name_of(status)));
      }
    }
  }
  return without_empty(plots);
}

Trace Figures::errors_against_measured(const NamedCurve& curve, const Metric& metric, const std::string& source) const {
  Trace errors{Style::joined_markers};
  for (const PointResult* point : curve.points)
    for (const Measured& each : point->measured)
      if (const auto error = against_measured(*results_, *point, each, source).error;
          each.metric == metric.name && error && std::isfinite(error->value))
        errors.points.push_back({x_of(*point), *error, each.is_calibrated ? "calibrated" : ""});
  return errors;
}

std::vector<Plot> Figures::errors_against_measured(const Metric& metric) const {
  const std::vector<std::string> sources =
      has_one_curve() ? results_->sources() : std::vector{ranking_source(*results_, metric)};
  std::vector<Plot> plots;
  for (const Panel& part : parts_) {
    Plot& plot = plots.emplace_back(blank(
        metric.name + "-against-measured", part, {"error of " + metric.name, Unit::ratio},
        fmt::format("Each value less the measured one, over the measured one. The shading is the tolerance of {:g}%.",
                    100 * results_->validation.tolerance)));
    plot.band = results_->validation.tolerance;
    Legend legend(plot, part, has_one_curve());
    for (const NamedCurve& curve : part.curves) {
      for (std::size_t source = 0; source < sources.size(); ++source) {
        if (sources[source] != simulation && !draws(sources[source], metric.name)) continue;
        legend.add(errors_against_measured(curve, metric, sources[source]), curve, source,
                   sources[source] == simulation ? "simulated" : sources[source]);
      }
    }
  }
  return without_empty(plots);
}

std::vector<Plot> Figures::errors(const Metric& metric) const {
  std::vector<Plot> plots;
  for (const Panel& part : parts_) {
    Plot& plot = plots.emplace_back(blank(
        metric.name + "-error", part, {"error of " + metric.name, Unit::ratio},
        fmt::format(
            "Each model's value less the simulated one, over the simulated one. The shading is the tolerance of {:g}%.",
            100 * results_->validation.tolerance)));
    plot.band = results_->validation.tolerance;
    plot.note = caveat(*results_, metric.name);
    Legend legend(plot, part, has_one_curve());
    for (const NamedCurve& curve : part.curves) {
      for (std::size_t model = 0; model < results_->models.size(); ++model) {
        const std::string& name = results_->models[model].name;
        if (!draws(name, metric.name)) continue;
        Trace errors{Style::joined_markers};
        for (const PointResult* point : curve.points)
          if (const auto error = compare(*results_, *point, name, metric.name).error)
            errors.points.push_back({x_of(*point), *error, status_note(*point, metric.name)});
        legend.add(errors, curve, model + 1, name);
      }
      if (!results_->models_of(metric.name).empty())
        for (const Status status : {Status::saturated, Status::deadlocked})
          legend.add(stuck(curve, metric.name, status), curve, 0, std::string(name_of(status)));
    }
  }
  return without_empty(plots);
}

}  // namespace weft
