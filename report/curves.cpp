#include "report/curves.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t curves_per_panel = 6;

/// A key without a group that goes without saying, unless another swept key would then have the same words.
std::string key_in_words(const Results& results, const std::string& key) {
  const auto without_group = [](const std::string& whole) {
    const std::size_t dot = whole.find('.');
    return is_one_of(whole.substr(0, dot), {"topology", "traffic", "collective", "router"}) ? whole.substr(dot + 1)
                                                                                            : whole;
  };
  const auto alike = std::ranges::count_if(
      results.axes, [&](const Axis& axis) { return without_group(axis.key) == without_group(key); });
  return replaced(alike > 1 ? key : without_group(key), "_", " ");
}

bool is_adjective(const std::string& text) {
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0 &&
         text.find_first_of("./") == std::string::npos && !is_one_of(text, {"true", "false", "none"});
}

std::vector<std::size_t> varying_axes(const Results& results,
                                      std::initializer_list<std::optional<std::size_t>> without) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis)
    if (std::ranges::count(without, std::optional(axis)) == 0 && results.varies(axis)) axes.push_back(axis);
  return axes;
}

std::string name_on(const Results& results, const PointResult& point, std::span<const std::size_t> axes) {
  std::vector<std::string> parts;
  for (const std::size_t axis : axes) parts.push_back(short_name(results, axis, point.coordinates[axis]));
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// The curves of a panel have the same values on the first `depth` of the axes.
std::vector<Panel> split_by(const Results& results, const std::vector<PointCurve>& curves,
                            std::span<const std::size_t> axes, std::size_t depth) {
  std::vector<Panel> panels;
  for (std::size_t number = 0; number < curves.size(); ++number) {
    const PointResult& point = *curves[number].points.front();
    const std::string shared = name_on(results, point, axes.first(depth));
    if (panels.empty() || panels.back().shared != shared) panels.push_back({shared, {}});
    panels.back().curves.push_back(
        {number, name_on(results, point, axes), name_on(results, point, axes.subspan(depth)), curves[number].points});
  }
  return panels;
}

}  // namespace

std::string short_name(const Results& results, std::size_t axis, const Value& value) {
  const auto& [key, unit, logarithmic] = results.axes[axis];
  std::string text = format_value(value, unit);
  if (key == "case") return results.plots.label_of(text);
  if (const auto label = results.plots.text("labels." + key)) return fmt::format("{} = {}", *label, text);
  const std::string words = key_in_words(results, key);
  if (is_one_of(words, {"kind", "algorithm", "architecture"})) return text;
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr && is_adjective(text)) return text + ' ' + replaced(words, ".", " ");
  const bool is_count = number != nullptr && unit == Unit::none && is_whole_number(text) && words.ends_with('s') &&
                        words.find('.') == std::string::npos;
  if (is_count) return text + ' ' + words.substr(0, words.size() - (*number == 1 ? 1 : 0));
  return replaced(words, ".", " ") + ' ' + text;
}

std::string short_name(const Results& results, const PointResult& point,
                       std::initializer_list<std::optional<std::size_t>> without) {
  return name_on(results, point, varying_axes(results, without));
}

std::string x_text(const Results& results, const PointResult* point) {
  const auto axis = results.x_axis();
  return point == nullptr || !axis ? "" : format_value(point->coordinates[*axis], results.axes[*axis].unit);
}

std::string place_of(const Results& results, const PointResult* point) {
  const auto axis = results.x_axis();
  return axis ? fmt::format("{} = {}", results.axes[*axis].key, x_text(results, point)) : "this point";
}

bool has_numeric_x(const Results& results) {
  const auto axis = results.x_axis();
  return axis && std::ranges::all_of(results.points, [&](const PointResult& point) {
           return std::holds_alternative<double>(point.coordinates[*axis]);
         });
}

std::vector<Panel> panels_of(const Results& results) {
  const std::vector<PointCurve> curves = curves_of(results);
  const std::vector<std::size_t> axes = varying_axes(results, {results.x_axis()});
  const auto is_crowded = [](const Panel& panel) { return panel.curves.size() > curves_per_panel; };
  std::vector<Panel> split = split_by(results, curves, axes, 0);
  for (std::size_t depth = 1; depth < axes.size() && std::ranges::any_of(split, is_crowded); ++depth)
    split = split_by(results, curves, axes, depth);
  return split;
}

}  // namespace weft
