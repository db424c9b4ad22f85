#include "core/parameter.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

template <class FormatNumber>
std::string format_with(const Value& value, FormatNumber format) {
  if (const auto* number = std::get_if<double>(&value)) return format(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (std::holds_alternative<std::monostate>(value)) return "";
  std::vector<std::string> items;
  for (const double item : std::get<std::vector<double>>(value)) items.push_back(format(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string in_words(const Range& range, Unit unit) {
  const std::string low = format_quantity(range.low, unit, 15);
  const std::string high = format_quantity(range.high, unit, 15);
  std::string from = (range.excludes_low ? "above " : "at least ") + low;
  if (range.high == infinity) return from;
  if (!range.excludes_low && !range.excludes_high) return fmt::format("from {} to {}", low, high);
  return fmt::format("{} and {} {}", from, range.excludes_high ? "below" : "at most", high);
}

}  // namespace

std::string format_exact(const Value& value) {
  return format_with(value, [](double number) { return format_exact(number); });
}

std::string format_value(const Value& value, Unit unit) {
  return format_with(value, [unit](double number) { return format_quantity(number, unit, 5); });
}

bool Parameter::names_file(const Value& value) const {
  const auto* text = std::get_if<std::string>(&value);
  return kind == Kind::file && text != nullptr && std::ranges::find(choices, *text) == choices.end();
}

Value Parameter::parse(std::string_view text) const {
  text = trimmed(text);
  if (!absent.empty() && same_name(text, absent)) return {};
  for (const std::string& choice : choices)
    if (same_name(choice, text)) return choice;
  if ((kind == Kind::file || kind == Kind::text) && !text.empty()) return std::string(text);
  if (is_flag() && is_one_of(text, {"yes", "on", "1"})) return "true";
  if (is_flag() && is_one_of(text, {"no", "off", "0"})) return "false";
  if (text.empty()) refuse("has no value; expected {}", expected());
  if (kind == Kind::choice) refuse("{}", not_one_of(text, choices));
  const double value = parse_quantity(text, unit);
  if (is_share_or_count && value >= 1 && (text.ends_with('%') || value != std::floor(value)))
    refuse("expected a share below 100%, or a whole number, got {}", excerpt(text));
  if (!range.contains(value) || (kind == Kind::integer && value != std::floor(value)))
    refuse("expected {}, got {}", expected(), excerpt(text));
  return value;
}

Value Parameter::default_value() const { return preset.empty() ? Value{} : parse(preset); }

Value Parameter::default_among(const Values& others) const {
  if (!preset_under) return default_value();
  const auto choice = others.find(preset_under->choice);
  const bool holds =
      choice != others.end() && std::ranges::count(preset_under->values, format_exact(choice->second)) > 0;
  return holds ? parse(preset_under->preset) : default_value();
}

bool Parameter::applies_among(const Values& others) const {
  return only_under.empty() ||
         std::count(only_under.begin() + 1, only_under.end(), format_exact(others.at(only_under.front()))) > 0;
}

std::vector<std::string> Parameter::words() const {
  std::vector<std::string> all = choices;
  if (!absent.empty()) all.push_back(absent);
  return all;
}

std::string Parameter::expected() const {
  const std::string otherwise = words().empty() ? "" : ", or " + listed(words());
  const std::string_view noun = expectation(unit).substr(0, expectation(unit).find(','));
  switch (kind) {
    case Kind::quantity: return fmt::format("{} {}{}", noun, in_words(range, unit), otherwise);
    case Kind::integer: return fmt::format("a whole number {}{}", in_words(range, unit), otherwise);
    case Kind::list: return fmt::format("a list of numbers {}", in_words(range, unit));
    case Kind::choice: return listed(choices);
    case Kind::file:
      return choices.empty() ? "a file's path" : fmt::format("{}, or a file's path", fmt::join(choices, ", "));
    case Kind::text: break;
  }
  return "a text";
}

const Parameter* find_parameter(const Declarations& parameters, std::string_view key) {
  const auto found = std::ranges::find_if(parameters, [&](const Parameter& p) { return same_name(p.key, key); });
  return found == parameters.end() ? nullptr : &*found;
}

std::string rival_of(const Declarations& parameters, std::string_view key) {
  for (const Parameter& parameter : parameters) {
    if (parameter.in_place_of == key) return parameter.key;
    if (parameter.key == key && !parameter.in_place_of.empty()) return parameter.in_place_of;
  }
  return "";
}

std::vector<std::string> keys_of(const Declarations& parameters) {
  std::vector<std::string> keys(parameters.size());
  std::ranges::transform(parameters, keys.begin(), &Parameter::key);
  return keys;
}

Values defaults_of(const Declarations& parameters) {
  Values values;
  for (const Parameter& parameter : parameters) values[parameter.key] = parameter.default_value();
  return values;
}

Declarations in_group(const std::string& prefix, Declarations parameters) {
  for (Parameter& each : parameters)
    if (each.preset_under && find_parameter(parameters, each.preset_under->choice) == nullptr)
      each.preset_under.reset();
  for (Parameter& each : parameters) {
    each.key.insert(0, prefix);
    if (!each.only_under.empty()) each.only_under.front().insert(0, prefix);
    if (each.preset_under) each.preset_under->choice.insert(0, prefix);
    if (!each.in_place_of.empty()) each.in_place_of.insert(0, prefix);
  }
  return parameters;
}

template <class T>
std::optional<T> ParameterReader::take(Parameter parameter, Kind kind) {
  parameter.kind = kind;
  const auto given = given_->find(parameter.key);
  const Value value = given != given_->end() ? given->second : parameter.default_among(*given_);
  declarations_.push_back(std::move(parameter));
  if (const T* held = std::get_if<T>(&value)) return *held;
  return {};
}

std::optional<double> ParameterReader::optional_quantity(Parameter parameter) {
  return take<double>(std::move(parameter), Kind::quantity);
}

std::optional<std::size_t> ParameterReader::optional_integer(Parameter parameter) {
  if (const auto value = take<double>(std::move(parameter), Kind::integer)) return static_cast<std::size_t>(*value);
  return {};
}

std::vector<double> ParameterReader::list(Parameter parameter) {
  return take<std::vector<double>>(std::move(parameter), Kind::list).value_or(std::vector<double>{});
}

std::string ParameterReader::file(Parameter parameter) {
  return take<std::string>(std::move(parameter), Kind::file).value_or("");
}

std::string ParameterReader::text(Parameter parameter) {
  return take<std::string>(std::move(parameter), Kind::text).value_or("");
}

bool ParameterReader::flag(Parameter parameter) {
  parameter.preset = "false";
  parameter.choices = {"false", "true"};
  return choice_index(std::move(parameter)) == 1;
}

bool ParameterReader::has_word(std::string_view key) const {
  const auto given = given_->find(key);
  return given != given_->end() && std::holds_alternative<std::string>(given->second);
}

std::optional<std::size_t> ParameterReader::choice_index(Parameter parameter) {
  const auto chosen = take<std::string>(std::move(parameter), Kind::choice);
  if (!chosen) return {};
  const auto& choices = declarations_.back().choices;
  return static_cast<std::size_t>(std::ranges::find(choices, *chosen) - choices.begin());
}

}  // namespace weft
