#include "validate/user_predictions.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/csv.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::string_view summary_start = "Predictions read from ";
/// Swept values may have been typed with fewer digits.
constexpr Ratio key_tolerance = 1e-5;

struct Column {
  std::size_t index;
  std::string name;
  std::string unit;  ///< From a header such as `latency (µs)`.

  [[nodiscard]] std::string cell(const Cells& row) const { return index < row.size() ? csv_text(row[index]) : ""; }

  [[nodiscard]] double number(const std::string& text, Unit kind, const std::string& row_unit = "") const {
    return read_at(name, [&] {
      const std::string& word = unit.empty() ? row_unit : unit;
      return parse_quantity(parse_number(text) ? text + ' ' + (word.starts_with("1/") ? word.substr(1) : word) : text,
                            kind);
    });
  }
};

std::optional<Column> column_named(const Cells& header, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      const std::string_view cell = header[i];
      const std::size_t open = std::min(cell.find_first_of("(["), cell.size());
      const std::string_view unit = cell.substr(std::min(open + 1, cell.size()));
      if (same_name(trimmed(cell.substr(0, open)), name))
        return Column{i, std::string(name), std::string(unit.substr(0, unit.find_first_of(")]")))};
    }
  }
  return {};
}

class Join {
 public:
  Join(Results& results, std::string model) : results_(&results), model_(std::move(model)) {}

  /// Whether this row is a header.
  bool take_header(const Cells& row) {
    metric_ = column_named(row, {"metric"});
    unit_ = column_named(row, {"unit"});
    if (const auto value = column_named(row, {"predicted", "prediction", "value", model_});
        value && (metric_ || results_->headlines().size() == 1))
      values_.emplace_back(*value, results_->metric(results_->headlines().front().name));
    for (const Metric& metric : results_->system.metrics)
      if (const auto column = metric_ ? std::nullopt : column_named(row, {metric.name}))
        values_.emplace_back(*column, &metric);
    if (values_.empty() || (row.size() == 1 && results_->points.size() > 1)) {
      values_.clear();
      return false;
    }
    for (std::size_t axis = 0; axis < results_->axes.size(); ++axis) {
      if (const auto column = column_named(row, {results_->axes[axis].key}))
        keys_.push_back({axis, *column, {}});
      else if (results_->varies(axis))
        refuse("the header has no column {}, which is swept", results_->axes[axis].key);
    }
    for (PointResult& point : results_->points) {
      std::vector<Value> place;
      for (Key& key : keys_) key.known.insert(place.emplace_back(point.coordinates[key.axis]));
      points_.emplace(place, &point);
    }
    return true;
  }

  /// Whether the row matches a point.
  bool take_row(const Cells& row) {
    std::vector<Value> place;
    for (const Key& key : keys_) place.push_back(coordinate(key, key.column.cell(row)));
    const auto [first, last] = points_.equal_range(place);
    for (auto [column, metric] : values_) {
      const std::string text = column.cell(row);
      if (text.empty() || same_name(text, "nan") || same_name(text, "na")) continue;
      if (metric_) metric = metric_named(metric_->cell(row));
      const bool saturated = same_name(text, "inf") || same_name(text, "infinity") || same_name(text, "saturated");
      const double value = saturated ? infinity : column.number(text, metric->unit, unit_ ? unit_->cell(row) : "");
      for (auto point = first; point != last; ++point)
        if (point->second->predictions[model_].metrics.emplace(metric->name, value).first->second != value)
          refuse("{}: an earlier row gives another value for this point", metric->name);
    }
    return first != last;
  }

 private:
  struct Key {
    std::size_t axis;
    Column column;
    std::set<Value> known;
  };

  [[nodiscard]] const Metric* metric_named(const std::string& name) const {
    if (const Metric* metric = results_->metric(name)) return metric;
    std::vector<std::string> names;
    for (const Metric& metric : results_->system.metrics) names.push_back(metric.name);
    refuse("metric: unknown metric {}; {}", excerpt(name), suggestion(name, names));
  }

  [[nodiscard]] Value coordinate(const Key& key, const std::string& text) const {
    if (key.known.contains(text)) return text;
    // Texts sort after numbers.
    for (auto known = key.known.lower_bound(std::string()); known != key.known.end(); ++known)
      if (same_name(format_exact(*known), text)) return *known;
    if (!std::holds_alternative<double>(*key.known.begin())) return text;
    const double number = key.column.number(text, results_->axes[key.axis].unit);
    if (key.known.contains(number)) return number;
    const auto near = key.known.lower_bound(number - key_tolerance * std::abs(number));
    return near != key.known.end() && *near <= Value(number + key_tolerance * std::abs(number)) ? *near : number;
  }

  Results* results_;
  std::string model_;
  std::optional<Column> metric_;
  std::optional<Column> unit_;
  std::vector<std::pair<Column, const Metric*>> values_;
  std::vector<Key> keys_;
  std::multimap<std::vector<Value>, PointResult*> points_;
};

}  // namespace

bool is_joined(const ModelSummary& model) { return model.summary.starts_with(summary_start); }

std::size_t join_predictions(Results& results, const std::string& model, const Path& file) {
  std::erase_if(results.models, [&](const ModelSummary& old) { return old.name == model && is_joined(old); });
  read_at("--model", [&] { check_model_name(model, results.models); });
  results.models.push_back({model, std::string(summary_start) + file.filename().string()});
  for (PointResult& point : results.points) point.predictions.erase(model);

  Join join(results, model);
  CsvReader reader(file);
  Cells row;
  bool has_header = false;
  while (!has_header && reader.next(row)) has_header = reader.at_row([&] { return join.take_header(row); });
  if (!has_header)
    refuse("{}:1: expected a header with the swept keys, and either `metric` and `predicted` or a metric such as {}",
           file.string(), results.headlines().front().name);
  std::size_t matched = 0;
  std::size_t unmatched = 0;
  while (reader.next(row)) {
    if (reader.at_row([&] { return join.take_row(row); }))
      ++matched;
    else
      ++unmatched;
  }
  if (matched == 0) refuse("{}: no row matches a point of the results; bare numbers are in base units", file.string());
  return unmatched;
}

}  // namespace weft
