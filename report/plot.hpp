#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/outcome.hpp"
#include "report/pictures/picture.hpp"

namespace weft {

struct PlotAxis {
  std::string label{};
  Unit unit = Unit::none;  ///< Ratios are drawn as percentages.
  bool logarithmic = false;
  std::vector<std::string> categories{};  ///< If there are any, the axis is their numbers from 0.
  bool stays_linear = false;              ///< However wide its span.
  std::optional<std::pair<double, double>> range{};
};

struct Trace {
  enum class Style {
    markers,         ///< With intervals.
    line,            ///< Broken where a value is not finite.
    joined_markers,  ///< Both.
    steps,
    saturated,   ///< Marks at the top of the plot; only x counts.
    deadlocked,  ///< The same with another mark.
    highlight,   ///< A ring around each point.
    bound,       ///< An upright line; only x counts.
    bars,        ///< From `low` to `high` of each point, lying on their side, with x as the category.
  };
  struct Point {
    double x;
    Interval y;
    std::string note{};  ///< For its tooltip and its row of data.
  };

  Style style = Style::line;
  std::optional<std::size_t> colour{};  ///< Grey if there is none.
  std::size_t pattern = 0;              ///< Picks the dashes and the marker, or the row of marks at the top.
  std::string label{};                  ///< For the legend. A trace may have a label and no points, or the reverse.
  std::vector<Point> points{};
  double thickness = 0.8;               ///< Of bars, in categories.
  std::optional<std::size_t> marker{};  ///< In place of that of the pattern.
  std::string series{};  ///< Its curve and source, where the legend has entries for those in place of its own.

  [[nodiscard]] const std::string& name() const { return series.empty() ? label : series; }
  [[nodiscard]] bool has_y() const { return !is_at_top() && style != Style::bound; }
  [[nodiscard]] bool has_intervals() const { return style == Style::markers || style == Style::joined_markers; }
  [[nodiscard]] bool is_at_top() const { return style == Style::saturated || style == Style::deadlocked; }
  void add(double x, double y) { points.push_back({x, {y, y, y}}); }
};

/// One square of a heat map, whose axes are categories.
struct Cell {
  std::size_t column;
  std::size_t row;
  Ratio error;  ///< Infinite if only one side is saturated.
};

/// A figure, in base units. The drawing picks the scales.
struct Plot {
  std::string name{};  ///< Its files are named after it.
  std::string title{};
  PlotAxis x{};
  PlotAxis y{};
  std::optional<Ratio> band{};  ///< Shaded from minus this to plus this.
  bool from_zero = false;       ///< If false, a y axis with a wide span becomes logarithmic.
  std::vector<Trace> traces{};
  std::vector<Cell> cells{};  ///< If there are any, this is a heat map whose colours are full at four times the band.
  Picture picture{};          ///< If it has arrows, it is all that is drawn.
  std::string note{};         ///< A line under the title.
  std::string caption{};      ///< For the report.
  bool is_one_column = false;

  [[nodiscard]] bool empty() const;
};

[[nodiscard]] inline std::vector<Plot> without_empty(std::vector<Plot> plots) {
  std::erase_if(plots, [](const Plot& plot) { return plot.empty(); });
  return plots;
}

}  // namespace weft
