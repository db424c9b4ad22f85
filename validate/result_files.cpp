#include "validate/result_files.hpp"

#include <algorithm>
#include <span>

#include "core/csv.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "validate/comparison.hpp"
#include "validate/limit.hpp"
#include "validate/manifest.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

// The columns of results.csv after the swept keys.
enum Columns : std::size_t {
  metric_name,
  unit,
  status,
  samples,
  simulated,
  ci_low,
  ci_high,
  model_name,
  predicted,
  error,
  verdict,
  note,
  column_count
};
constexpr std::array result_header{"metric",  "unit",  "status",    "samples", "simulated", "ci_low",
                                   "ci_high", "model", "predicted", "error",   "verdict",   "note"};

/// A note's parts are the simulation's, then the model's under its name, then the comparison's.
constexpr std::string_view note_separator = " | ";

std::string model_note(const Prediction& prediction, const Metric& metric) {
  if (const auto found = prediction.notes.find(metric.name); found != prediction.notes.end()) return found->second;
  return metric.headline ? prediction.refusal : "";
}

Cells simulated_cells(const Metric& metric, const Estimate* estimate) {
  Cells cells(column_count);
  cells[metric_name] = metric.name;
  cells[unit] = symbol(metric.unit);
  if (estimate == nullptr) return cells;
  cells[status] = name_of(estimate->status);
  cells[samples] = std::to_string(estimate->samples);
  cells[note] = estimate->note;
  if (const auto& interval = estimate->interval) {
    cells[simulated] = format_exact(interval->value);
    cells[ci_low] = format_exact(interval->low);
    cells[ci_high] = format_exact(interval->high);
  }
  return cells;
}

std::vector<Cells> rows_of(const Results& results, const PointResult& point, const Metric& metric) {
  const Cells base = simulated_cells(metric, point.estimate(metric.name));
  std::vector<Cells> rows;
  for (const auto& [name, summary] : results.models) {
    const auto prediction = point.predictions.find(name);
    if (prediction == point.predictions.end()) continue;
    const auto value = point.predicted(name, metric.name);
    const std::string remark = model_note(prediction->second, metric);
    if (!value && remark.empty()) continue;
    const Comparison comparison = compare(results, point, name, metric.name);
    Cells& row = rows.emplace_back(base);
    row[model_name] = name;
    if (value) row[predicted] = format_exact(*value);
    if (comparison.error) row[error] = format_exact(comparison.error->value);
    if (comparison.verdict) row[verdict] = name_of(*comparison.verdict);
    Cells notes{base[note], remark.empty() ? "" : fmt::format("{}: {}", name, remark), comparison.note};
    std::erase(notes, "");
    row[note] = fmt::format("{}", fmt::join(notes, note_separator));
  }
  if (rows.empty() && !base[status].empty()) rows.push_back(base);
  return rows;
}

std::string results_csv(const Results& results) {
  Cells header{"point"};
  for (const Axis& axis : results.axes) header.push_back(axis.key);
  header.insert(header.end(), result_header.begin(), result_header.end());
  std::string text = csv_line(header);
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    const PointResult& point = results.points[index];
    Cells place{std::to_string(index)};
    for (const Value& coordinate : point.coordinates) place.push_back(format_exact(coordinate));
    std::string prefix = csv_line(place);
    prefix.back() = ',';
    for (const Metric& metric : results.system.metrics)
      for (const Cells& row : rows_of(results, point, metric)) text += prefix + csv_line(row);
  }
  return text;
}

std::string details_csv(const Results& results) {
  std::string text = csv_line({"point", "table", "item", "quantity", "unit", "source", "value"});
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    const auto add = [&](const std::string& source, const std::vector<Detail>& details) {
      for (const Detail& detail : details)
        text += csv_line({std::to_string(index), detail.table, detail.item, detail.quantity,
                          std::string(symbol(detail.unit)), source, format_exact(detail.value)});
    };
    add(simulation, results.points[index].simulated.details);
    for (const auto& [model, prediction] : results.points[index].predictions) add(model, prediction.details);
  }
  return text;
}

std::string exact_or_empty(std::optional<double> value) { return value ? format_exact(*value) : ""; }

std::string validity_csv(const Results& results) {
  const auto x = results.x_axis();
  Cells header;
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis)
    if (axis != x) header.push_back(results.axes[axis].key);
  header.insert(header.end(), {"metric", "model", "along", "tolerance", "up_to", "fails_at", "saturation",
                               "saturation_source", "share_of_saturation", "points_within", "points"});
  std::string text = csv_line(header);
  const auto x_of = [&](const PointResult* point) {
    if (point == nullptr) return std::string();
    return x ? format_exact(point->coordinates[*x]) : format_exact(point->load);
  };
  for (const Validity& found : validity_of(results)) {
    Cells row;
    for (std::size_t axis = 0; axis < results.axes.size(); ++axis)
      if (axis != x) row.push_back(format_exact(found.curve.points.front()->coordinates[axis]));
    row.insert(row.end(),
               {found.metric, found.model, x ? results.axes[*x].key : results.system.load,
                format_exact(results.validation.tolerance), x_of(found.up_to), x_of(found.fails_at),
                found.limit ? format_exact(found.limit->load) : "", found.limit ? found.limit->source : "",
                exact_or_empty(found.share_of_limit()), std::to_string(found.within), std::to_string(found.compared)});
    text += csv_line(row);
  }
  return text;
}

/// From `value` to `note`.
Cells limit_cells(const PointResult& point, const std::string& source) {
  const auto busiest = point.table(source, tables::bottleneck);
  Cells cells{"", "", "", busiest.empty() ? "" : busiest.front().item, ""};
  if (source != simulation) {
    cells[0] = cells[1] = cells[2] = exact_or_empty(point.predicted(source, limit_metric));
    if (point.predictions.contains(source)) cells[4] = point.predictions.at(source).refusal;
  } else if (const Estimate* found = point.estimate(limit_metric)) {
    if (const auto& interval = found->interval)
      cells = {format_exact(interval->value), format_exact(interval->low), format_exact(interval->high), cells[3], ""};
    cells[4] = found->note;
  }
  return cells;
}

double number_in(const std::string& cell) {
  if (cell == "inf") return infinity;
  const auto number = parse_number(cell);
  if (!number) refuse("expected a number, got {}", excerpt(cell));
  return *number;
}

Interval interval_in(std::span<const std::string> row) {
  const Interval interval{number_in(row[simulated]), number_in(row[ci_low]), number_in(row[ci_high])};
  if (interval.low > interval.high) refuse("ci_low: {} is above ci_high, {}", interval.low, interval.high);
  return interval;
}

/// Calls `take` with each row's point and its cells from `first` on.
template <class Take>
void read_rows(const Path& file, Results& results, std::size_t first, std::size_t columns, Take take) {
  CsvReader reader(file);
  Cells row;
  reader.next(row);
  while (reader.next(row)) {
    reader.at_row([&] {
      const double index = number_in(row[0]);
      if (index < 0 || index >= static_cast<double>(results.points.size())) refuse("run.json has no point {}", row[0]);
      row.resize(first + columns);
      std::ranges::transform(row, row.begin(), csv_text);
      take(results.points[static_cast<std::size_t>(index)], std::span(row).subspan(first));
    });
  }
}

void take_result(const Results& results, PointResult& point, std::span<const std::string> row) {
  std::string own_note = row[note];
  if (const std::string& model = row[model_name]; !model.empty()) {
    Prediction& prediction = point.predictions[model];
    if (!row[predicted].empty()) prediction.metrics[row[metric_name]] = number_in(row[predicted]);
    // The comparison's note is worked out again, and so is not kept.
    Estimate estimate;
    if (!row[simulated].empty()) estimate.interval = Interval{};
    for (const Status stuck : {Status::saturated, Status::deadlocked})
      if (row[status] == name_of(stuck)) estimate.status = stuck;
    const std::string derived = compare(row[status].empty() ? nullptr : &estimate,
                                        point.predicted(model, row[metric_name]), results.validation.tolerance)
                                    .note;
    const auto cut_at = [&](std::size_t at) {
      own_note.resize(at >= note_separator.size() ? at - note_separator.size() : 0);
    };
    if (!derived.empty() && own_note.ends_with(derived)) cut_at(own_note.size() - derived.size());
    const std::size_t at = (std::string(note_separator) + own_note).find(fmt::format("{}{}: ", note_separator, model));
    if (at != std::string::npos) {
      prediction.notes[row[metric_name]] = own_note.substr(at + model.size() + 2);
      cut_at(at);
    }
  }
  if (row[status].empty()) return;
  const auto* known = std::ranges::find(status_names, row[status]);
  if (known == status_names.end()) refuse("unknown status {}", excerpt(row[status]));
  Estimate& estimate = point.simulated.metrics[row[metric_name]];
  estimate = {static_cast<Status>(known - status_names.begin()),
              static_cast<std::uint64_t>(std::clamp(number_in(row[samples]), 0.0, 1e18)),
              {},
              own_note};
  if (!row[simulated].empty()) estimate.interval = interval_in(row);
}

void take_detail(PointResult& point, std::span<const std::string> row) {
  auto& details = row[4] == simulation ? point.simulated.details : point.predictions[row[4]].details;
  // Ratios have no symbol.
  const bool is_ratio =
      row[3].empty() && (row[0] == tables::states || row[0] == tables::channels || row[0] == tables::bottleneck);
  details.push_back({row[0], row[1], row[2], is_ratio ? Unit::ratio : unit_named(row[3]), number_in(row[5])});
}

}  // namespace

void claim_results(const Folder& folder) { folder.claim({"results.csv", "details.csv", "validity.csv", "run.json"}); }

void write_results(const Results& results, const Folder& folder) {
  claim_results(folder);
  folder.write("results.csv", results_csv(results));
  folder.write("details.csv", details_csv(results));
  folder.write("validity.csv", validity_csv(results));
  folder.write("run.json", manifest_of(results));
}

std::string saturation_csv(const Results& results) {
  Cells header{"point"};
  for (const Axis& axis : results.axes) header.push_back(axis.key);
  header.insert(header.end(), {"along", "source", "value", "low", "high", "bottleneck", "note"});
  std::string text = csv_line(header);
  for (const PointResult& point : results.points) {
    for (const std::string& source : results.sources()) {
      Cells row{std::to_string(&point - results.points.data())};
      for (const Value& coordinate : point.coordinates) row.push_back(format_exact(coordinate));
      row.insert(row.end(), {results.system.load, source});
      std::ranges::copy(limit_cells(point, source), std::back_inserter(row));
      text += csv_line(row);
    }
  }
  return text;
}

Results read_results(const Path& folder) {
  if (!exists(folder / "run.json")) refuse("{}: is not a results folder, as it has no run.json", folder.string());
  Results results = read_manifest(folder / "run.json");
  read_rows(folder / "results.csv", results, 1 + results.axes.size(), column_count,
            [&](PointResult& point, auto row) { take_result(results, point, row); });
  read_rows(folder / "details.csv", results, 1, 6, take_detail);
  return results;
}

}  // namespace weft
