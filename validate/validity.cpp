#include "validate/validity.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "validate/comparison.hpp"
#include "validate/found_limit.hpp"

namespace weft {
namespace {

/// That of an unclear comparison. With no error, the model is saturated or the simulation alone gives zero.
Ratio seeming_error(const Comparison& unclear) { return unclear.error ? unclear.error->value : infinity; }

Validity follow(const Results& results, Validity validity) {
  bool is_unbroken = true;
  for (const PointResult* point : validity.curve.points) {
    validity.tally.add(results, *point, validity.model, validity.metric);
    const Comparison found = compare(results, *point, validity.model, validity.metric);
    if (found.verdict == Verdict::fails && validity.fails_at == nullptr) validity.fails_at = point;
    if (found.verdict == Verdict::fails ||
        (found.verdict == Verdict::unclear && std::abs(seeming_error(found)) > results.validation.tolerance))
      is_unbroken = false;
    if (is_unbroken && found.verdict == Verdict::holds && point->interval(validity.metric)) validity.up_to = point;
  }
  return validity;
}

}  // namespace

void Tally::add(const Results& results, const PointResult& point, const std::string& model, const std::string& metric) {
  const Comparison found = compare(results, point, model, metric);
  if (found.verdict == Verdict::holds) {
    ++(point.interval(metric) ? within : saturated);
  } else if (found.verdict == Verdict::unclear) {
    ++unclear;
    if (!worst_unclear || std::abs(seeming_error(found)) > std::abs(*worst_unclear))
      worst_unclear = seeming_error(found);
  } else {
    ++(found.verdict == Verdict::fails ? failing : not_compared);
  }
}

Tally tally_of(const Results& results, const std::string& model, const std::string& metric) {
  Tally tally;
  for (const PointResult& point : results.points) tally.add(results, point, model, metric);
  return tally;
}

bool is_stable(const Results& results, const PointResult& point) {
  const Estimate* headline = point.estimate(results.headlines().front().name);
  return headline != nullptr && headline->interval && !headline->is_tentative && !point.is_saturated();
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

std::vector<Validity> validity_of(const Results& results) { return validity_of(results, curves_of(results)); }

std::vector<Validity> validity_of(const Results& results, const std::vector<PointCurve>& curves) {
  std::vector<Validity> all;
  std::vector<std::pair<std::string, std::string>> compared;
  for (const Metric& metric : results.headlines())
    for (const ModelSummary& model : results.models)
      if (tally_of(results, model.name, metric.name).compared() > 0) compared.emplace_back(metric.name, model.name);
  for (const PointCurve& curve : curves) {
    const auto limit = limit_of(results, curve);
    for (const auto& [metric, model] : compared)
      all.push_back(follow(results, {.curve = curve, .metric = metric, .model = model, .limit = limit}));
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
