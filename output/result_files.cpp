#include "output/result_files.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/csv.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "output/earlier_results.hpp"
#include "output/file_lock.hpp"
#include "output/manifest.hpp"
#include "output/measured_file.hpp"
#include "output/migrations.hpp"
#include "validate/comparison.hpp"
#include "validate/designs.hpp"
#include "validate/found_limit.hpp"
#include "validate/user_predictions.hpp"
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
  predicted_low,
  predicted_high,
  column_count
};
constexpr std::array result_header{"metric",  "unit",    "status",        "samples",       "simulated",
                                   "ci_low",  "ci_high", "model",         "predicted",     "error",
                                   "verdict", "note",    "predicted_low", "predicted_high"};

enum DetailColumns : std::size_t {
  detail_table,
  detail_item,
  detail_quantity,
  detail_unit,
  detail_source,
  detail_value
};
constexpr std::array detail_header{"table", "item", "quantity", "unit", "source", "value"};

enum LimitColumns : std::size_t { limit_along, limit_source, limit_value, limit_low, limit_high };
constexpr std::array limit_header{"along", "source", "value", "low", "high", "bottleneck", "note"};
constexpr const char* limits_file = "saturation.csv";

/// A table's rows begin with the point, and perhaps its swept values. Its own columns follow, and are counted from 0.
struct Layout {
  const char* file;
  bool has_axes;
  std::span<const char* const> columns;
  CheckedColumns checked;

  [[nodiscard]] Cells header(const Results& results) const {
    Cells cells{"point"};
    if (has_axes)
      for (const Axis& axis : results.axes) cells.push_back(axis.key);
    cells.insert(cells.end(), columns.begin(), columns.end());
    return cells;
  }
};

// What is worked out again is not checked, nor are items, which a spreadsheet may take for numbers or dates, nor bands,
// which the checksums of format 2 lack.
const Layout results_layout{
    results_file,
    true,
    result_header,
    {.labels = {metric_name, status, model_name, note}, .numbers = {samples, simulated, ci_low, ci_high, predicted}}};
const Layout details_layout{details_file,
                            false,
                            detail_header,
                            {.labels = {detail_table, detail_quantity, detail_source}, .numbers = {detail_value}}};
const Layout limits_layout{limits_file,
                           true,
                           limit_header,
                           {.labels = {limit_along, limit_source}, .numbers = {limit_value, limit_low, limit_high}}};

/// A table as it is written.
class CsvTable {
 public:
  CsvTable(const Layout& layout, const Results& results)
      : layout_(&layout), results_(&results), text_(csv_line(layout.header(results))), sum_(layout.checked) {}

  void add(std::size_t point, const Cells& own) {
    Cells row{std::to_string(point)};
    if (layout_->has_axes)
      for (const Value& coordinate : results_->points[point].coordinates) row.push_back(format_exact(coordinate));
    row.insert(row.end(), own.begin(), own.end());
    text_ += csv_line(row);
    sum_.add(point, own);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const TableSum& sum() const { return sum_; }

 private:
  const Layout* layout_;
  const Results* results_;
  std::string text_;
  TableSum sum_;
};

/// A note's parts are the simulation's, then the model's under its name, then the comparison's.
constexpr std::string_view note_separator = " | ";

std::string model_note(const Prediction& prediction, const Metric& metric) {
  if (const auto found = prediction.notes.find(metric.name); found != prediction.notes.end()) return found->second;
  return metric.headline ? prediction.refusal : "";
}

std::string exact_or_empty(std::optional<double> value) { return value ? format_exact(*value) : ""; }

Cells simulated_cells(const Metric& metric, const PointResult& point) {
  const Estimate* estimate = point.estimate(metric.name);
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
  } else if (metric.name == limit_metric) {
    const Bracket bracket = Bracket::among(point.simulated.details);
    cells[ci_low] = exact_or_empty(bracket.low);
    cells[ci_high] = exact_or_empty(bracket.high);
  }
  return cells;
}

std::vector<Cells> rows_of(const Results& results, const PointResult& point, const Metric& metric) {
  const Cells base = simulated_cells(metric, point);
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
    if (const auto band = point.band(name, metric.name))
      std::tie(row[predicted_low], row[predicted_high]) = std::pair(format_exact(band->low), format_exact(band->high));
    if (comparison.error) row[error] = format_exact(comparison.error->value);
    if (comparison.verdict) row[verdict] = name_of(*comparison.verdict);
    Cells notes{base[note], remark.empty() ? "" : fmt::format("{}: {}", name, remark), comparison.note};
    std::erase(notes, "");
    row[note] = fmt::format("{}", fmt::join(notes, note_separator));
  }
  if (rows.empty() && !base[status].empty()) rows.push_back(base);
  return rows;
}

CsvTable results_csv(const Results& results) {
  CsvTable table(results_layout, results);
  for (std::size_t index = 0; index < results.points.size(); ++index)
    for (const Metric& metric : results.system.metrics)
      for (const Cells& row : rows_of(results, results.points[index], metric)) table.add(index, row);
  return table;
}

CsvTable details_csv(const Results& results) {
  CsvTable table(details_layout, results);
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    const auto add = [&](const std::string& source, const std::vector<Detail>& details) {
      for (const Detail& detail : details)
        table.add(index, {detail.table, detail.item, detail.quantity, std::string(symbol(detail.unit)), source,
                          format_exact(detail.value)});
    };
    add(simulation, results.points[index].simulated.details);
    for (const auto& [model, prediction] : results.points[index].predictions) add(model, prediction.details);
  }
  return table;
}

std::string validity_csv(const Results& results) {
  const auto x = results.x_axis();
  Cells header;
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis)
    if (axis != x) header.push_back(results.axes[axis].key);
  header.insert(header.end(), {"metric", "model", "along", "tolerance", "up_to", "fails_at", "saturation",
                               "saturation_source", "share_of_saturation", "points_within", "points", "points_failing",
                               "points_unclear", "points_saturated", "points_not_compared", "worst_unclear_error"});
  std::string text = csv_line(header);
  const auto x_of = [&](const PointResult* point) {
    if (point == nullptr) return std::string();
    return x ? format_exact(point->coordinates[*x]) : format_exact(point->load);
  };
  for (const Validity& found : validity_of(results)) {
    Cells row;
    for (std::size_t axis = 0; axis < results.axes.size(); ++axis)
      if (axis != x) row.push_back(format_exact(found.curve.points.front()->coordinates[axis]));
    row.insert(row.end(), {found.metric, found.model, x ? results.axes[*x].key : results.system.load,
                           format_exact(results.validation.tolerance), x_of(found.up_to), x_of(found.fails_at),
                           found.limit ? format_exact(found.limit->load) : "", found.limit ? found.limit->source : "",
                           exact_or_empty(found.share_of_limit())});
    const Tally& tally = found.tally;
    for (const std::size_t count :
         {tally.within, tally.points(), tally.failing, tally.unclear, tally.saturated, tally.not_compared})
      row.push_back(std::to_string(count));
    row.push_back(exact_or_empty(tally.worst_unclear));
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
  } else {
    const Cells own = simulated_cells({limit_metric}, point);
    cells = {own[simulated], own[ci_low], own[ci_high], cells[3], own[note]};
  }
  return cells;
}

CsvTable saturation_csv(const Results& results) {
  // A model that `weft validate` has joined since was not searched.
  std::vector<std::string> sources{simulation};
  for (const ModelSummary& model : results.models)
    if (!is_joined(model)) sources.push_back(model.name);
  CsvTable table(limits_layout, results);
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    for (const std::string& source : sources) {
      Cells row{results.system.load, source};
      std::ranges::copy(limit_cells(results.points[index], source), std::back_inserter(row));
      table.add(index, row);
    }
  }
  return table;
}

Path lock_of(const Folder& folder) { return folder.records() / "results.lock"; }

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

using TakeRow = std::function<void(std::size_t point, std::span<const std::string> own)>;

TableSum read_rows(const Path& folder, const Layout& layout, const Results& results, const TakeRow& take) {
  const Path file = folder / layout.file;
  const std::size_t width = layout.header(results).size();
  CsvReader reader(file);
  Cells row;
  if (!reader.next(row)) refuse("{}: is empty; {}", file.string(), how_to_mend);
  TableSum sum(layout.checked);
  while (reader.next(row)) {
    reader.at_row([&] {
      const double index = number_in(row[0]);
      if (index < 0 || index >= static_cast<double>(results.points.size())) refuse("run.json has no point {}", row[0]);
      row.resize(width);
      std::ranges::transform(row, row.begin(), csv_text);
      const auto own = std::span(row).last(layout.columns.size());
      sum.add(static_cast<std::size_t>(index), own);
      take(static_cast<std::size_t>(index), own);
    });
  }
  return sum;
}

/// Its note is the row's whole note, which begins with the estimate's own.
std::optional<Estimate> estimate_in(std::span<const std::string> row) {
  if (row[status].empty()) return {};
  const auto* known = std::ranges::find(status_names, row[status]);
  if (known == status_names.end()) refuse("unknown status {}", excerpt(row[status]));
  Estimate estimate{static_cast<Status>(known - status_names.begin()),
                    static_cast<std::uint64_t>(std::clamp(number_in(row[samples]), 0.0, 1e18)),
                    {},
                    row[note]};
  if (!row[simulated].empty()) estimate.interval = interval_in(row);
  return estimate;
}

void take_result(const Manifest& manifest, PointResult& point, std::span<const std::string> row) {
  const Results& results = manifest.results;
  std::optional<Estimate> estimate = estimate_in(row);
  if (const Estimate* flags = point.estimate(row[metric_name]); estimate && flags != nullptr)
    std::tie(estimate->is_tentative, estimate->is_counted) = std::pair(flags->is_tentative, flags->is_counted);
  if (estimate && manifest.format <= 2) take_flags_from_note(*estimate);
  std::string own_note = row[note];
  if (const std::string& model = row[model_name]; !model.empty()) {
    Prediction& prediction = point.predictions[model];
    if (!row[predicted].empty()) prediction.metrics[row[metric_name]] = number_in(row[predicted]);
    if (manifest.format > 2 && !row[predicted_low].empty())
      prediction.bands[row[metric_name]] = {number_in(row[predicted_low]), number_in(row[predicted_high])};
    // The comparison's note is worked out again, and so is not kept.
    const std::string derived =
        compare(estimate ? &*estimate : nullptr, point.predicted(model, row[metric_name]), results.validation.tolerance)
            .note;
    const auto cut_at = [&](std::size_t at) {
      own_note.resize(at >= note_separator.size() ? at - note_separator.size() : 0);
    };
    if (!derived.empty() && (own_note == derived || own_note.ends_with(std::string(note_separator) + derived)))
      cut_at(own_note.size() - derived.size());
    const std::size_t at = (std::string(note_separator) + own_note).find(fmt::format("{}{}: ", note_separator, model));
    if (at != std::string::npos) {
      prediction.notes[row[metric_name]] = own_note.substr(at + model.size() + 2);
      cut_at(at);
    }
  }
  if (!estimate) return;
  estimate->note = own_note;
  point.simulated.metrics[row[metric_name]] = std::move(*estimate);
}

void take_detail(PointResult& point, std::span<const std::string> row) {
  auto& details =
      row[detail_source] == simulation ? point.simulated.details : point.predictions[row[detail_source]].details;
  // Ratios have no symbol.
  const bool is_ratio =
      row[detail_unit].empty() && (row[detail_table] == tables::states || row[detail_table] == tables::channels ||
                                   row[detail_table] == tables::bottleneck);
  details.push_back({row[detail_table], row[detail_item], row[detail_quantity],
                     is_ratio ? Unit::ratio : unit_named(row[detail_unit]), number_in(row[detail_value])});
}

/// `saturation.csv` says nothing that the search's folder does not, and so needs no checksum of its own.
void check_limits_beside(const Path& folder, const Results& results) {
  const Path real = canonical(folder);
  const Path outer = proximate(real.parent_path());
  if (real.filename() != search_folder || results.metric(limit_metric) == nullptr || !exists(outer / limits_file))
    return;
  const TableSum found = read_rows(outer, limits_layout, results, [](std::size_t /*point*/, auto /*row*/) {});
  found.check(saturation_csv(results).sum(), outer / limits_file);
}

/// The caller holds the lock.
Results read_set(const Path& folder) {
  Manifest manifest = read_manifest(folder / "run.json");
  Results& results = manifest.results;
  const TableSum rows = read_rows(folder, results_layout, results, [&](std::size_t point, auto row) {
    take_result(manifest, results.points[point], row);
  });
  const TableSum details = read_rows(folder, details_layout, results,
                                     [&](std::size_t point, auto row) { take_detail(results.points[point], row); });
  if (manifest.format == 1) {
    migrate_from_format_1(results, Folder(folder));
  } else {
    rows.check(manifest.checksums.at(results_file), folder / results_file);
    details.check(manifest.checksums.at(details_file), folder / details_file);
  }
  if (manifest.format <= 2) migrate_from_format_2(results);
  return std::move(results);
}

std::optional<Results> whole_set_in(const Folder& folder) {
  try {
    return read_set(folder.path());
  } catch (const InputError&) {
    return {};
  }
}

void write_messages(std::ostream& out, const Results& results) {
  out << "point,message,source,destination,size,start,arrived,acknowledged,slowdown\n";
  for (std::size_t point = 0; point < results.points.size(); ++point) {
    const std::string& list = results.points[point].simulated.message_list;
    if (list.empty()) continue;
    std::ifstream rows = open_for_reading(list);
    const std::string start = fmt::format("{},", point);
    for (std::string row; std::getline(rows, row);) out << start << row << '\n';
  }
}

/// `outer` is the folder that gets `saturation.csv`, if any.
std::optional<Path> write_set(const Results& results, const Folder& folder, std::string_view designs,
                              const Folder* outer) {
  const CsvTable rows = results_csv(results);
  const CsvTable details = details_csv(results);
  const Checksums checksums{{results_file, rows.sum().checksum()}, {details_file, details.sum().checksum()}};
  claim_results(folder);
  const FileLock report_lock(report_lock_of(folder), FileLock::Use::writing);
  const FileLock lock(lock_of(folder), FileLock::Use::writing);
  const std::optional<Results> earlier = whole_set_in(folder);
  const bool drops_designs = designs.empty() && folder.has_written(designs_file);
  const bool has_messages = std::ranges::any_of(
      results.points, [](const PointResult& point) { return !point.simulated.message_list.empty(); });
  // The messages of a folder stay for as long as its points do.
  const bool drops_messages =
      !has_messages && folder.has_written(messages_file) &&
      !(earlier && has_all_simulated(results, *earlier) &&
        std::ranges::equal(results.points, earlier->points, {}, &PointResult::seed, &PointResult::seed));
  std::optional<Path> kept;
  if (earlier && (drops_designs || drops_messages || !has_all_simulated(results, *earlier)))
    kept = keep_earlier_results(folder);

  // All are drafted before any is replaced, so a full disk leaves the old set whole. run.json goes in first, so that
  // its checksums show up what a crash leaves half done, even over a folder of format 1.
  std::vector<std::optional<Draft>> drafts;
  drafts.push_back(folder.draft("run.json", manifest_of(results, checksums)));
  drafts.push_back(folder.draft("validity.csv", validity_csv(results)));
  drafts.push_back(folder.draft(results_file, rows.text()));
  drafts.push_back(folder.draft(details_file, details.text()));
  if (!designs.empty()) drafts.push_back(folder.draft(designs_file, designs));
  if (results.has_measurements()) drafts.push_back(folder.draft(measured_file, measured_text(results)));
  if (has_messages)
    drafts.push_back(folder.draft(messages_file, [&](std::ostream& out) { write_messages(out, results); }));
  if (outer != nullptr) drafts.push_back(outer->draft(limits_file, saturation_csv(results).text()));
  const bool has_new_table =
      std::any_of(drafts.begin() + 1, drafts.end(), [](const auto& draft) { return draft.has_value(); });
  if (has_new_table || drops_designs || !earlier || earlier->provenance.scenario != results.provenance.scenario)
    remove_report(folder);
  if (drops_designs) folder.remove(designs_file);
  if (drops_messages) folder.remove(messages_file);
  if (!results.has_measurements() && folder.has_written(measured_file)) folder.remove(measured_file);
  for (std::optional<Draft>& draft : drafts)
    if (draft) draft->commit();
  return kept;
}

}  // namespace

void claim_results(const Folder& folder) { folder.claim({results_file, details_file, "validity.csv", "run.json"}); }

std::optional<Path> write_results(const Results& results, const Folder& folder, std::string_view designs) {
  return write_set(results, folder, designs, nullptr);
}

std::optional<Path> write_search(const Results& results, const Folder& folder) {
  return write_set(results, Folder(folder / search_folder), "", &folder);
}

std::string results_text(const Results& results) { return results_csv(results).text(); }
std::string saturation_text(const Results& results) { return saturation_csv(results).text(); }

Results read_results(const Path& folder) {
  if (!exists(folder / "run.json")) refuse("{}: is not a results folder, as it has no run.json", folder.string());
  const FileLock lock(lock_of(Folder(folder)), FileLock::Use::reading);
  Results results = read_set(folder);
  check_limits_beside(folder, results);
  return results;
}

std::optional<Results> results_in(const Folder& folder) {
  const FileLock lock(lock_of(folder), FileLock::Use::reading);
  return whole_set_in(folder);
}

Path report_lock_of(const Folder& folder) { return folder.records() / "report.lock"; }

}  // namespace weft
