#include "study/measured/measurements.hpp"

#include <cmath>

#include "core/text.hpp"
#include "study/measured/benchmark_log.hpp"
#include "study/measured/measured_table.hpp"
#include "study/scenario/values.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_measured_file = 200'000'000;

LogContext context_of(const Scenario& scenario) {
  const Values given = values_of(scenario.parameters);
  const auto number = [&](const char* key) {
    const auto found = given.find(key);
    const double* value = found == given.end() ? nullptr : std::get_if<double>(&found->second);
    return value == nullptr ? std::nullopt : std::optional(*value);
  };
  LogContext context{number("collective.ranks"), {}};
  if (!context.ranks && number("servers")) context.ranks = *number("servers") * number("server.gpus").value_or(1);
  const Parameter& kind = scenario.system->parameter("collective.kind");
  context.kind = format_exact(given.contains(kind.key) ? given.at(kind.key) : kind.default_value());
  return context;
}

void read_measured_file(const Path& file, Scenario& scenario) {
  check_size(file, largest_measured_file);
  LineReader lines(file);
  for (std::string_view line; lines.next(line);) {
    const bool is_nccl = is_from_nccl_tests(untagged(line));
    if (!is_nccl && !is_from_osu(untagged(line))) continue;
    if (find_parameter(scenario.system->parameters, "collective.kind") == nullptr)
      refuse("{}: is a log of collectives, which needs `system: network`", file.string());
    return (is_nccl ? read_nccl_tests : read_osu)(file, context_of(scenario), scenario.measured);
  }
  read_measured_table(file, *scenario.system, scenario.measured);
}

void check_row(const MeasuredRow& row, const Scenario& scenario) {
  for (const auto& [key, value] : row.keys) {
    const std::string text = format_exact(value);
    if (key == case_key && std::ranges::count(scenario.cases, text, &Case::name) == 0 && !scenario.has_pinned_case)
      refuse("{}: the scenario has no case {}", row.place, excerpt(text));
    if (key != case_key && value != Value{})
      read_at(row.place + ": " + key, [&, &name = key] { return scenario.system->parameter(name).parse(text); });
  }
}

void take_implied(Scenario& scenario, const std::string& place) {
  Values implied = scenario.measured.implied;
  const std::vector<MeasuredRow>& rows = scenario.measured.rows;
  for (const auto& entry : rows.front().keys) {
    const auto has_it = [&](const MeasuredRow& row) { return std::ranges::count(row.keys, entry) > 0; };
    if (entry.first != case_key && std::holds_alternative<std::string>(entry.second) &&
        std::ranges::all_of(rows, has_it))
      implied.insert(entry);
  }
  for (const auto& [key, value] : implied)
    if (!scenario.gives(key)) scenario.parameters[key] = {value, place};
}

/// Null unless the command line sets the key.
const Value* pinned_value(const Scenario& scenario, const std::string& key) {
  const auto given = scenario.parameters.find(key);
  return given != scenario.parameters.end() && given->second.place == command_line_place ? &given->second.value
                                                                                         : nullptr;
}

/// A key that the command line sets picks the rows that have its value.
bool is_picked(const MeasuredRow& row, const Scenario& scenario) {
  const auto fits = [&](const auto& entry) {
    const Value* pinned = pinned_value(scenario, entry.first);
    return pinned == nullptr || *pinned == entry.second;
  };
  return std::ranges::all_of(row.keys, fits) && std::ranges::all_of(scenario.measured.implied, [&](const auto& entry) {
           return entry.first != "server.gpus" || fits(entry);
         });
}

/// For a prediction of what no row has: the keys that still take the measured values.
void keep_free_axes(Scenario& scenario, std::vector<std::string>& keys) {
  std::erase_if(keys, [&](const std::string& key) { return pinned_value(scenario, key) != nullptr; });
  if (pinned_value(scenario, "servers") != nullptr || pinned_value(scenario, "server.gpus") != nullptr)
    std::erase(keys, "collective.ranks");
  const double* ranks = std::get_if<double>(pinned_value(scenario, "collective.ranks"));
  if (ranks == nullptr || std::erase(keys, "servers") == 0) return;
  const auto gpus = scenario.parameters.find("server.gpus");
  const double each = gpus == scenario.parameters.end() ? 1 : std::get<double>(gpus->second.value);
  scenario.parameters["servers"] = {std::ceil(*ranks / each), command_line_place};
}

/// The keys of the rows in their order, with the load last.
std::vector<std::string> axes_of(const std::vector<MeasuredRow>& rows, const std::string& load) {
  std::vector<std::string> keys;
  for (const MeasuredRow& row : rows)
    for (const auto& [key, value] : row.keys)
      if (key != case_key && std::ranges::count(keys, key) == 0) keys.push_back(key);
  std::ranges::stable_partition(keys, [&](const std::string& key) { return key != load; });
  return keys;
}

void sweep_rows(Scenario& scenario, const std::string& place) {
  std::vector<MeasuredRow>& rows = scenario.measured.rows;
  Values usual = values_of(scenario.parameters);
  usual.merge(defaults_of(scenario.system->parameters));
  Values first(rows.front().keys.begin(), rows.front().keys.end());
  first.insert(usual.begin(), usual.end());
  const std::string load = scenario.system->load_among(first).key;
  std::vector<std::string> keys = axes_of(rows, load);
  const auto is_wanted = [&](const MeasuredRow& row) { return is_picked(row, scenario); };
  const bool has_wanted = std::ranges::any_of(rows, is_wanted);
  if (has_wanted)
    std::erase_if(rows, std::not_fn(is_wanted));
  else
    keep_free_axes(scenario, keys);
  std::set<std::vector<Value>> points;
  for (MeasuredRow& row : rows) {
    std::vector<Value> point;
    for (const std::string& key : keys) {
      const auto own = std::ranges::find(row.keys, key, &std::pair<std::string, Value>::first);
      // A row of another file may lack the key, and then has the scenario's value.
      point.push_back(own != row.keys.end() ? own->second
                                            : row.keys.emplace(row.keys.begin(), key, usual.at(key))->second);
    }
    points.insert(std::move(point));
  }
  if (points.size() * std::max<std::size_t>(1, scenario.cases.size()) > most_points)
    refuse("{}: measured: gives {} points, and the limit is {}", place, points.size(), most_points);
  for (std::size_t axis = 0; axis < keys.size(); ++axis) {
    Sweep& sweep = scenario.sweeps.emplace_back(Sweep{keys[axis], rows.front().place});
    for (const std::vector<Value>& point : points) sweep.values.push_back(point[axis]);
    sweep.logarithmic = spans_widely(sweep.values);
  }
  scenario.sweeps_are_rows = true;
  if (!has_wanted) rows.clear();
}

}  // namespace

void take_measurements(Scenario& scenario) {
  if (scenario.measured_files.empty()) return;
  const std::string place = scenario.measured_files.front().place;
  std::set<Path> read;
  for (const Setting& pattern : scenario.measured_files) {
    const auto files =
        read_at(pattern.place + ": measured", [&] { return files_matching(format_exact(pattern.value)); });
    for (const Path& file : files)
      if (read.insert(weakly_canonical(file)).second) read_measured_file(file, scenario);
  }
  if (scenario.measured.rows.empty()) refuse("{}: measured: no row has a value for a metric", place);
  for (const MeasuredRow& row : scenario.measured.rows) check_row(row, scenario);
  take_implied(scenario, place);
  if (scenario.sweeps.empty()) sweep_rows(scenario, place);
}

}  // namespace weft
