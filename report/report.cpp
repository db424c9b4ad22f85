#include "report/report.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "report/figures.hpp"
#include "report/findings.hpp"
#include "report/overlay.hpp"
#include "report/point_figures.hpp"
#include "report/summary.hpp"
#include "validate/pictured_points.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

constexpr std::size_t longest_open_table = 24;

/// The last point of the first curve that has this table from the first source that gives it.
const PointResult* last_with(const Results& results, const std::string& table) {
  const auto curve = curves_of(results).front();
  for (const std::string& source : results.sources())
    for (const PointResult* point : curve.points | std::views::reverse)
      if (!point->is_saturated() && !point->table(source, table).empty()) return point;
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

void append(std::vector<Plot>& plots, const std::vector<Plot>& more) {
  plots.insert(plots.end(), more.begin(), more.end());
}

/// " at rate = 200 /s"
std::string at(const Results& results, const PointResult& point) {
  const std::string label = results.label(point);
  return label.empty() ? "" : " at " + label;
}

/// Those under `plots.metrics`, or else the headline metrics.
std::vector<Metric> main_metrics(const Results& results) {
  std::vector<Metric> metrics;
  for (const std::string& name : results.plots.list("metrics").value_or(std::vector<std::string>()))
    if (const Metric* metric = results.metric(name)) metrics.push_back(*metric);
  return metrics.empty() ? results.headlines() : metrics;
}

void add_metric(Page& page, const Results& results, const Metric& metric, std::vector<Plot> plots, bool with_maps) {
  const Figures figures(results);
  page.heading(metric.name);
  if (figures.curves_left_out() > 0)
    page.paragraph(fmt::format("{} more curves are not drawn. results.csv has them all.", figures.curves_left_out()));
  append(plots, figures.errors(metric));
  if (with_maps) append(plots, figures.heat_maps(metric));
  page.plots(plots);
  if (results.points.size() > longest_open_table)
    page.folded_table("The numbers", comparison_table(results, metric));
  else
    page.table(comparison_table(results, metric));
}

void add_section(Page& page, const std::string& heading, const std::vector<Plot>& plots) {
  if (plots.empty()) return;
  page.heading(heading);
  page.plots(plots);
}

/// A table of details at the heaviest point of the first curve, after `plots`.
void add_details(Page& page, const Results& results, const std::string& heading, const std::string& table,
                 std::vector<Plot> plots = {}) {
  const PointResult* point = last_with(results, table);
  if (point == nullptr) return;
  append(plots, breakdown_figure(results, *point, table));
  add_section(page, heading, plots);
  page.folded_table("The numbers" + at(results, *point), details_table(results, *point, table));
}

void add_origin(Page& page, const Results& results) {
  const Provenance& from = results.provenance;
  page.code(from.command);
  page.paragraph(fmt::format("weft {} on SimGrid {} took {}.", from.weft_version, from.simgrid_version,
                             format_quantity(from.wall_time, Unit::seconds, 2)));
  page.folded_code("The scenario with all defaults, which runs as it stands", from.scenario);
}

void add_findings(Page& page, const Results& results) {
  std::vector<std::string> sentences = findings(results);
  for (const std::string& remark : remarks(results)) sentences.push_back("Note from " + remark);
  if (sentences.empty()) sentences.emplace_back("Nothing here compares a model with the simulation.");
  page.list(sentences);
}

}  // namespace

Page report_of(const Results& results) {
  const Figures figures(results);
  const std::vector<Metric> metrics = main_metrics(results);
  Page page(results.title, results.plots);
  page.paragraph(summary_of(results, metrics.front()));
  page.plots(figures.values(metrics.front()));
  page.heading("Findings");
  page.paragraph(fmt::format("{}: {}.{}", results.system.name, results.system.summary,
                             results.system.paper.empty() ? "" : " After " + results.system.paper + '.'));
  add_findings(page, results);
  for (const Metric& metric : metrics)
    add_metric(page, results, metric, &metric == &metrics.front() ? std::vector<Plot>() : figures.values(metric), true);
  if (results.metric(limit_metric) != nullptr) {
    page.heading("Bottlenecks");
    page.table(limit_table(results));
  } else if (const Table ranges = validity_table(results); !ranges.rows.empty()) {
    page.heading("Where the models hold");
    page.table(ranges);
  }

  std::vector<Plot> pictures;
  for (const PointResult* point : pictured_points(results)) append(pictures, fabric_figure(results, *point));
  add_section(page, "The fabric", pictures);

  std::vector<Plot> terms;
  for (const ModelSummary& model : results.models)
    if (results.plots.shows_model(model.name)) append(terms, figures.term_errors(model.name));
  if (const PointResult* point = last_with(results, tables::timeline))
    add_section(page, "Timeline", timeline_figure(results, *point));
  const char* heading = terms.empty() ? "Terms" : "Error by term";
  add_details(page, results, results.metric("completion_time") != nullptr ? "The critical path by cause" : heading,
              tables::terms, terms);
  add_details(page, results, "The busiest channels", tables::busiest);
  std::vector<Plot> flow = figures.throughput();
  append(flow, figures.percentiles());
  add_section(page, results.metric("throughput") != nullptr ? "Accepted load and percentiles" : "Percentiles", flow);
  add_details(page, results, "Utilisation by class of channel", tables::channels);
  add_details(page, results, "Time per state", tables::states);
  if (const PointResult* point = last_with(results, tables::series)) {
    const PointResult* best = peak_of(results, curves_of(results).front());
    add_section(page, "Over time", series_figure(results, best != nullptr ? *best : *point));
  }
  std::vector<Plot> others;
  for (const Metric& metric : results.system.metrics)
    if (std::ranges::find(metrics, metric.name, &Metric::name) == metrics.end() &&
        !results.models_of(metric.name).empty())
      append(others, figures.values(metric));
  if (results.points.size() > 1) add_section(page, "Other metrics that the models predict", others);

  page.heading("Models and assumptions");
  std::vector<std::string> models;
  for (const auto& [name, summary] : results.models) models.push_back(fmt::format("{}: {}.", name, summary));
  page.list(models);
  page.list(results.system.assumptions);
  page.heading("How to run it again");
  add_origin(page, results);
  return page;
}

Page report_of(const std::vector<Results>& runs, const std::vector<std::string>& names) {
  if (runs.size() == 1) return report_of(runs.front());
  const auto heading_of = [&](const Results& run) {
    return fmt::format("{}: {}", names.at(static_cast<std::size_t>(&run - runs.data())), run.title);
  };
  Page page(fmt::format("{} runs side by side", runs.size()), runs.front().plots);
  for (const Results& together : overlays_of(runs, names))
    for (const Metric& metric : main_metrics(together))
      add_metric(page, together, metric, Figures(together).values(metric), false);
  page.heading("Findings");
  for (const Results& run : runs) {
    page.heading(heading_of(run), 3);
    add_findings(page, run);
  }
  page.heading("Assumptions, and how to run it again");
  for (const Results& run : runs) {
    page.heading(heading_of(run), 3);
    page.list(run.system.assumptions);
    add_origin(page, run);
  }
  return page;
}

}  // namespace weft
