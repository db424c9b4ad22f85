#include "report/gnuplot/gnuplot_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/fitted_axis.hpp"

namespace weft {
namespace {

std::string terminal(const std::string& name, int width, std::size_t height) {
  return fmt::format(R"(reset
set encoding utf8
# Run as `gnuplot -e "ext='pdf'" {0}.gp` for PDF, and likewise for PNG.
if (!exists('ext')) ext = 'svg'
if (ext eq 'svg') set terminal svg size {1},{2} dynamic noenhanced font 'Helvetica,14' background '#ffffff'
if (ext eq 'pdf') set terminal pdfcairo size {3}in,{4}in noenhanced font 'Helvetica,14' fontscale 0.45 linewidth 0.7 pointscale 0.6
if (ext eq 'png') set terminal pngcairo size {5},{6} noenhanced font 'Helvetica,14' fontscale 2.2 linewidth 3 pointscale 3
set output '{0}.'.ext
ampersand = ext eq 'svg' ? '&#x26;' : '&'
greater = ext eq 'svg' ? '&#x3e;' : '>'
)",
                     name, width, height, width / 120.0, static_cast<double>(height) / 120, 3 * width, 3 * height);
}

}  // namespace

PlotSize size_of(const Plot& plot) { return plot.is_one_column ? PlotSize{408, 280, 46} : PlotSize{720, 400, 84}; }

// In single quotes gnuplot expands nothing, backticks included.
// A quote is joined on by its code: gnuplot misreads some runs of doubled ones, and its search for @ macros takes any
// quote for the end of the text.
// In SVG it writes `>`, and the `&` of `&#x`, as they are. So the script's preamble has a spelling of each by format.
std::string gnuplot_string(std::string_view text) {
  const std::string quoted = replaced(one_line(text), "'", R"('."\047".')");
  return "'" + replaced(replaced(quoted, "&#x", "'.ampersand.'#x"), "]]>", "]]'.greater.'") + "'";
}

std::string preamble(const Plot& plot, std::size_t height, double free_lines) {
  const PlotSize size = size_of(plot);
  std::vector<std::string> title;
  for (const std::string& part : {plot.title, plot.note.empty() ? "" : "(" + plot.note + ")"})
    for (const std::string& line : wrapped(part, size.letters_per_line)) title.push_back(gnuplot_string(line));
  const double lines = static_cast<double>(title.size()) + free_lines;
  std::string text = terminal(plot.name, size.width, height + static_cast<std::size_t>(lines * line_height));
  // gnuplot joins strings with a dot, and takes "\n" as a new line.
  if (!title.empty()) text += fmt::format("set title {} offset 0,{:g}\n", fmt::join(title, ".\"\\n\"."), free_lines);
  if (title.empty() && free_lines > 0) text += fmt::format("set tmargin {:g}\n", 1 + free_lines);
  return text;
}

}  // namespace weft
