#include "validate/validity.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "validate/comparison.hpp"
#include "validate/found_limit.hpp"

namespace weft {
namespace {

Validity follow(const Results& results, Validity validity) {
  for (const PointResult* point : validity.curve.points) {
    const Comparison found = compare(results, *point, validity.model, validity.metric);
    // That both are saturated says nothing of the range.
    if (!found.verdict || (found.verdict == Verdict::holds && !point->interval(validity.metric))) continue;
    if (point->estimate(validity.metric)->is_tentative()) continue;
    const bool within =
        found.error ? std::abs(found.error->value) <= results.validation.tolerance : found.verdict != Verdict::fails;
    ++validity.compared;
    validity.within += within ? 1 : 0;
    if (validity.fails_at != nullptr) continue;
    if (within)
      validity.up_to = point;
    else
      validity.fails_at = point;
  }
  return validity;
}

}  // namespace

bool is_stable(const Results& results, const PointResult& point) {
  const Estimate* headline = point.estimate(results.headlines().front().name);
  return headline != nullptr && headline->interval && !headline->is_tentative() && !point.is_saturated();
}

std::optional<KnownLimit> limit_of(const Results& results, const PointCurve& curve) {
  const auto axis = results.x_axis();
  if (axis && results.axes[*axis].key != results.system.load) return {};
  const PointResult& first = *curve.points.front();
  if (const auto searched = first.table(simulation, tables::saturation); !searched.empty())
    return KnownLimit{searched.front().value, simulation};
  if (Bracket::among(first.simulated.details).has_an_end()) return {};
  if (const PointResult* peak = peak_of(results, curve)) return KnownLimit{peak->load, simulation};

  Range bracket;
  for (const PointResult* point : curve.points) {
    if (point->is_saturated())
      bracket.high = std::min(bracket.high, point->load);
    else if (results.system.limit.kind == Limit::Kind::saturation && is_stable(results, *point) &&
             bracket.high == infinity)
      bracket.low = point->load;
  }
  // A system's better model comes later. Users' models, which have no terms, are the last resort.
  for (const bool needs_terms : {true, false}) {
    for (const ModelSummary& model : results.models | std::views::reverse) {
      const auto limit = first.table(model.name, tables::saturation);
      if (limit.empty() || (needs_terms && first.table(model.name, tables::terms).empty())) continue;
      if (bracket.contains(limit.front().value)) return KnownLimit{limit.front().value, model.name};
      if (bracket.high == infinity || Bracket{bracket.low, bracket.high}.is_open()) return {};
      return KnownLimit{(bracket.low + bracket.high) / 2, simulation};
    }
  }
  return {};
}

std::vector<Validity> validity_of(const Results& results) {
  std::vector<Validity> all;
  const auto headlines = results.headlines();
  for (const PointCurve& curve : curves_of(results)) {
    const auto limit = limit_of(results, curve);
    for (const Metric& metric : headlines)
      for (const ModelSummary& model : results.models)
        if (Validity found =
                follow(results, {.curve = curve, .metric = metric.name, .model = model.name, .limit = limit});
            found.compared > 0)
          all.push_back(std::move(found));
  }
  return all;
}

std::vector<TermError> term_errors(const PointResult& point, const std::string& model) {
  const auto simulated = point.table(simulation, tables::terms);
  const auto predicted = point.table(model, tables::terms);
  std::vector<TermError> errors;
  Seconds total = 0;
  for (const Detail& term : simulated) {
    errors.push_back({.term = term.item, .simulated = term.value});
    total += term.value;
  }
  if (total == 0 || predicted.empty()) return {};
  for (const Detail& term : predicted) {
    const auto known = std::ranges::find(errors, term.item, &TermError::term);
    if (known != errors.end())
      known->predicted = term.value;
    else
      errors.push_back({.term = term.item, .predicted = term.value});
  }
  for (TermError& error : errors) error.share = (error.predicted - error.simulated) / total;
  return errors;
}

}  // namespace weft
