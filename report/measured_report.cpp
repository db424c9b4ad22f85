#include "report/measured_report.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/curves.hpp"
#include "report/ranking.hpp"
#include "validate/measured.hpp"

namespace weft {
namespace {

constexpr std::size_t most_measured_rows = 200;
/// Headers alone seldom take more of a link.
constexpr Ratio short_of_links = 0.85;
/// A log's figures are rounded.
constexpr Ratio past_bound = 1.01;

std::vector<MeasuredAt> only(std::vector<MeasuredAt> rows, bool calibrated) {
  std::erase_if(rows, [&](const MeasuredAt& row) { return row.measured->is_calibrated != calibrated; });
  return rows;
}

std::string size_of_error(Ratio error) { return std::isinf(error) ? "saturated" : fmt::format("{:.1f}%", 100 * error); }

/// "a; b; c; and 4 more"
std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t few = 3;
  const std::string more = names.size() > few ? fmt::format("; and {} more", names.size() - few) : "";
  return fmt::format("{}{}", fmt::join(names | std::views::take(few), "; "), more);
}

std::string errors_sentence(const Results& results, const std::vector<MeasuredAt>& rows, const std::string& which) {
  std::string text;
  std::vector<std::string> others;
  for (const std::string& source : results.sources()) {
    const auto found = summarise(results, rows, source);
    if (found && !text.empty()) others.push_back(fmt::format("{} for {}", size_of_error(found->median), source));
    if (!found || !text.empty()) continue;
    const std::string place = short_name(results, *found->worst_at);
    text = fmt::format(
        "Against the {}{}, {} is {} off in the median{}, and within {:g}% at {} of them. At worst it is {}{}.",
        count_of(found->count, "measurement"), which, source == simulation ? "the simulation" : source,
        size_of_error(found->median),
        std::isinf(found->mean) ? "" : fmt::format(" and {} in the mean", size_of_error(found->mean)),
        100 * results.validation.tolerance, found->holding,
        std::isinf(found->worst) ? "saturated" : format_error(found->worst) + " off",
        place.empty() ? "" : " (" + place + ")");
  }
  return others.empty() ? text : fmt::format("{} The median is {}.", text, listed(others, "and"));
}

std::string outliers_sentence(const Results& results) {
  const std::string source = ranking_source(results, measured_metrics(results).front());
  std::vector<std::string> names;
  for (const PointCurve& curve : curves_of(results))
    for (const MeasuredAt& row : far_from_neighbours(results, curve, source))
      names.push_back(short_name(results, *row.point));
  if (names.empty()) return "";
  return fmt::format("{} far from the rest of {} curve: {}.",
                     count_of(names.size(), "measurement lies", "measurements lie"),
                     names.size() == 1 ? "its" : "their", first_few(names));
}

std::string past_bound_sentence(const Results& results) {
  std::vector<std::string> names;
  for (const MeasuredAt& row : measurements_in(results))
    if (const auto share = share_of_bound(row); share > past_bound)
      names.push_back(fmt::format("{} ({:.0f}%)", short_name(results, *row.point), 100 * *share));
  if (names.empty()) return "";
  return fmt::format(
      "{} beyond the physical bound of the scenario's links, so the machine has more or faster ones: {}.",
      count_of(names.size(), "measurement lies", "measurements lie"), first_few(names));
}

std::string short_of_links_sentence(const Results& results) {
  const std::vector<PointCurve> curves = curves_of(results);
  std::multimap<Ratio, std::string> short_ones;
  for (const PointCurve& curve : curves)
    if (const auto share = final_share_of_bound(measurements_at(curve.points)); share && *share < short_of_links)
      short_ones.emplace(*share, short_name(results, *curve.points.front(), {results.x_axis()}));
  if (short_ones.empty()) return "";
  if (curves.size() == 1)
    return fmt::format(
        "The machine falls short of its links: at its largest size it reaches {:.0f}% of what they allow.",
        100 * short_ones.begin()->first);
  std::vector<std::string> names;
  for (const auto& [share, name] : short_ones) names.push_back(fmt::format("{} ({:.0f}%)", name, 100 * share));
  return fmt::format(
      "The machine falls short of its links on {} of {} curves, where at the largest size it reaches under {:g}% of "
      "what "
      "they allow: {}.",
      names.size(), curves.size(), 100 * short_of_links, first_few(names));
}

std::vector<std::string> cells_of(const Results& results, const PointResult& point, const Measured& measured,
                                  const Metric& metric) {
  std::vector<std::string> row;
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis)
    row.push_back(format_value(point.coordinates[axis], results.axes[axis].unit));
  row.insert(row.end(), {format_quantity(measured.value, metric.unit), measured.is_calibrated ? "yes" : ""});
  for (const std::string& source : results.sources()) {
    const auto value = value_at(point, source, metric.name);
    const auto error = against_measured(results, point, measured, source).error;
    if (value && std::isinf(value->value))
      row.insert(row.end(), {"saturated", ""});
    else
      row.insert(row.end(),
                 {value ? format_quantity(value->value, metric.unit) : "", error ? format_error(error->value) : ""});
  }
  return row;
}

}  // namespace

std::vector<Metric> measured_metrics(const Results& results) {
  std::vector<Metric> metrics = results.system.metrics;
  std::erase_if(metrics, [&](const Metric& metric) {
    return std::ranges::none_of(results.points, [&](const PointResult& point) {
      return std::ranges::count(point.measured, metric.name, &Measured::metric) > 0;
    });
  });
  return metrics;
}

std::vector<std::string> measured_findings(const Results& results) {
  if (measured_metrics(results).empty()) return {};
  const std::vector<MeasuredAt> used = only(measurements_in(results), true);
  const std::vector<MeasuredAt> others = only(measurements_in(results), false);
  std::vector<std::string> sentences{
      errors_sentence(results, others, used.empty() ? "" : " that calibration did not use"),
      errors_sentence(results, used, " that calibration used"),
      others.empty()
          ? "Calibration used every measurement, so none shows how well weft predicts; keep some back with --where."
          : "",
      past_bound_sentence(results),
      short_of_links_sentence(results),
      outliers_sentence(results)};
  std::erase(sentences, "");
  return sentences;
}

bool are_scattered(const Results& results) {
  constexpr std::size_t few_curves = 6;
  const std::size_t curves = curves_of(results).size();
  return results.has_measurements() && curves > few_curves && results.points.size() < 2 * curves;
}

std::vector<Plot> scatter_figure(const Results& results, const Metric& metric) {
  const std::string source = ranking_source(results, metric);
  Plot plot{.name = metric.name,
            .title = results.title,
            .x = {"measured " + metric.name, metric.unit},
            .y = {fmt::format("{} by {}", metric.name, source), metric.unit},
            .caption = "Each marker is one measured row. On the line, weft and the machine agree."};
  Trace equal{Trace::Style::line, {}, 0, "equal"};
  for (const bool calibrated : {true, false}) {
    Trace rows{Trace::Style::markers, calibrated ? 1U : 0U, calibrated ? 1U : 0U,
               calibrated ? "calibrated on" : "predicted"};
    for (const auto& [point, measured] : only(measurements_in(results), calibrated))
      if (const auto value = value_at(*point, source, metric.name); value && measured->metric == metric.name) {
        rows.points.push_back({measured->value, *value, short_name(results, *point)});
        equal.add(measured->value, measured->value);
      }
    if (!rows.points.empty()) plot.traces.push_back(rows);
  }
  if (plot.traces.empty()) return {};
  std::ranges::sort(equal.points, {}, &Trace::Point::x);
  equal.points = {equal.points.front(), equal.points.back()};
  plot.x.stays_linear = plot.y.stays_linear = true;
  plot.traces.push_back(equal);
  return {plot};
}

Table measured_by_curve(const Results& results) {
  if (are_scattered(results)) return {};
  const bool is_calibrated = !only(measurements_in(results), true).empty();
  Table table{.header = {"curve", "calibrated", "rows"}};
  for (const std::string& source : results.sources()) table.header.push_back(source);
  table.header.emplace_back("share of links");
  const std::vector<PointCurve> curves = curves_of(results);
  for (std::size_t number = 0; number < curves.size(); ++number) {
    const std::vector<MeasuredAt> all = measurements_at(curves[number].points);
    for (const bool calibrated : {true, false}) {
      const std::vector<MeasuredAt> rows = only(all, calibrated);
      if (rows.empty()) continue;
      const char* used = calibrated ? "yes" : "no";
      auto& cells =
          table.rows.emplace_back(std::vector<std::string>{short_name(results, *rows.front().point, {results.x_axis()}),
                                                           is_calibrated ? used : "", std::to_string(rows.size())});
      for (const std::string& source : results.sources()) {
        const auto found = summarise(results, rows, source);
        cells.push_back(found ? size_of_error(found->median) : "");
      }
      const auto share = final_share_of_bound(rows);
      cells.push_back(share ? fmt::format("{:.0f}%", 100 * *share) : "");
      table.curves.push_back(number);
    }
  }
  return table.without_empty_columns();
}

Table measured_table(const Results& results, const Metric& metric) {
  Table table{.numeric = true};
  for (const Axis& axis : results.axes) table.header.push_back(axis.key);
  table.header.insert(table.header.end(), {"measured", "calibrated"});
  for (const std::string& source : results.sources()) table.header.insert(table.header.end(), {source, "error"});
  for (const PointResult& point : results.points) {
    for (const Measured& measured : point.measured) {
      if (measured.metric != metric.name) continue;
      auto& row = table.rows.emplace_back();
      if (table.rows.size() > most_measured_rows) {
        row.resize(table.header.size());
        row.front() = "… more in measured.csv";
        return table.without_empty_columns();
      }
      row = cells_of(results, point, measured, metric);
    }
  }
  return table.without_empty_columns();
}

}  // namespace weft
