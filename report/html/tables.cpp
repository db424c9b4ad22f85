#include "report/html/tables.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/html/chart.hpp"

namespace weft {
namespace {

std::string framed_table(std::string_view kind, const std::vector<std::string>& header, const std::string& rows) {
  std::string names;
  for (const std::string& name : header) names += fmt::format("<th>{}</th>", xml_escaped(name));
  return fmt::format("<div class=\"scroll\"><table class=\"{}\">\n<thead><tr>{}</tr></thead>\n{}</table></div>\n", kind,
                     names, rows);
}

std::string error_cell(Ratio error, Ratio full_colour) {
  const char* saturated = error > 0 ? "only the model is saturated" : "only the simulation is saturated or deadlocked";
  const std::string number =
      std::abs(error) < 5e-4 ? "0.0" : fmt::format("{:+.{}f}", 100 * error, std::abs(error) < 0.0995 ? 1 : 0);
  return fmt::format(R"html(<td style="background: rgb({} / {:.2f})"{}>{}</td>)html",
                     error > 0 ? "230 159 0" : "86 180 233", 0.6 * std::min(1.0, std::abs(error) / full_colour),
                     std::isinf(error) ? fmt::format(R"( title="{}")", saturated) : "",
                     std::isinf(error) ? "sat" : number);
}

}  // namespace

std::string table_html(const Table& table) {
  // On a phone, each row of many columns of words becomes a list.
  const bool stacks = !table.numeric && table.header.size() > 4 && table.curves.empty();
  std::string rows;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    rows += "<tr>";
    for (std::size_t column = 0; column < table.rows[row].size(); ++column) {
      const std::string& cell = table.rows[row][column];
      rows += "<td";
      if (is_one_of(cell, {"holds", "fails", "unclear", "untestable"}))
        rows += fmt::format(R"( class="{}")", trimmed(cell));
      if (stacks) rows += fmt::format(R"( data-column="{}")", xml_escaped(table.header.at(column)));
      rows += '>';
      if (column == 0 && row < table.curves.size())
        rows += swatch_html({.style = Trace::Style::bars, .colour = table.curves[row]});
      rows += xml_escaped(cell) + "</td>";
    }
    rows += "</tr>\n";
  }
  const char* words = stacks ? "stacks" : "words";
  return framed_table(table.numeric ? "numeric" : words, table.header, rows);
}

std::string map_html(const Plot& plot) {
  // A long sweep reads better downwards.
  const bool is_turned = plot.x.categories.size() > std::max<std::size_t>(14, plot.y.categories.size());
  const std::vector<std::string>& names = is_turned ? plot.x.categories : plot.y.categories;
  std::vector<std::string> header = is_turned ? plot.y.categories : plot.x.categories;
  std::vector cells(names.size(), std::vector<std::string>(header.size(), "<td></td>"));
  for (const auto& [column, row, error] : plot.cells)
    (is_turned ? cells[column][row] : cells[row][column]) = error_cell(error, 4 * plot.band.value());
  std::string rows;
  for (std::size_t row = 0; row < names.size(); ++row)
    rows += fmt::format("<tr><th>{}</th>{}</tr>\n", xml_escaped(names[row]), fmt::join(cells[row], ""));
  header.insert(header.begin(), plot.x.label);
  return framed_table("numeric map", header, rows);
}

}  // namespace weft
