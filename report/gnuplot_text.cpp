#include "report/gnuplot_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace weft {
namespace {

/// Breaks a title at spaces. gnuplot joins strings with a dot, and takes "\n" as a new line.
std::vector<std::string> title_lines(const std::string& title, std::size_t letters_per_line) {
  std::vector<std::string> lines;
  std::string_view rest = title;
  while (rest.size() > letters_per_line) {
    const std::size_t space = rest.rfind(' ', letters_per_line);
    if (space == std::string_view::npos) break;
    lines.push_back(gnuplot_string(rest.substr(0, space)));
    rest.remove_prefix(space + 1);
  }
  if (!rest.empty()) lines.push_back(gnuplot_string(rest));
  return lines;
}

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

std::string preamble(const Plot& plot, std::size_t height) {
  const PlotSize size = size_of(plot);
  auto title = title_lines(plot.title, size.letters_per_line);
  if (!plot.note.empty())
    std::ranges::copy(title_lines("(" + plot.note + ")", size.letters_per_line), std::back_inserter(title));
  return terminal(plot.name, size.width, height + line_height * title.size()) +
         fmt::format("set title {}\n", fmt::join(title, ".\"\\n\"."));
}

}  // namespace weft
