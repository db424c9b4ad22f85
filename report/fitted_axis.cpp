#include "report/fitted_axis.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

/// Values that span more than this factor get a logarithmic axis.
constexpr double widest_linear_span = 30;

}  // namespace

std::string shortened(const std::string& label) {
  return display_width(label) <= 50 ? label : std::string(trimmed(replaced(excerpt(label), "'", "")));
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (text.size() > width) {
    std::size_t space = text.rfind(' ', width);
    if (space == std::string_view::npos) space = text.find(' ');
    if (space == std::string_view::npos) break;
    lines.emplace_back(text.substr(0, space));
    text.remove_prefix(space + 1);
  }
  if (!text.empty()) lines.emplace_back(text);
  return lines;
}

FittedAxis::FittedAxis(PlotAxis axis) : axis_(std::move(axis)) {
  if (axis_.range) std::tie(low_, high_) = *axis_.range;
}

void FittedAxis::include(double value) {
  if (!std::isfinite(value) || axis_.range) return;
  low_ = std::min(low_, value);
  high_ = std::max(high_, value);
}

void FittedAxis::go_logarithmic_if_wide() {
  axis_.logarithmic = axis_.logarithmic || high_ > widest_linear_span * low_;
}

void FittedAxis::start_at_zero() {
  if (!logarithmic()) include(0);
}

bool FittedAxis::logarithmic() const {
  return axis_.logarithmic && !axis_.stays_linear && low_ > 0 && axis_.categories.empty();
}

std::string FittedAxis::label() const {
  const std::string_view unit = scale().symbol;
  return unit.empty() ? axis_.label : fmt::format("{} ({})", axis_.label, unit);
}

std::string FittedAxis::in_words(double value) const {
  if (!axis_.categories.empty()) return axis_.categories.at(static_cast<std::size_t>(std::lround(value)));
  return axis_.unit == Unit::ratio ? format_number(100 * value) + '%' : format_quantity(value, axis_.unit);
}

Ratio FittedAxis::place_of(double value) const {
  const auto [low, high] = range();
  return logarithmic() ? std::log(scaled(value) / low) / std::log(high / low) : (scaled(value) - low) / (high - low);
}

double FittedAxis::scaled_at(Ratio place) const {
  const auto [low, high] = range();
  return logarithmic() ? low * std::pow(high / low, place) : std::lerp(low, high, place);
}

Scale FittedAxis::scale() const {
  if (!axis_.categories.empty()) return {};
  if (axis_.unit == Unit::ratio) return logarithmic() ? Scale{} : Scale{"%", 0.01};
  if (axis_.unit == Unit::seconds && high_ > 36'000) return {"h", 3600};
  return scale_for(logarithmic() ? std::sqrt(low_ * high_) : std::max(-low_, high_) / 3, axis_.unit);
}

std::pair<double, double> FittedAxis::range() const {
  if (!axis_.categories.empty()) return {-0.6, static_cast<double>(axis_.categories.size()) - 0.4};
  if (low_ > high_) return {0, 1};
  const double low = scaled(low_);
  const double high = scaled(high_);
  if (axis_.range) return {low, high};
  if (logarithmic()) {
    const double margin = std::max(1.1, std::pow(high / low, 0.06));
    return {low / margin, high * margin};
  }
  const double margin = high > low ? 0.06 * (high - low) : std::max(0.1 * std::abs(high), high == 0 ? 1.0 : 0.0);
  return {low >= 0 ? std::max(0.0, low - margin) : low - margin, high + margin};
}

std::pair<FittedAxis, FittedAxis> fitted_axes(const Plot& plot) {
  FittedAxis x(plot.x);
  FittedAxis y(plot.y);
  for (const Trace& trace : plot.traces) {
    for (const Trace::Point& point : trace.points) {
      x.include(trace.style == Trace::Style::bars ? point.y.high : point.x);
      if (trace.style == Trace::Style::bars) x.include(point.y.low);
      if (trace.has_y()) y.include(point.y.value);
    }
  }
  if (plot.band) {
    y.include(1.5 * *plot.band);
    y.include(-1.5 * *plot.band);
  } else if (plot.y.unit != Unit::ratio && !plot.from_zero) {
    y.go_logarithmic_if_wide();
  }
  if (plot.from_zero) y.start_at_zero();
  return {x, y};
}

}  // namespace weft
