#include "report/overlay.hpp"

#include <algorithm>

#include "report/curves.hpp"

namespace weft {
namespace {

void merge(Results& together, const Results& run, const std::string& name) {
  for (const Metric& metric : run.system.metrics) {
    auto& metrics = together.system.metrics;
    const auto known = std::ranges::find(metrics, metric.name, &Metric::name);
    if (known == metrics.end())
      metrics.push_back(metric);
    else if (metric.headline)
      known->headline = true;
  }
  for (const ModelSummary& model : run.models)
    if (std::ranges::find(together.models, model.name, &ModelSummary::name) == together.models.end())
      together.models.push_back(model);
  for (const auto& explained : run.explanations)
    if (std::ranges::find(together.explanations, explained) == together.explanations.end())
      together.explanations.push_back(explained);
  const auto x = run.x_axis();
  for (const PointCurve& curve : curves_of(run)) {
    std::string case_name = together.plots.label_of(name);
    if (!curve.label.empty()) case_name += ", " + short_name(run, *curve.points.front(), {x});
    for (const PointResult* point : curve.points) {
      PointResult& copy = together.points.emplace_back(*point);
      copy.coordinates = {case_name, x ? point->coordinates[*x] : point->load};
    }
  }
}

}  // namespace

std::vector<Results> overlays_of(const std::vector<Results>& runs, const std::vector<std::string>& names) {
  std::vector<Results> overlays;
  for (const Results& run : runs) {
    const Axis x = run.x_axis() ? run.axes[*run.x_axis()] : Axis{run.system.load, run.load_unit};
    auto together = std::ranges::find_if(
        overlays, [&](const Results& other) { return other.axes[1].key == x.key && other.axes[1].unit == x.unit; });
    if (together == overlays.end())
      together = overlays.insert(together, {.title = run.title,
                                            .system = {.load = run.system.load, .limit = run.system.limit},
                                            .load_unit = run.load_unit,
                                            .axes = {{"case"}, x},
                                            .confidence = run.confidence,
                                            .validation = run.validation,
                                            .plots = runs.front().plots});
    else if (together->title.find(run.title) == std::string::npos)
      together->title += " | " + run.title;
    merge(*together, run, names.at(static_cast<std::size_t>(&run - runs.data())));
  }
  return overlays;
}

}  // namespace weft
