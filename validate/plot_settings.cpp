#include "validate/plot_settings.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

using Names = std::vector<std::string>;

Names names_of(const std::vector<Metric>& quantities) {
  Names names;
  for (const Metric& quantity : quantities) names.push_back(quantity.name);
  return names;
}

std::string one_of(std::string_view typed, const Names& known) {
  auto found = std::ranges::find(known, typed);
  if (found == known.end())
    found = std::ranges::find_if(known, [&](const auto& name) { return same_name(name, typed); });
  if (found == known.end()) refuse("unknown name {}; {}", excerpt(typed), suggestion(typed, known));
  return *found;
}

std::vector<Metric> axes_among(const PlotNames& names) {
  std::vector<Metric> axes = names.metrics;
  axes.insert(axes.end(), names.keys.begin(), names.keys.end());
  axes.insert(axes.end(), {{share_of_saturation, Unit::ratio}, {"error", Unit::ratio}, {"objective"}, {"limit"}});
  return axes;
}

Names range_in_base_units(const Names& items, Unit unit) {
  if (items.size() != 2) refuse("expected the two ends, as in [0, 100 us]");
  const double low = parse_quantity(items[0], unit);
  const double high = parse_quantity(items[1], unit);
  if (low >= high) refuse("the first end must be below the second");
  return {format_exact(low), format_exact(high)};
}

}  // namespace

void PlotSettings::set(std::string_view key, Names items, const PlotNames& names) {
  const std::size_t dot = key.find('.');
  std::string known =
      one_of(key.substr(0, dot), {"metrics", "models", "title", "width", "load", "log", "linear", "labels", "ranges"});
  const bool is_by_name = is_one_of(known, {"labels", "ranges"});
  if (is_by_name != (dot != std::string_view::npos))
    refuse("{}", is_by_name ? "expected names with values, as in {rate: ...}" : "has no keys under it");
  if (is_one_of(known, {"title", "width", "load", "labels"}) && items.size() != 1) refuse("expected one value");
  const std::vector<Metric> axes = axes_among(names);
  const auto take_from = [&](const Names& choices) {
    for (std::string& item : items) item = one_of(item, choices);
  };
  if (known == "metrics") take_from(names_of(names.metrics));
  if (known == "models" && items == Names{"none"}) items.clear();
  if (known == "models") take_from(names.models);
  if (known == "width") take_from({"column", "page"});
  if (known == "load") take_from({"absolute", "share"});
  if (known == "log" || known == "linear") take_from(names_of(axes));
  if (known == "labels") {
    Names all = names_of(axes);
    for (const Names& more : {names.models, names.curves, {"simulated", "saturated", "deadlocked"}})
      all.insert(all.end(), more.begin(), more.end());
    known += '.' + one_of(key.substr(dot + 1), all);
  } else if (known == "ranges") {
    const std::string name = one_of(key.substr(dot + 1), names_of(axes));
    items = range_in_base_units(items, std::ranges::find(axes, name, &Metric::name)->unit);
    known += '.' + name;
  }
  given[known] = std::move(items);
}

std::optional<Names> PlotSettings::list(std::string_view key) const {
  const auto found = given.find(key);
  return found == given.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> PlotSettings::text(std::string_view key) const {
  const auto items = list(key);
  return items && !items->empty() ? std::optional(items->front()) : std::nullopt;
}

bool PlotSettings::lists(std::string_view key, std::string_view name) const {
  const auto items = list(key);
  return items && std::ranges::find(*items, name) != items->end();
}

std::optional<std::pair<double, double>> PlotSettings::range_of(const std::string& name) const {
  const auto ends = list("ranges." + name);
  if (!ends) return {};
  return std::pair(parse_quantity(ends->at(0), Unit::none), parse_quantity(ends->at(1), Unit::none));
}

}  // namespace weft
