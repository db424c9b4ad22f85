#include "output/migrations.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "output/manifest.hpp"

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

/// An item is "x y name" for a dot, and "x y x y name" for an arrow.
std::shared_ptr<const FabricGraph> take_picture(std::vector<Detail>& details) {
  FabricGraph graph;
  const auto vertex_in = [&](std::istream& words, bool may_be_new) {
    std::array<double, 2> at{};
    words >> at[0] >> at[1] >> std::ws;
    const auto vertex = static_cast<std::uint32_t>(std::ranges::find(graph.positions, at) - graph.positions.begin());
    if (vertex == graph.positions.size() && may_be_new) graph.positions.push_back(at);
    return vertex;
  };
  const auto is_dot = [](const Detail& row) { return row.table == "picture" && row.quantity == "count"; };
  for (const Detail& row : details)
    if (std::istringstream words(row.item); is_dot(row) && vertex_in(words, true) == graph.counts.size())
      graph.counts.push_back(row.value);
  std::erase_if(details, is_dot);
  for (Detail& row : details) {
    if (row.table != "picture") continue;
    std::istringstream words(row.item);
    const std::uint32_t from = vertex_in(words, graph.counts.empty());
    const std::uint32_t to = vertex_in(words, graph.counts.empty());
    // The arrow of a class among switches of one kind ends at no dot.
    if (row.quantity == "utilisation" && from < graph.positions.size())
      graph.edges.push_back(
          {from, to < graph.positions.size() ? to : from, static_cast<std::uint32_t>(graph.edges.size())});
    row.table = tables::fabric;
    std::getline(words, row.item);
  }
  graph.vertices = static_cast<std::uint32_t>(graph.positions.size());
  if (!graph.counts.empty()) graph.positions.clear();
  return graph.edges.empty() ? nullptr : std::make_shared<FabricGraph>(graph);
}

}  // namespace

void migrate_from_format_1(const Results& results, const Folder& folder) {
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

void migrate_from_format_2(Results& results) {
  for (PointResult& point : results.points) point.fabric = take_picture(point.simulated.details);
  for (Metric& metric : results.system.metrics)
    metric.more_is_better =
        is_one_of(metric.name, {"mips", "work", "hit_ratio", "hosts", "throughput", "offered_rate", "accepted_load"});
}

void take_flags_from_note(Estimate& estimate) { estimate.is_tentative = estimate.note.starts_with("tentative: "); }

}  // namespace weft
