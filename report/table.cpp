#include "report/table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "validate/comparison.hpp"
#include "validate/found_limit.hpp"

namespace weft {
namespace {

constexpr std::size_t most_table_rows = 200;
constexpr std::size_t most_remarks = 12;

bool has_bands(const Results& results, const std::string& model, const Metric& metric) {
  return std::ranges::any_of(results.points,
                             [&](const PointResult& point) { return point.band(model, metric.name).has_value(); });
}

std::string band_in_words(const std::optional<Band>& band, Unit unit) {
  if (!band) return "";
  return fmt::format("{} to {}", format_quantity(band->low, unit, 3),
                     std::isinf(band->high) ? "saturated" : format_quantity(band->high, unit, 3));
}

void add_model_cells(std::vector<std::string>& row, const Results& results, const PointResult& point,
                     const std::string& model, const Metric& metric, bool simulated) {
  const auto value = point.predicted(model, metric.name);
  if (!value)
    row.emplace_back("none");
  else
    row.push_back(std::isinf(*value) ? "saturated" : format_quantity(*value, metric.unit, simulated ? 4 : 6));
  if (!simulated) {
    if (has_bands(results, model, metric)) row.push_back(band_in_words(point.band(model, metric.name), metric.unit));
    return;
  }
  const Comparison comparison = compare(results, point, model, metric.name);
  row.push_back(comparison.error ? format_error(comparison.error->value) : "");
  row.emplace_back(comparison.verdict ? name_of(*comparison.verdict) : "");
}

/// The algorithm and the protocol that a library has chosen, if any.
std::string chosen_at(const PointResult& point) {
  std::vector<Detail> rows = point.table(simulation, tables::algorithm);
  for (const auto& [model, prediction] : point.predictions)
    if (rows.empty()) rows = point.table(model, tables::algorithm);
  return rows.empty() ? "" : rows.front().item;
}

/// The table of values has that already.
bool only_names_choice(const PointResult& point, const Estimate& estimate) {
  return !estimate.is_tentative && estimate.interval && !chosen_at(point).empty();
}

}  // namespace

Table Table::without_empty_columns() const {
  Table table = *this;
  for (auto column = std::ssize(header); column-- > 0;) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row.begin()[column].empty(); })) continue;
    table.header.erase(table.header.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

std::string Table::text() const {
  std::vector<std::size_t> widths(header.size());
  std::vector<std::vector<std::string>> lines{header};
  lines.insert(lines.end(), rows.begin(), rows.end());
  for (const auto& line : lines)
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], display_width(line[i]));
  std::string result;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - display_width(line[i]), ' ');
      result += "  " + (numeric ? padding + one_line(line[i]) : one_line(line[i]) + padding);
    }
    result.erase(result.find_last_not_of(' ') + 1);
    result += '\n';
  }
  return result;
}

std::string Table::markdown() const {
  const auto line = [](std::vector<std::string> cells) {
    for (std::string& cell : cells) cell = replaced(cell, "|", "\\|");
    return fmt::format("| {} |\n", fmt::join(cells, " | "));
  };
  std::string result = line(header) + line(std::vector<std::string>(header.size(), "---"));
  for (const auto& row : rows) result += line(row);
  return result;
}

std::string format_estimate(const Estimate& estimate, Unit unit) {
  if (!estimate.interval) return std::string(name_of(estimate.status));
  const Interval& interval = *estimate.interval;
  if (estimate.status == Status::exact) return format_quantity(interval.value, unit, 7);
  if (estimate.is_counted) return format_quantity(interval.value, unit) + " (counted)";
  const Scale scale = scale_for(interval.value, unit);
  const double value = interval.value / scale.factor;
  const double margin = interval.half_width() / scale.factor;
  // Four digits, or as many as the margin needs to show.
  const auto decimals_for = [](double number, int digits) {
    return number == 0 ? 0 : digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(number))));
  };
  const int decimals =
      std::clamp(decimals_for(margin, 1), std::max(0, decimals_for(value, 4)), std::max(0, decimals_for(value, 7)));
  std::string text = fmt::format("{0:.{3}f} ± {1:.{3}f} {2}", value, margin, scale.symbol, decimals);
  text = trimmed(text);
  return estimate.status == Status::converged ? text : fmt::format("{} ({})", text, name_of(estimate.status));
}

std::string format_error(Ratio error) { return std::abs(error) < 5e-4 ? "0.0%" : fmt::format("{:+.1f}%", 100 * error); }

Table comparison_table(const Results& results, const Metric& metric) {
  const bool simulated = std::ranges::any_of(
      results.points, [&](const PointResult& point) { return point.estimate(metric.name) != nullptr; });
  const auto models = results.models_of(metric.name);
  Table table{.numeric = true};
  for (const Axis& axis : results.axes) table.header.push_back(axis.key);
  if (simulated) table.header.emplace_back("simulated");
  for (const std::string& model : models) {
    table.header.push_back(model);
    if (simulated) table.header.insert(table.header.end(), {"error", "verdict"});
    if (!simulated && has_bands(results, model, metric)) table.header.emplace_back("measured band");
  }
  if (std::ranges::any_of(results.points, [](const PointResult& point) { return !chosen_at(point).empty(); }))
    table.header.emplace_back(tables::algorithm);
  for (const PointResult& point : results.points) {
    auto& row = table.rows.emplace_back();
    if (table.rows.size() > most_table_rows) {
      row.push_back(fmt::format("… {} more", results.points.size() - most_table_rows));
      break;
    }
    for (std::size_t axis = 0; axis < results.axes.size(); ++axis)
      row.push_back(format_value(point.coordinates[axis], results.axes[axis].unit));
    const Estimate* estimate = point.estimate(metric.name);
    if (simulated) row.push_back(estimate != nullptr ? format_estimate(*estimate, metric.unit) : "");
    for (const std::string& model : models) add_model_cells(row, results, point, model, metric, simulated);
    if (row.size() < table.header.size()) row.push_back(chosen_at(point));
  }
  return table;
}

std::vector<std::string> remarks(const Results& results) {
  std::vector<std::string> found;
  const auto add = [&](std::string_view source, const std::string& note) {
    const std::string remark = fmt::format("{}: {}", source, note);
    if (!note.empty() && found.size() < most_remarks && std::ranges::find(found, remark) == found.end())
      found.push_back(remark);
  };
  const auto headlines = results.headlines();
  // Each saturated point has a cause of its own, and the first stands for all.
  const auto first_saturated = std::ranges::find_if(results.points, [&](const PointResult& point) {
    const Estimate* estimate = point.estimate(headlines.front().name);
    return estimate != nullptr && estimate->status == Status::saturated && !estimate->note.empty();
  });
  for (const PointResult& point : results.points) {
    const bool is_told = first_saturated != results.points.end() && &point > &*first_saturated;
    for (const Metric& metric : headlines)
      if (const Estimate* estimate = point.estimate(metric.name); estimate != nullptr &&
                                                                  !only_names_choice(point, *estimate) &&
                                                                  (!is_told || estimate->status != Status::saturated))
        add(simulation, estimate->note);
    for (const auto& [model, prediction] : point.predictions) {
      add(model, prediction.refusal);
      for (const auto& [metric, note] : prediction.notes) add(model, note);
    }
  }
  return found;
}

}  // namespace weft
