#include "study/scenario/values.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr int sweep_digits = 12;

enum class Spacing { linear, log };

struct SweepRange {
  std::optional<double> from;
  std::optional<double> to;
  std::optional<std::size_t> points;
  std::optional<double> step;
  Spacing scale;

  static SweepRange declare(ParameterReader& read, const Parameter& swept) {
    return {.from = read.optional_quantity({.key = "from", .unit = swept.unit, .range = swept.range}),
            .to = read.optional_quantity({.key = "to", .unit = swept.unit, .range = swept.range}),
            .points = read.optional_integer({.key = "points", .range = {1, most_points}}),
            .step = read.optional_quantity({.key = "step", .unit = swept.unit, .range = positive}),
            .scale = read.choice<Spacing>({.key = "scale", .preset = "linear", .choices = {"linear", "log"}})};
  }
};

SweepRange range_from(const Node& node, const Parameter& swept) {
  Values given;
  ParameterReader blank(given);
  SweepRange::declare(blank, swept);
  std::vector<std::string> errors;
  for (const Node& entry : node.children) {
    try {
      const Parameter* part = find_parameter(blank.declarations(), entry.key);
      if (part == nullptr) refuse("unknown key; {}", suggestion(entry.key, keys_of(blank.declarations())));
      if (!given.emplace(part->key, value_from(entry, *part, {})).second) refuse("is given twice");
    } catch (const InputError& error) {
      errors.push_back(fmt::format("{}: {}", one_line(entry.key), error.what()));
    }
  }
  if (!errors.empty()) refuse("{}", fmt::join(errors, "; "));
  ParameterReader reader(given);
  return SweepRange::declare(reader, swept);
}

std::vector<Value> values_in(SweepRange range, const Parameter& parameter) {
  if (!range.points && !range.step && parameter.kind == Kind::integer) range.step = 1;
  if (!range.from || !range.to || range.points.has_value() == range.step.has_value())
    refuse("a range needs `from`, `to`, and either `points` or `step`");
  const bool logarithmic = range.scale == Spacing::log;
  if (logarithmic && (range.step || *range.from <= 0 || *range.to <= 0))
    refuse("`scale: log` needs `points`, and both ends above 0");
  const double span = *range.to - *range.from;
  const double steps = range.step ? std::abs(span) / *range.step : static_cast<double>(*range.points - 1);
  if (steps >= most_points) refuse("the range passes the limit of {} points", most_points);
  std::vector<Value> values;
  for (int i = 0; i <= steps + 1e-9; ++i) {
    const double share = steps > 0 ? std::min(1.0, i / steps) : 0;
    const double exact =
        logarithmic ? *range.from * std::pow(*range.to / *range.from, share) : *range.from + share * span;
    const Value value = parameter.kind == Kind::integer ? std::round(exact) : round_to_digits(exact, sweep_digits);
    if (values.empty() || values.back() != value) values.push_back(value);
  }
  return values;
}

}  // namespace

Value value_from(const Node& node, const Parameter& parameter, const Path& folder) {
  if (parameter.kind == Kind::list) {
    if (node.type != Node::Type::list || node.children.empty())
      refuse("expected {}, in square brackets", parameter.expected());
    std::vector<double> items;
    for (const Node& item : node.children) items.push_back(std::get<double>(parameter.parse(item.text)));
    return items;
  }
  if (parameter.lists_names && node.type == Node::Type::list) {
    std::vector<std::string> names;
    for (const Node& item : node.children) names.push_back(item.text);
    return parameter.parse(fmt::format("{}", fmt::join(names, ",")));
  }
  if (node.type != Node::Type::scalar)
    refuse("expected {}, got several values; those go under `sweep`", parameter.expected());
  Value value = parameter.parse(node.text);
  const auto* path = parameter.names_file(value) ? std::get_if<std::string>(&value) : nullptr;
  if (path == nullptr || (parameter.key == platform_key && path->starts_with(shipped_prefix))) return value;
  std::string typed = (folder / *path).string();
  for (const std::string& ending : parameter.endings)
    if (const Path pattern = Path(typed + ending).lexically_normal();
        !is_regular_file(Path(typed)) && !matches_of(pattern).empty())
      return pattern.string();
  return typed;
}

bool spans_widely(const std::vector<Value>& values) {
  std::vector<double> numbers;
  for (const Value& value : values)
    if (const auto* number = std::get_if<double>(&value)) numbers.push_back(*number);
  if (numbers.size() < 3) return false;
  std::ranges::sort(numbers);
  return numbers.front() > 0 && numbers.back() >= 100 * numbers.front() &&
         numbers.back() >= 8 * numbers[(numbers.size() - 1) / 2];
}

Sweep automatic_sweep(const Node& node, const Parameter& load, Limit::Kind limit) {
  std::vector<Value> shares{0.05, 0.2, 0.35, 0.5, 0.61, 0.7, 0.77, 0.83, 0.88, 0.92, 0.95};
  if (limit == Limit::Kind::halving) shares = {0.001, 0.005, 0.02, 0.06, 0.12, 0.2, 0.32, 0.46, 0.62, 0.8, 1.0};
  if (limit == Limit::Kind::peak) shares = {0.6, 0.7, 0.78, 0.85, 0.9, 0.94, 0.97, 0.99, 1.0, 1.02, 1.05};
  return {load.key, node.place, shares, limit == Limit::Kind::halving, true};
}

Sweep sweep_from(const Node& node, const Parameter& parameter, const Path& folder) {
  const std::string& first =
      node.type == Node::Type::list && !node.children.empty() ? node.children[0].text : node.text;
  if (parameter.kind != Kind::file && !parameter.lists_names &&
      (first.find(", ") != std::string::npos || first.find(';') != std::string::npos))
    refuse("several values go in brackets, with commas between them: [1, 2]");
  Sweep sweep{parameter.key, node.place};
  if (node.type == Node::Type::map) {
    if (!parameter.is_numeric()) refuse("expected a list, as a range needs a number");
    const SweepRange range = range_from(node, parameter);
    sweep.values = values_in(range, parameter);
    sweep.logarithmic = range.scale == Spacing::log;
  } else if (node.type == Node::Type::list) {
    if (node.children.empty()) refuse("the list is empty");
    for (const Node& item : node.children) sweep.values.push_back(value_from(item, parameter, folder));
    sweep.logarithmic = spans_widely(sweep.values);
  } else {
    sweep.values = {value_from(node, parameter, folder)};
  }
  return sweep;
}

}  // namespace weft
