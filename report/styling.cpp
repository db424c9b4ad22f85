#include "report/styling.hpp"

#include "core/text.hpp"

namespace weft {
namespace {

/// A curve's label is a list such as "slow links, message_flits = 32", of cases and of keys with values.
std::string relabelled(const PlotSettings& settings, const std::string& label) {
  if (const auto whole = settings.text("labels." + label)) return *whole;
  for (std::size_t comma = label.find(", "); comma != std::string::npos; comma = label.find(", ", comma + 1))
    if (const auto first = settings.text("labels." + label.substr(0, comma)))
      return *first + ", " + relabelled(settings, label.substr(comma + 2));
  const std::size_t comma = label.find(", ");
  const std::string part = label.substr(0, comma);
  const std::size_t equals = std::min(part.size(), part.find(" = "));
  return settings.label_of(part.substr(0, equals)) + part.substr(equals) +
         (comma == std::string::npos ? "" : ", " + relabelled(settings, label.substr(comma + 2)));
}

void apply(const PlotSettings& settings, PlotAxis& axis) {
  constexpr std::string_view error_of = "error of ";
  const bool is_error = axis.label.starts_with(error_of);
  const std::string name = is_error ? "error" : axis.label;
  if (axis.categories.empty()) axis.range = settings.range_of(name);
  axis.logarithmic = axis.logarithmic || settings.lists("log", name);
  axis.stays_linear = settings.lists("linear", name) || (axis.range && !axis.logarithmic);
  std::string usual = name == share_of_saturation ? "load, as a share of saturation" : name;
  if (is_error) usual = std::string(error_of) + settings.label_of(axis.label.substr(error_of.size()));
  axis.label = settings.text("labels." + name).value_or(usual);
  for (std::string& category : axis.categories) category = relabelled(settings, category);
}

}  // namespace

void apply(const PlotSettings& settings, Plot& plot) {
  if (const auto title = settings.text("title")) plot.title = same_name(*title, "none") ? "" : *title;
  plot.is_one_column = settings.text("width") == "column";
  apply(settings, plot.x);
  apply(settings, plot.y);
  for (Trace& trace : plot.traces) {
    trace.label = relabelled(settings, trace.label);
    trace.series = relabelled(settings, trace.series);
  }
}

}  // namespace weft
