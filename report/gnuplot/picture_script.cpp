#include "report/gnuplot/picture_script.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/gnuplot/gnuplot_text.hpp"
#include "report/gnuplot/plot_data.hpp"
#include "report/pictures/drawing.hpp"

namespace weft {
namespace {

/// Three blocks: the curves, their heads, and the dots at their ends.
std::string data_of(const Drawing& drawing) {
  constexpr int steps_per_curve = 8;
  std::string curves = block_heading("channels", {"x", "y", "utilisation (%)"});
  std::string heads = block_heading("arrowheads", {"x", "y", "length in x", "length in y", "utilisation (%)"});
  for (const Picture::Arrow& arrow : drawing.arrows) {
    curves += fmt::format("# {}\n", one_line(arrow.name));
    for (int step = 0; step <= steps_per_curve; ++step) {
      const Picture::Position at = along(arrow, static_cast<double>(step) / steps_per_curve);
      curves += fmt::format("{:.1f}\t{:.1f}\t{:.4g}\n", at.x, at.y, 100 * arrow.utilisation);
    }
    curves += '\n';
    const Picture::Position back = along(arrow, 0.6);
    const Picture::Position tip = along(arrow, 0.7);
    heads += fmt::format("{:.1f}\t{:.1f}\t{:.2f}\t{:.2f}\t{:.4g}\n", back.x, back.y, tip.x - back.x, tip.y - back.y,
                         100 * arrow.utilisation);
  }
  std::string dots = block_heading("hosts and switches", {"x", "y", "size of the dot"});
  for (const auto& [at, size] : drawing.dots) dots += data_row({at.x, at.y, size});
  return fmt::format("{}\n{}\n\n{}", curves, heads, dots);
}

std::string annotations(const Drawing& drawing) {
  const Picture::Position busiest = along(drawing.arrows.back(), 0.5);
  std::string text = fmt::format("set label '' at {:.0f},{:.0f} front point pt 6 ps 2.2 lw 2 lc rgb '{}'\n", busiest.x,
                                 busiest.y, palette.front());
  for (const auto& [from, to] : drawing.dotted_lines)
    text += fmt::format("set arrow from {},{} to {},{} nohead dt 3 lc rgb '#1c2430'\n", from.x, from.y, to.x, to.y);
  for (const auto& [words, at, is_on_the_right] : drawing.labels)
    text += fmt::format("set label {} at {:.0f},{:.0f} {} front font ',12'\n", gnuplot_string(words), at.x, at.y,
                        is_on_the_right ? "left offset 1.2,0" : "right offset -1.2,0");
  return text;
}

}  // namespace

PlotScript picture_script(const Plot& plot) {
  const bool is_by_class = plot.picture.is_by_class();
  const Drawing drawing(plot.picture);
  const Ratio shape = drawing.height() / drawing.width();
  PlotScript script{preamble(plot, static_cast<std::size_t>(shape * (size_of(plot).width - 110)) + 2 * line_height),
                    data_of(drawing)};
  const auto [idle, light, busy, full] = utilisation_colours;
  script.commands += fmt::format(
      "unset border\nunset xtics\nunset ytics\nunset key\nset xrange [{:.0f}:{:.0f}]\nset yrange [{:.0f}:{:.0f}]\n"
      "set palette defined (0 '#{:06x}', 1 '#{:06x}', 2 '#{:06x}', 3 '#{:06x}')\nset cbrange [0:{:.3g}]\n"
      "set cblabel {}\n{}",
      drawing.low.x, drawing.high.x, drawing.low.y, drawing.high.y, idle, light, busy, full,
      100 * plot.picture.top_of_scale, gnuplot_string(plot.y.label + " (%)"), annotations(drawing));
  const double width = is_by_class ? 4 : 1.8;
  script.commands +=
      fmt::format("plot '{}.dat' index 0 with lines lw {} lc palette", plot.name, drawing.is_dense() ? 1.1 : width);
  if (!drawing.is_dense())
    script.commands +=
        fmt::format(", '' index 1 with vectors head filled size first {},25 fixed lc palette", is_by_class ? 32 : 12);
  script.commands +=
      fmt::format(", '' index 2 using 1:2:($3*{}) with points pt 7 ps variable lc rgb '#1c2430'\nunset output\n",
                  drawing.is_dense() ? 0.5 : 0.8);
  return script;
}

}  // namespace weft
