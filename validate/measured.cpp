#include "validate/measured.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace weft {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Comparison against_measured(const Results& results, const PointResult& point, const Measured& measured,
                            const std::string& source) {
  const auto value = value_at(point, source, measured.metric);
  if (!value) return {};
  if (measured.value == 0) return {.verdict = value->value == 0 ? Verdict::holds : Verdict::fails};
  const auto error_of = [&](double each) { return each / measured.value - 1; };
  const Interval error{error_of(value->value), error_of(value->low), error_of(value->high)};
  const Ratio tolerance = results.validation.tolerance;
  Verdict verdict = Verdict::unclear;
  if (error.low >= -tolerance && error.high <= tolerance) verdict = Verdict::holds;
  if (error.low > tolerance || error.high < -tolerance) verdict = Verdict::fails;
  if (source == simulation && point.estimate(measured.metric)->is_tentative) verdict = Verdict::unclear;
  return {error, verdict};
}

std::vector<MeasuredAt> measurements_at(std::span<const PointResult* const> points) {
  std::vector<MeasuredAt> rows;
  for (const PointResult* point : points)
    for (const Measured& measured : point->measured)
      if (!measured.is_derived) rows.push_back({point, &measured});
  return rows;
}

std::vector<MeasuredAt> measurements_in(const Results& results) {
  std::vector<const PointResult*> points;
  for (const PointResult& point : results.points) points.push_back(&point);
  return measurements_at(points);
}

std::optional<ErrorSummary> summarise(const Results& results, std::span<const MeasuredAt> rows,
                                      const std::string& source) {
  ErrorSummary summary{};
  std::vector<Ratio> sizes;
  for (const auto& [point, measured] : rows) {
    const Comparison found = against_measured(results, *point, *measured, source);
    if (!found.error) continue;
    sizes.push_back(std::abs(found.error->value));
    if (found.verdict == Verdict::holds) ++summary.holding;
    if (sizes.back() >= std::abs(summary.worst))
      std::tie(summary.worst, summary.worst_at) = std::pair(found.error->value, point);
  }
  if (sizes.empty()) return {};
  summary.count = sizes.size();
  summary.median = median_of(sizes);
  summary.mean = std::reduce(sizes.begin(), sizes.end()) / static_cast<double>(sizes.size());
  return summary;
}

std::vector<MeasuredAt> far_from_neighbours(const Results& results, const PointCurve& curve,
                                            const std::string& source) {
  constexpr std::size_t neighbourhood = 5;
  std::map<std::string, std::vector<std::pair<MeasuredAt, double>>> log_ratios;  // By metric.
  for (const MeasuredAt& row : measurements_at(curve.points))
    if (const auto error = against_measured(results, *row.point, *row.measured, source).error)
      if (const double log_ratio = std::log1p(error->value); std::isfinite(log_ratio))
        log_ratios[row.measured->metric].emplace_back(row, log_ratio);
  std::vector<MeasuredAt> far;
  for (const auto& [metric, rows] : log_ratios) {
    for (std::size_t i = 0; i < rows.size() && rows.size() >= neighbourhood; ++i) {
      const std::size_t first = std::min(i - std::min(i, neighbourhood / 2), rows.size() - neighbourhood);
      const auto near = std::span(rows).subspan(first, neighbourhood) | std::views::values;
      if (std::abs(rows[i].second - median_of({near.begin(), near.end()})) > std::log(1.5))
        far.push_back(rows[i].first);
    }
  }
  return far;
}

std::optional<Ratio> share_of_bound(const MeasuredAt& row) {
  for (const auto& [model, prediction] : row.point->predictions)
    for (const Detail& bound : row.point->table(model, tables::bound))
      if (bound.item == row.measured->metric && bound.value > 0 && row.measured->value > 0)
        return bound.quantity == "least" ? bound.value / row.measured->value : row.measured->value / bound.value;
  return {};
}

std::optional<Ratio> final_share_of_bound(std::span<const MeasuredAt> curve) {
  if (curve.empty()) return {};
  const auto has_half_the_load = [&](const MeasuredAt& row) {
    return row.point->load <= 0.6 * curve.back().point->load;
  };
  const auto backwards = curve | std::views::reverse;
  const auto before = std::ranges::find_if(backwards, has_half_the_load);
  const auto last = share_of_bound(curve.back());
  const auto earlier = before == backwards.end() ? std::nullopt : share_of_bound(*before);
  return last && earlier && *last <= 1.15 * *earlier ? last : std::nullopt;
}

}  // namespace weft
