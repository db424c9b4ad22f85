#include "report/styling.hpp"

#include "core/text.hpp"

namespace weft {
namespace {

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
  for (std::string& category : axis.categories) category = settings.label_of(category);
}

}  // namespace

void apply(const PlotSettings& settings, Plot& plot) {
  if (const auto title = settings.text("title")) plot.title = same_name(*title, "none") ? "" : *title;
  plot.is_one_column = settings.text("width") == "column";
  apply(settings, plot.x);
  apply(settings, plot.y);
  for (Trace& trace : plot.traces) {
    trace.label = settings.label_of(trace.label);
    for (std::string& entry : trace.entries) entry = settings.label_of(entry);
  }
}

}  // namespace weft
