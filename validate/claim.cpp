#include "validate/claim.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "validate/peak.hpp"

namespace weft {
namespace {

constexpr const char* paper_model = "published";

bool matches(const Results& results, const PointResult& point, const std::string& key, const std::string& text) {
  const auto axis = std::ranges::find(results.axes, key, &Axis::key);
  if (axis == results.axes.end()) refuse("a claim names {}, which its experiment does not sweep", key);
  const Value& value = point.coordinates[static_cast<std::size_t>(axis - results.axes.begin())];
  return std::holds_alternative<double>(value) ? std::get<double>(value) == parse_quantity(text, axis->unit)
                                               : value == Value(text);
}

struct Sample {
  double x;
  Interval value;
};

Interval where_highest(const std::vector<Sample>& samples) {
  const Sample best = std::ranges::max(samples, {}, [](const Sample& sample) { return sample.value.value; });
  return place_of_peak(samples, best.x, best.value);
}

std::vector<Sample> samples_of(const Reading& reading, const Results& results, bool simulated) {
  std::vector<Sample> samples;
  for (const PointResult& point : results.points) {
    if (!std::ranges::all_of(reading.at, [&](const auto& at) { return matches(results, point, at.first, at.second); }))
      continue;
    auto measured = point.interval(reading.metric);
    auto predicted = point.predicted(paper_model, reading.metric);
    for (const Detail& term : point.table(simulation, tables::terms))
      if (measured && term.item == reading.term) measured = Interval::around(term.value, 0);
    for (const Detail& term : point.table(paper_model, tables::terms))
      if (term.item == reading.term) predicted = term.value;
    if ((simulated || reading.take == Reading::Take::heaviest) && !measured) continue;
    const double* x = point.coordinates.empty() ? nullptr : std::get_if<double>(&point.coordinates.back());
    const double place = x != nullptr ? *x : point.load;
    if (simulated)
      samples.push_back({place, *measured});
    else if (predicted)
      samples.push_back({place, {*predicted, *predicted, *predicted}});
  }
  return samples;
}

std::optional<Interval> read(const Reading& reading, const Results& results, bool simulated) {
  const std::vector<Sample> samples = samples_of(reading, results, simulated);
  if (samples.empty()) return {};
  const auto by_value = [](const Sample& sample) { return sample.value.value; };
  switch (reading.take) {
    case Reading::Take::heaviest: return samples.back().value;
    case Reading::Take::most: return std::ranges::max(samples, {}, by_value).value;
    case Reading::Take::least: return std::ranges::min(samples, {}, by_value).value;
    case Reading::Take::best: return where_highest(samples);
    case Reading::Take::first: break;
  }
  return samples.front().value;
}

/// The interval is the range over all corners of the readings' intervals.
std::optional<Interval> evaluate(const Claim& claim, const std::map<std::string, Results>& experiments,
                                 bool simulated) {
  std::map<std::string, Interval> values;
  for (const auto& [name, reading] : claim.readings) {
    const auto value = read(reading, experiments.at(reading.experiment), simulated);
    if (!value) return {};
    values[name] = *value;
  }
  const double middle = claim.value([&](const std::string& name) { return values.at(name).value; });
  Interval result{middle, middle, middle};
  for (std::size_t corner = 0; corner < std::size_t{1} << values.size(); ++corner) {
    const double value = claim.value([&](const std::string& name) {
      const auto bit = std::distance(values.begin(), values.find(name));
      return (corner >> bit & 1U) != 0 ? values.at(name).high : values.at(name).low;
    });
    std::tie(result.low, result.high) = std::minmax({result.low, result.high, value});
  }
  return result;
}

std::optional<Verdict> within(const std::optional<Interval>& value, const Range& stated) {
  if (!value) return {};
  if (stated.contains(value->low) && stated.contains(value->high)) return Verdict::holds;
  return value->high < stated.low || value->low > stated.high ? Verdict::fails : Verdict::unclear;
}

std::string in_words(const Range& range, Unit unit) {
  std::string low = format_quantity(range.low, unit, 7);
  const std::string high = format_quantity(range.high, unit, 7);
  if (range.low == range.high) return low;
  if (range.high == infinity) return "at least " + low;
  return range.low == -infinity ? "at most " + high : fmt::format("{} to {}", low, high);
}

/// A figure that a paper prints to some digits is not promised to those digits.
Range widened(Range stated, Ratio tolerance) {
  if (std::isinf(stated.high - stated.low)) return stated;
  const double middle = (stated.low + stated.high) / 2;
  stated.low = std::min(stated.low, middle - tolerance * std::abs(middle));
  stated.high = std::max(stated.high, middle + tolerance * std::abs(middle));
  return stated;
}

std::string explanation(std::string text, const Claim& claim, const std::map<std::string, Results>& experiments) {
  for (const auto& [name, reading] : claim.evidence) {
    const Results& results = experiments.at(reading.experiment);
    const Unit unit = results.metric(reading.metric)->unit;
    for (const bool simulated : {true, false}) {
      const auto found = read(reading, results, simulated);
      text = replaced(text, fmt::format("{{{}{}}}", name, simulated ? "" : ".formula"),
                      found ? format_quantity(found->value, unit, 3) : "unknown");
    }
  }
  return text;
}

}  // namespace

Judgement judge(const Claim& claim, const std::map<std::string, Results>& experiments) {
  const auto formula = evaluate(claim, experiments, false);
  Judgement result{"", formula ? std::optional(formula->value) : std::nullopt, {}, {}, {}};
  if (claim.stated) {
    result.stated = in_words(*claim.stated, claim.unit);
    result.verdict = result.of_formula = within(formula, *claim.stated);
  }
  if (!claim.readings.empty()) {
    const Ratio tolerance = experiments.at(claim.readings.begin()->second.experiment).validation.tolerance;
    result.simulated = evaluate(claim, experiments, true);
    const Estimate estimate{Status::converged, 0, result.simulated};
    result.verdict = claim.stated ? within(result.simulated, widened(*claim.stated, tolerance))
                                  : compare(&estimate, result.formula, tolerance).verdict;
    if (!claim.stated) result.stated = fmt::format("the formula's, within {:g}%", 100 * tolerance);
  }
  if (!claim.lost.empty()) {
    result.verdict = Verdict::untestable;
    if (result.of_formula && !claim.has_printed_inputs) result.of_formula = Verdict::untestable;
  }
  const bool fails = result.verdict == Verdict::fails || result.of_formula == Verdict::fails;
  result.why = explanation(fails || !claim.lost.empty() ? claim.why : claim.because, claim, experiments);
  return result;
}

}  // namespace weft
