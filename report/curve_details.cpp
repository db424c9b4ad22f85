#include "report/curve_details.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "report/figures.hpp"
#include "report/findings.hpp"
#include "report/point_figures.hpp"
#include "report/ranking.hpp"
#include "validate/comparison.hpp"
#include "validate/pictured_points.hpp"

namespace weft {
namespace {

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

bool has_details(const PointResult& point) {
  const auto has_terms = [&](const auto& model) { return !point.table(model.first, tables::terms).empty(); };
  return !point.simulated.details.empty() || std::ranges::any_of(point.predictions, has_terms);
}

class CurveDetails {
 public:
  CurveDetails(Page& page, const Results& results)
      : page_(&page), results_(&results), figures_(results), top_of_scale_(highest_utilisation(results)) {
    for (Panel& panel : panels_of(results)) std::ranges::move(panel.curves, std::back_inserter(curves_));
  }

  void add_all() {
    const std::vector<const PointResult*> points = detailed_points(*results_, has_details);
    if (points.empty() || results_->metric(limit_metric) != nullptr) return;
    const bool by_curve = has_numeric_x(*results_);
    std::vector<std::string> names;
    for (const PointResult* point : points)
      names.push_back(by_curve ? curve_of(*point).name : short_name(*results_, *point));
    page_->section(points.size() == 1 ? "In detail" : fmt::format("Each {} in detail", by_curve ? "curve" : "point"));
    if (points.size() > 2)
      return page_->choice(names, first_to_saturate(points), [&](std::size_t i) { add(*points[i]); });
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (points.size() > 1) page_->subheading(names[i]);
      add(*points[i]);
    }
  }

 private:
  [[nodiscard]] const NamedCurve& curve_of(const PointResult& point) const {
    return *std::ranges::find_if(curves_,
                                 [&](const NamedCurve& curve) { return std::ranges::count(curve.points, &point) > 0; });
  }

  [[nodiscard]] std::size_t first_to_saturate(const std::vector<const PointResult*>& points) const {
    const auto limit = [&](const PointResult* point) {
      return saturation_of(*results_, curve_of(*point), simulation).high.value_or(infinity);
    };
    return static_cast<std::size_t>(std::ranges::min_element(points, {}, limit) - points.begin());
  }

  [[nodiscard]] std::vector<std::string> sentences(const PointResult& point) const {
    if (has_numeric_x(*results_))
      return curves_.size() > 1 ? findings(*results_, {"", curve_of(point).points}) : std::vector<std::string>{};
    std::vector<std::string> all;
    for (const Metric& metric : results_->headlines())
      for (const std::string& model : results_->models_of(metric.name))
        if (const Comparison found = compare(*results_, point, model, metric.name); found.verdict == Verdict::fails)
          if (const std::string terms = blamed_terms(*results_, point, model, metric.name); !terms.empty())
            all.push_back(fmt::format("On {}, the error of {} is {}, and {}.", metric.name, model,
                                      format_error(found.error.value().value), terms));
    return all;
  }

  void add(const PointResult& point) {
    const Results& results = *results_;
    const NamedCurve& curve = curve_of(point);
    const bool by_curve = has_numeric_x(results);
    std::vector<Plot> plots;
    const auto take = [&](std::vector<Plot> more, const std::string& subject = "") {
      for (Plot& plot : more) plots.push_back(std::move(plot));
      if (!more.empty() && !subject.empty()) plots.back().title = fmt::format("{}: {}", subject, plots.back().title);
    };
    // An earlier release may have pictured another point of the curve.
    const auto pictured =
        std::ranges::find_if(curve.points, [](const PointResult* other) { return other->fabric != nullptr; });
    take(fabric_figure(results, by_curve && pictured != curve.points.end() ? **pictured : point, top_of_scale_),
         "The fabric");
    take(timeline_figure(results, point), "Timeline");
    const char* terms = results.metric("completion_time") != nullptr ? "The critical path by cause" : "Terms";
    if (results.metric("exposed_communication") != nullptr) terms = "The step by cause";
    const std::array<std::pair<std::string, std::string>, 8> breakdowns{{{tables::jobs, "The jobs"},
                                                                         {tables::terms, terms},
                                                                         {tables::parallelism, "What a GPU sends"},
                                                                         {tables::slowdown, "Slowdown by size"},
                                                                         {tables::queues, "The highest queues"},
                                                                         {tables::busiest, "The busiest channels"},
                                                                         {tables::channels, "Classes of channel"},
                                                                         {tables::states, "Time per state"}}};
    for (const auto& [table, subject] : breakdowns) take(breakdown_figure(results, point, table), subject);
    for (const ModelSummary& model : results.models)
      if (by_curve && results.plots.shows_model(model.name)) take(figures_.term_errors(curve, model.name));
    const PointResult* peak = by_curve ? peak_of(results, {"", curve.points}) : nullptr;
    take(series_figures(results, peak != nullptr ? *peak : point));

    page_->list(sentences(point));
    page_->plots(plots);
    for (const auto& [table, subject] : breakdowns)
      if (const Table numbers = details_table(results, point, table); !numbers.rows.empty())
        page_->folded(subject + ", in numbers", [&] { page_->table(numbers); });
  }

  Page* page_;
  const Results* results_;
  Figures figures_;
  Ratio top_of_scale_;
  std::vector<NamedCurve> curves_;
};

}  // namespace

void add_curve_details(Page& page, const Results& results) { CurveDetails(page, results).add_all(); }

}  // namespace weft
