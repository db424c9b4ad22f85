#include "validate/report.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "validate/figures.hpp"

namespace weft {
namespace {

/// The last point of the first curve that has this table from the first source that gives it.
const PointResult* last_with(const Results& results, const std::string& table) {
  const auto curve = curves_of(results).front();
  for (const std::string& source : results.sources())
    for (const PointResult* point : curve.points | std::views::reverse)
      if (point->interval(results.headlines().front().name) && !point->table(source, table).empty()) return point;
  return nullptr;
}

/// A table of details at one point: a row per item, and a column per quantity and source.
Table details_table(const Results& results, const PointResult& point, const std::string& name) {
  Table table{.header = {""}, .numeric = true};
  for (const std::string& source : results.sources()) {
    for (const Detail& detail : point.table(source, name)) {
      const std::string column = fmt::format("{}, {}", detail.quantity, source);
      if (std::ranges::find(table.header, column) == table.header.end()) table.header.push_back(column);
      auto row = std::ranges::find_if(table.rows, [&](const auto& cells) { return cells.front() == detail.item; });
      if (row == table.rows.end()) row = table.rows.insert(row, {detail.item});
      const auto place = static_cast<std::size_t>(std::ranges::find(table.header, column) - table.header.begin());
      row->resize(std::max(row->size(), place + 1));
      (*row)[place] = format_quantity(detail.value, detail.unit);
    }
  }
  return table;
}

}  // namespace

Page report_of(const Results& results) {
  const Figures figures(results);
  Page page(results.title);
  page.paragraph(fmt::format("{}: {}.", results.system.name, results.system.summary));
  page.list(remarks(results));
  for (const Metric& metric : results.headlines()) {
    page.heading(metric.name);
    page.paragraph(fmt::format("{}. Bars are {:g}% intervals, and the band is the tolerance of {:g}%.", metric.help,
                               100 * results.confidence, 100 * results.validation.tolerance));
    std::vector<Plot> plots = figures.values(metric);
    std::ranges::copy(figures.errors(metric), std::back_inserter(plots));
    page.plots(plots);
    page.table(comparison_table(results, metric));
  }
  if (const PointResult* point = last_with(results, tables::series)) {
    const PointResult* best = peak_of(results, curves_of(results).front());
    page.heading("Over time");
    page.plots(figures.series(best != nullptr ? *best : *point));
  }
  if (const PointResult* point = last_with(results, tables::states)) {
    page.heading("Time per state");
    page.plots(figures.breakdown(*point, tables::states));
    page.table(details_table(results, *point, tables::states));
  }
  if (const PointResult* point = last_with(results, tables::channels)) {
    page.heading("Channels");
    page.paragraph(fmt::format("By class, at {}.", results.label(*point)));
    page.table(details_table(results, *point, tables::channels));
  }
  page.heading("Assumptions");
  page.list(results.system.assumptions);
  page.heading("How to run it again");
  page.code(results.provenance.command);
  return page;
}

}  // namespace weft
