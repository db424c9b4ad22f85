#include "report/report.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "report/answer.hpp"
#include "report/curve_details.hpp"
#include "report/figures.hpp"
#include "report/findings.hpp"
#include "report/measured_report.hpp"
#include "report/overlay.hpp"
#include "report/ranking.hpp"
#include "report/summary.hpp"

namespace weft {
namespace {

constexpr std::size_t longest_open_table = 24;
constexpr std::size_t largest_open_map = 200;

void append(std::vector<Plot>& plots, const std::vector<Plot>& more) {
  plots.insert(plots.end(), more.begin(), more.end());
}

/// Those under `plots.metrics`, or else those that were measured and the headline metrics.
std::vector<Metric> main_metrics(const Results& results) {
  std::vector<Metric> metrics;
  for (const std::string& name : results.plots.list("metrics").value_or(std::vector<std::string>()))
    if (const Metric* metric = results.metric(name)) metrics.push_back(*metric);
  if (!metrics.empty()) return metrics;
  metrics = measured_metrics(results);
  for (const Metric& metric : results.headlines())
    if (std::ranges::count(metrics, metric.name, &Metric::name) == 0) metrics.push_back(metric);
  return metrics;
}

void add_table(Page& page, const std::string& summary, const Table& table) {
  if (table.rows.size() <= longest_open_table) return page.table(table);
  page.folded(summary, [&] { page.table(table); });
}

/// The first screen. Returns whether it compares several curves or designs.
bool add_answer(Page& page, const Results& results, const Metric& metric) {
  const bool is_measured = results.has_measurements();
  const std::vector<std::string> sentences =
      is_measured ? measured_findings(results) : answer_sentences(results, metric);
  const Table table = is_measured ? measured_by_curve(results) : answer_table(results, metric);
  const bool compares = !sentences.empty() || !table.rows.empty();
  if (compares) {
    page.side_by_side([&] {
      page.list(sentences);
      add_table(page, is_measured ? "The median error on each curve" : "Each in a row", table);
    });
    if (!is_measured) page.list(model_summaries(results, metric));
  } else {
    page.paragraph(summary_of(results));
  }
  page.definitions(results.explanations);
  const Figures figures(results);
  page.plots(figures.values(metric));
  if (figures.curves_left_out() > 0)
    page.paragraph(fmt::format("{} more curves are not drawn. results.csv has them all.", figures.curves_left_out()));
  return compares;
}

/// The values of the first metric are on the first screen.
void add_metric(Page& page, const Results& results, const Metric& metric, bool is_first, bool compares) {
  const Figures figures(results);
  page.section(metric.name);
  std::vector<Plot> plots = is_first ? std::vector<Plot>{} : figures.values(metric);
  if (const Table measured = measured_table(results, metric); !measured.rows.empty()) {
    page.subheading("Against the machine");
    append(plots, figures.errors_against_measured(metric));
    page.plots(std::exchange(plots, {}));
    add_table(page, "Each measurement", measured);
    page.subheading("The models against the simulation");
  }
  if (compares && (!is_first || results.has_measurements())) page.list(model_summaries(results, metric));
  append(plots, figures.errors(metric));
  page.plots(plots);
  if (const std::vector<Plot> maps = figures.heat_maps(metric);
      results.points.size() <= largest_open_map || maps.empty())
    page.plots(maps);
  else
    page.folded("The error at each point", [&] { page.plots(maps); });
  add_table(page, "The numbers", comparison_table(results, metric));
}

/// Metrics that no curve changes along the x axis make a table, and the others plots.
void add_other_metrics(Page& page, const Results& results, const std::vector<Metric>& shown) {
  const Figures figures(results);
  const std::vector<PointCurve> curves = curves_of(results);
  Table flat{.header = {"curve"}, .numeric = true};
  for (const PointCurve& curve : curves)
    flat.rows.push_back({short_name(results, *curve.points.front(), {results.x_axis()})});
  std::vector<Plot> plots;
  for (const Metric& metric : results.system.metrics) {
    if (std::ranges::find(shown, metric.name, &Metric::name) != shown.end() || results.models_of(metric.name).empty())
      continue;
    const auto text_at = [&, source = ranking_source(results, metric)](const PointResult* point) {
      const auto value = value_at(*point, source, metric.name);
      return value && value->low == value->high ? format_quantity(value->value, metric.unit, 6) : "";
    };
    const auto is_flat = [&](const PointCurve& curve) {
      const std::string first = text_at(curve.points.front());
      return !first.empty() &&
             std::ranges::all_of(curve.points, [&](const PointResult* point) { return text_at(point) == first; });
    };
    if (std::ranges::all_of(curves, is_flat)) {
      flat.header.push_back(metric.name);
      for (std::size_t i = 0; i < curves.size(); ++i) flat.rows[i].push_back(text_at(curves[i].points.front()));
    } else if (results.points.size() > 1) {
      append(plots, figures.values(metric));
    }
  }
  std::vector<Plot> flow = figures.throughput();
  append(flow, figures.percentiles());
  if (flat.header.size() == 1 && plots.empty() && flow.empty()) return;
  page.section("Other metrics");
  if (flat.header.size() > 1) add_table(page, "Those that are the same along a curve", flat.without_empty_columns());
  page.plots(flow);
  if (!plots.empty()) page.folded("More that the models predict", [&] { page.plots(plots); });
}

void add_origin(Page& page, const Results& results) {
  const Provenance& from = results.provenance;
  page.code(from.command);
  page.paragraph(fmt::format("weft {} on SimGrid {} took {}.", from.weft_version, from.simgrid_version,
                             format_quantity(from.wall_time, Unit::seconds, 2)));
  page.folded("The scenario with all defaults, which runs as it stands", [&] { page.code(from.scenario); });
}

/// Of several curves, each has its findings with its details.
void add_findings(Page& page, const Results& results, bool of_each_curve) {
  std::vector<std::string> sentences = of_each_curve ? findings(results) : std::vector<std::string>{};
  if (of_each_curve && sentences.empty()) sentences.emplace_back("Nothing here compares a model with the simulation.");
  for (const std::string& remark : remarks(results)) sentences.push_back("Note from " + remark);
  page.list(sentences);
}

void add_last_sections(Page& page, const Results& results) {
  page.section("Models and assumptions");
  std::vector<std::string> models;
  for (const auto& [name, summary] : results.models) models.push_back(fmt::format("{}: {}.", name, summary));
  page.list(models);
  page.list(results.system.assumptions);
  page.section("How to run it again");
  add_origin(page, results);
}

/// For measurements that make no curves.
Page report_of_rows(const Results& results) {
  Page page(results.title, results.plots);
  page.list(measured_findings(results));
  for (const Metric& metric : measured_metrics(results)) {
    page.plots(scatter_figure(results, metric));
    add_table(page, "Each measurement", measured_table(results, metric));
  }
  add_last_sections(page, results);
  return page;
}

}  // namespace

Page report_of(const Results& results) {
  if (are_scattered(results)) return report_of_rows(results);
  const std::vector<Metric> metrics = main_metrics(results);
  Page page(results.title, results.plots);
  const bool compares = add_answer(page, results, metrics.front());
  const bool has_one_curve = curves_of(results).size() == 1;
  page.section(has_one_curve ? "Findings" : "Notes");
  page.paragraph(fmt::format("{}: {}.{}", results.system.name, results.system.summary,
                             results.system.paper.empty() ? "" : " After " + results.system.paper + '.'));
  add_findings(page, results, has_one_curve);
  for (const Metric& metric : metrics) add_metric(page, results, metric, &metric == &metrics.front(), compares);
  if (results.metric(limit_metric) != nullptr) {
    page.section("Bottlenecks");
    add_table(page, "At each point", limit_table(results));
  } else if (const Table ranges = validity_table(results); !ranges.rows.empty()) {
    page.section("Where the models hold");
    add_table(page, "On each curve", ranges);
  }
  add_curve_details(page, results);
  add_other_metrics(page, results, metrics);
  add_last_sections(page, results);
  return page;
}

Page report_of(const std::vector<Results>& runs, const std::vector<std::string>& names) {
  if (runs.size() == 1) return report_of(runs.front());
  const auto heading_of = [&](const Results& run) {
    return fmt::format("{}: {}", names.at(static_cast<std::size_t>(&run - runs.data())), run.title);
  };
  Page page(fmt::format("{} runs side by side", runs.size()), runs.front().plots);
  const std::vector<Results> overlays = overlays_of(runs, names);
  for (const Results& together : overlays) {
    const std::vector<Metric> metrics = main_metrics(together);
    if (overlays.size() > 1) page.section("Along " + together.axes.back().key);
    const bool compares = add_answer(page, together, metrics.front());
    for (const Metric& metric : metrics) add_metric(page, together, metric, &metric == &metrics.front(), compares);
  }
  page.section("Findings");
  for (const Results& run : runs) {
    page.subheading(heading_of(run));
    add_findings(page, run, true);
  }
  page.section("Assumptions, and how to run it again");
  for (const Results& run : runs) {
    page.subheading(heading_of(run));
    page.list(run.system.assumptions);
    add_origin(page, run);
  }
  return page;
}

}  // namespace weft
