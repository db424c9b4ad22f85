#include "report/summary.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/findings.hpp"
#include "validate/found_limit.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

using Sentences = std::vector<std::string>;

struct CurveValue {
  std::string curve;
  double value;
};

std::string range_in_words(const std::vector<CurveValue>& values, Unit unit) {
  const auto [lowest, highest] = std::ranges::minmax(values, {}, &CurveValue::value);
  const std::string low = format_quantity(lowest.value, unit, 3);
  const std::string high = format_quantity(highest.value, unit, 3);
  if (low == high) return fmt::format("is {} on every curve", low);
  return fmt::format("ranges from {} ({}) to {} ({})", low, lowest.curve, high, highest.curve);
}

/// At the last place on the x axis where every curve has a simulated value.
std::string values_sentence(const Results& results, const std::vector<PointCurve>& curves, const Metric& metric) {
  const std::size_t x = results.x_axis().value();
  std::map<Value, std::vector<CurveValue>> by_place;
  for (const PointCurve& curve : curves)
    for (const PointResult* point : curve.points)
      if (const auto simulated = point->interval(metric.name))
        by_place[point->coordinates[x]].push_back({curve.label, simulated->value});
  for (const PointResult* point : curves.front().points | std::views::reverse)
    if (const auto& values = by_place[point->coordinates[x]]; values.size() == curves.size())
      return fmt::format("At {}, the simulated {} {}.", place_of(results, point), metric.name,
                         range_in_words(values, metric.unit));
  return "";
}

std::string limits_sentence(const Results& results, const std::vector<PointCurve>& curves) {
  std::vector<CurveValue> searched;
  for (const PointCurve& curve : curves)
    for (const Detail& limit : curve.points.front()->table(simulation, tables::saturation))
      searched.push_back({curve.label, limit.value});
  const bool is_counted = std::ranges::any_of(
      results.points, [](const PointResult& point) { return !point.table(simulation, counted_table).empty(); });
  if (searched.size() == curves.size())
    return fmt::format("The simulated {}limit of the {} {}.", is_counted ? "or counted " : "", results.system.load,
                       range_in_words(searched, results.load_unit));
  std::size_t saturated = 0;
  std::size_t deadlocked = 0;
  for (const PointResult& point : results.points)
    if (point.is_saturated()) ++(results.deadlocks_at(point) ? deadlocked : saturated);
  Sentences counts;
  if (saturated > 0) counts.push_back(fmt::format("saturates at {}", saturated));
  if (deadlocked > 0) counts.push_back(fmt::format("deadlocks at {}", deadlocked));
  if (counts.empty()) return "";
  return fmt::format("The simulation {} of the {} points.", listed(counts, "and"), results.points.size());
}

std::string models_sentence(const Results& results, const Metric& metric) {
  Sentences counts;
  for (const ModelSummary& model : results.models) {
    const Tally tally = tally_of(results, model.name, metric.name);
    if (tally.compared() == 0) continue;
    const std::string claim = counts.empty() ? fmt::format(" is within {:g}%", 100 * results.validation.tolerance) : "";
    counts.push_back(fmt::format("{}{} at {}", model.name, claim, tally_in_words(tally)));
  }
  return counts.empty() ? "" : fmt::format("On {}, {}.", metric.name, listed(counts, "and"));
}

Sentences across_curves(const Results& results, const Metric& metric) {
  const std::vector<PointCurve> curves = curves_of(results);
  if (curves.size() < 2 || results.metric(limit_metric) != nullptr) return {};
  Sentences sentences{crossover_sentence(results, curves), values_sentence(results, curves, metric),
                      limits_sentence(results, curves), models_sentence(results, metric)};
  std::erase(sentences, "");
  return sentences;
}

Sentences first_of_each_finding(const Results& results) {
  Sentences sentences = findings(results);
  // A full stop alone may be part of a name.
  for (std::string& sentence : sentences)
    if (const std::size_t end = std::min(sentence.find(". At "), sentence.find(". The ")); end != std::string::npos)
      sentence.resize(end + 1);
  return sentences;
}

}  // namespace

std::string summary_of(const Results& results, const Metric& metric) {
  constexpr std::size_t most_sentences = 3;
  Sentences sentences = across_curves(results, metric);
  if (sentences.empty()) sentences = first_of_each_finding(results);
  sentences.resize(std::min(sentences.size(), most_sentences));
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace weft
