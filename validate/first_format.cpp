#include "validate/first_format.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "validate/manifest.hpp"

namespace weft {
namespace {

/// What a point's rows in one table are about, in the order in which they are written.
using Outline = std::vector<std::string>;

Outline outline_of_results(const Results& results, const PointResult& point) {
  Outline outline;
  for (const Metric& metric : results.system.metrics) {
    if (point.estimate(metric.name) != nullptr) outline.push_back(metric.name);
    for (const ModelSummary& model : results.models) {
      const auto found = point.predictions.find(model.name);
      if (found != point.predictions.end() &&
          (found->second.metrics.contains(metric.name) || found->second.notes.contains(metric.name)))
        outline.push_back(metric.name + ',' + model.name);
    }
  }
  return outline;
}

Outline outline_of_details(const Results& /*results*/, const PointResult& point) {
  Outline outline;
  const auto add = [&](const std::string& source, const std::vector<Detail>& details) {
    for (const Detail& detail : details) outline.push_back(source + ',' + detail.table);
  };
  add(simulation, point.simulated.details);
  for (const auto& [model, prediction] : point.predictions) add(model, prediction.details);
  // The length of a table differs from point to point.
  outline.erase(std::ranges::unique(outline).begin(), outline.end());
  return outline;
}

/// Whether the last point has only the start of what another has, and is like none of them.
bool stops_short(const Results& results, Outline (*outline_of)(const Results&, const PointResult&)) {
  const Outline last = outline_of(results, results.points.back());
  bool is_short = false;
  for (std::size_t i = 0; i + 1 < results.points.size(); ++i) {
    const Outline other = outline_of(results, results.points[i]);
    if (other == last && !last.empty()) return false;
    is_short = is_short || (other.size() > last.size() && std::equal(last.begin(), last.end(), other.begin()));
  }
  return is_short;
}

/// Whether a simulated point lacks a metric that the simulation always gave. This needs no other point to go by.
bool lacks_metric(const Results& results, const PointResult& point) {
  // The other systems gave some of their metrics only under certain keys.
  constexpr std::array gave_every_metric{"queue", "network", "wormhole-clusters", "multicore-clusters"};
  const bool gave_all = std::ranges::find(gave_every_metric, results.system.name) != gave_every_metric.end();
  return !point.simulated.metrics.empty() && std::ranges::any_of(results.system.metrics, [&](const Metric& metric) {
    return (gave_all || metric.headline) && point.estimate(metric.name) == nullptr;
  });
}

/// Every simulation that ran to its end gave details. A search need not.
bool lacks_details(const Results& results, const PointResult& point) {
  return results.metric(limit_metric) == nullptr && point.interval(results.headlines().front().name) &&
         point.simulated.details.empty();
}

}  // namespace

void check_first_format(const Results& results, const Folder& folder) {
  if (results.points.empty()) return;
  const auto refuse_if = [&](bool seems_cut, const char* name) {
    // An interrupted run can look the same, but has the file in its records.
    if (seems_cut && !folder.is_unedited(name)) refuse("{}: is cut short; {}", (folder / name).string(), how_to_mend);
  };
  const PointResult& last = results.points.back();
  refuse_if(outline_of_results(results, last).empty() || lacks_metric(results, last) ||
                stops_short(results, outline_of_results),
            results_file);
  refuse_if(lacks_details(results, last) || stops_short(results, outline_of_details), details_file);
}

}  // namespace weft
