#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/outcome.hpp"
#include "report/pictures/picture.hpp"

namespace weft {

/// Okabe and Ito's colours, which colour-blind readers tell apart, and four more. Dashes and markers do that in print.
inline constexpr std::array palette{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
                                    "#000000", "#999933", "#882255", "#332288", "#44AA99", "#8C510A"};
inline constexpr std::size_t marker_shapes = 8;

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
    line,            ///< Broken where a value is not finite. Its points' intervals make a shaded band.
    joined_markers,  ///< Both.
    steps,
    saturated,   ///< Marks above the plot; only x counts.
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
  std::size_t pattern = 0;  ///< Picks the dashes and the marker, a bar's shade, or the row of marks at the top.
  std::string label{};      ///< For the legend. A trace may have a label and no points, or the reverse.
  std::vector<Point> points{};
  double thickness = 0.8;               ///< Of bars, in categories.
  std::optional<std::size_t> marker{};  ///< In place of that of the pattern.
  /// The legend's entries for its curve and its source, which it has in place of one of its own.
  std::vector<std::string> entries{};

  [[nodiscard]] std::string name() const;
  /// Whether it has a point with a value.
  [[nodiscard]] bool has_data() const;
  /// Of a bar.
  [[nodiscard]] Ratio opacity() const { return 0.85 / static_cast<double>(pattern + 1); }
  [[nodiscard]] bool has_y() const { return !is_at_top() && style != Style::bound; }
  [[nodiscard]] bool has_intervals() const { return style == Style::markers || style == Style::joined_markers; }
  [[nodiscard]] bool has_band() const;
  [[nodiscard]] bool is_at_top() const { return style == Style::saturated || style == Style::deadlocked; }
  void add(double x, double y) { points.push_back({x, {y, y, y}}); }
};

/// One square of a heat map, whose axes are categories.
struct Cell {
  std::size_t column;
  std::size_t row;
  Ratio error;  ///< Infinite if only one side is saturated.
};

/// A figure, in base units. gnuplot draws it for papers, and `html/` for the page. The drawing picks the scales.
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
  [[nodiscard]] bool has_bars() const { return !traces.empty() && traces.front().style == Trace::Style::bars; }
  /// The rows of marks above it.
  [[nodiscard]] std::size_t rows_at_top() const;
};

[[nodiscard]] inline std::vector<Plot> without_empty(std::vector<Plot> plots) {
  std::erase_if(plots, [](const Plot& plot) { return plot.empty(); });
  return plots;
}

}  // namespace weft
