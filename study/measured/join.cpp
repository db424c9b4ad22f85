#include "study/measured/join.hpp"

#include <cmath>
#include <regex>

#include "core/text.hpp"

namespace weft {
namespace {

/// A formula that a point meets or does not. Beside numbers it may compare choices, and have `and` and `or`.
class Condition {
 public:
  Condition(const std::string& text, const System& system)
      : system_(&system),
        text_(std::regex_replace(std::regex_replace(text, std::regex(R"(\band\b)"), "&&"), std::regex(R"(\bor\b)"),
                                 "||")) {}

  bool is_met_by(const Values& values) {
    const std::string text = with_choices_decided(values);
    const DesignFormula& formula = formulas_.try_emplace(text, text, *system_).first->second;
    Quantities known;
    for (const std::string& name : formula.names()) {
      const auto found = values.find(name);
      const double* number = found == values.end() ? nullptr : std::get_if<double>(&found->second);
      if (number == nullptr) refuse("{} has no value before a run; pick rows by their keys", name);
      known[name] = Interval::around(*number, 0);
    }
    return formula.over(known).value_or(Interval{}).value != 0;
  }

 private:
  [[nodiscard]] std::string with_choices_decided(const Values& values) const {
    static const std::regex comparison(R"(([A-Za-z_.]+) *(==|!=) *['"]?([A-Za-z][\w-]*)['"]?)");
    std::string done;
    std::string rest = text_;
    for (std::smatch match; std::regex_search(rest, match, comparison); rest = match.suffix()) {
      const Parameter* key = find_parameter(system_->parameters, match.str(1));
      done += match.prefix();
      if (key == nullptr || key->kind != Kind::choice)
        done += match.str();
      else
        done += (values.at(key->key) == key->parse(match.str(3))) == (match.str(2) == "==") ? "1" : "0";
    }
    return done + rest;
  }

  const System* system_;
  std::string text_;
  std::map<std::string, DesignFormula> formulas_;
};

class Joiner {
 public:
  Joiner(const Scenario& scenario, const std::vector<Point>& points)
      : scenario_(&scenario), points_(&points), tolerance_(scenario.sweeps_are_rows ? 0 : 1e-5) {}

  [[nodiscard]] std::vector<std::size_t> points_of(const MeasuredRow& row) {
    std::vector<std::size_t> found;
    for (const std::size_t point : candidates_for(row))
      if (std::ranges::all_of(row.keys, [&](const auto& entry) { return has(point, entry.first, entry.second); }))
        found.push_back(point);
    return found;
  }

  const Values& in_force(std::size_t point) {
    const auto [entry, is_new] = in_force_.try_emplace(point);
    if (is_new) entry->second = values_in_force(*scenario_, (*points_)[point]);
    return entry->second;
  }

 private:
  /// Those that agree with the row on its last key, if that is a number and they have a value for it.
  std::vector<std::size_t> candidates_for(const MeasuredRow& row) {
    const double* last = row.keys.empty() ? nullptr : std::get_if<double>(&row.keys.back().second);
    const auto [index, is_new] = indexes_.try_emplace(last == nullptr ? "" : row.keys.back().first);
    for (std::size_t point = 0; is_new && point < points_->size(); ++point) {
      const double* own = last == nullptr ? nullptr : std::get_if<double>(&(*points_)[point].values.at(index->first));
      index->second.emplace(own == nullptr ? infinity : *own, point);
    }
    std::vector<std::size_t> found;
    for (const double value : last == nullptr ? std::vector{infinity} : std::vector{*last, infinity})
      for (auto near = index->second.lower_bound(value * (1 - tolerance_));
           near != index->second.end() && near->first <= value * (1 + tolerance_); ++near)
        found.push_back(near->second);
    return found;
  }

  bool has(std::size_t point, const std::string& key, const Value& wanted) {
    if (key == case_key) return (*points_)[point].coordinates.front() == wanted;
    const Value& given = (*points_)[point].values.at(key);
    if (given == wanted) return true;
    const double* own = std::get_if<double>(given == Value{} ? &in_force(point).at(key) : &given);
    const double* number = std::get_if<double>(&wanted);
    return own != nullptr && number != nullptr && std::abs(*own - *number) <= tolerance_ * *number;
  }

  const Scenario* scenario_;
  const std::vector<Point>* points_;
  Ratio tolerance_;  ///< Swept values may have been typed with fewer digits.
  std::map<std::string, std::multimap<double, std::size_t>> indexes_;  ///< By key.
  std::map<std::size_t, Values> in_force_;
};

std::string in_words(const MeasuredRow& row, const System& system) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : row.keys)
    parts.push_back(
        fmt::format("{} = {}", key, format_value(value, key == case_key ? Unit::none : system.parameter(key).unit)));
  return fmt::format("{}, with {}", row.place, listed(parts, "and"));
}

}  // namespace

Values values_in_force(const Scenario& scenario, const Point& point) {
  const System& system = *scenario.system;
  Values values = point.values;
  if (!system.derived_values || scenario.edits_links()) return values;
  const auto fabric = scenario.fabric(point.values, nullptr);
  for (const auto& [key, value] : system.derived_values(point.values, *fabric))
    if (values[key] == Value{}) values[key] = value;
  if (system.exact_metrics)
    for (const auto& [metric, value] : system.exact_metrics(point.values, *fabric)) values[metric] = value;
  return values;
}

std::string join_measurements(const Scenario& scenario, const std::vector<Point>& points, Results& results) {
  Joiner joiner(scenario, points);
  std::optional<Condition> used;
  if (scenario.calibrated_on) used.emplace(format_exact(scenario.calibrated_on->value), *scenario.system);
  std::vector<const MeasuredRow*> left_out;
  for (const MeasuredRow& row : scenario.measured.rows) {
    const std::vector<std::size_t> own = joiner.points_of(row);
    if (own.empty()) left_out.push_back(&row);
    for (const std::size_t point : own) {
      const bool is_calibrated =
          used && read_at(scenario.calibrated_on->place, [&] { return used->is_met_by(joiner.in_force(point)); });
      for (Measured measured : row.values) {
        if (results.metric(measured.metric) == nullptr)
          refuse("{}: this scenario's workload gives no {}", row.place, measured.metric);
        measured.is_calibrated = is_calibrated;
        results.points[point].measured.push_back(std::move(measured));
      }
    }
  }
  if (left_out.empty()) return "";
  return fmt::format("{} of the {} measured rows join no point. The first is at {}", left_out.size(),
                     scenario.measured.rows.size(), in_words(*left_out.front(), *scenario.system));
}

}  // namespace weft
