#include "validate/claim.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "validate/peak.hpp"

namespace weft {
namespace {

constexpr const char* paper_model = "published";
constexpr Ratio formula_tolerance = 0.05;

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

std::optional<Interval> read(const Reading& reading, const Results& results, bool simulated) {
  std::vector<Sample> samples;
  for (const PointResult& point : results.points) {
    if (!std::ranges::all_of(reading.at, [&](const auto& at) { return matches(results, point, at.first, at.second); }))
      continue;
    const auto measured = point.interval(reading.metric);
    const auto predicted = point.predicted(paper_model, reading.metric);
    if ((simulated || reading.take == Reading::Take::heaviest) && !measured) continue;
    const double* x = point.coordinates.empty() ? nullptr : std::get_if<double>(&point.coordinates.back());
    const double place = x != nullptr ? *x : point.load;
    if (simulated)
      samples.push_back({place, *measured});
    else if (predicted)
      samples.push_back({place, {*predicted, *predicted, *predicted}});
  }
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

}  // namespace

Judgement judge(const Claim& claim, const std::map<std::string, Results>& experiments) {
  const auto formula = evaluate(claim, experiments, false);
  const auto simulated = claim.readings.empty() ? std::nullopt : evaluate(claim, experiments, true);
  Judgement result{fmt::format("the formula's, within {:g}%", 100 * formula_tolerance),
                   formula ? std::optional(formula->value) : std::nullopt,
                   simulated,
                   {},
                   {}};
  if (claim.stated) {
    result.stated = in_words(*claim.stated, claim.unit);
    result.of_formula = within(formula, *claim.stated);
    result.verdict = claim.readings.empty() ? result.of_formula : within(simulated, *claim.stated);
  } else {
    const Estimate estimate{Status::converged, 0, simulated};
    result.verdict = compare(&estimate, result.formula, formula_tolerance).verdict;
  }
  return result;
}

}  // namespace weft
