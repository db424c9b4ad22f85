#include "report/plot.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace weft {

std::string Trace::name() const { return entries.empty() ? label : fmt::format("{}", fmt::join(entries, ", ")); }

bool Trace::has_band() const {
  return style == Style::line &&
         std::ranges::any_of(points, [](const Point& point) { return point.y.low < point.y.high; });
}

bool Trace::has_data() const {
  return std::ranges::any_of(points, [](const Point& point) { return std::isfinite(point.y.value); });
}

bool Plot::empty() const {
  return cells.empty() && picture.arrows.empty() && std::ranges::none_of(traces, &Trace::has_data);
}

std::size_t Plot::rows_at_top() const {
  std::size_t rows = 0;
  for (const Trace& trace : traces)
    if (trace.is_at_top() && trace.has_data()) rows = std::max(rows, trace.pattern + 1);
  return rows;
}

}  // namespace weft
