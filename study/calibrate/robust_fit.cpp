#include "study/calibrate/robust_fit.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

/// A row that is much further off than this counts as an outlier.
constexpr double usual_log_ratio = 0.1;
/// No measurement is taken as more exact.
constexpr double least_scatter = 0.01;

// Each loss is of a log ratio in units of the usual one.
/// It has one minimum, wherever the search starts.
double soft_absolute_loss(double ratio) { return 2 * (std::hypot(1, ratio) - 1); }
/// It lets go of outliers.
double cauchy_loss(double ratio) { return std::log1p(ratio * ratio); }

// The solver knows no bounds, so it moves a coordinate of which the value is a square, or a sine's square.
double value_at(const FittedKey& key, double coordinate) {
  const Range& range = key.declared->range;
  const double least = range.low + (range.excludes_low ? 1e-9 * key.typical : 0);
  if (range.high == infinity) return least + key.typical * coordinate * coordinate;
  return std::lerp(least, range.excludes_high ? range.high * (1 - 1e-9) : range.high,
                   std::pow(std::sin(coordinate), 2));
}

/// It keeps clear of the bounds, where the value would not respond.
double coordinate_of(const FittedKey& key) {
  const Range& range = key.declared->range;
  if (range.high == infinity) return std::sqrt(std::max(0.1, (key.value - range.low) / key.typical));
  const double span = range.high - range.low;
  return std::asin(
      std::sqrt(std::clamp((key.value - range.low) / span, std::min(0.02, 0.1 * key.typical / span), 0.98)));
}

void minimise(std::vector<FittedKey>& keys, const LogRatios& log_ratios, double (*loss)(double)) {
  std::vector<FittedKey*> free;
  Numbers start;
  for (FittedKey& key : keys) {
    if (!key.is_determined) continue;
    free.push_back(&key);
    start.push_back(coordinate_of(key));
  }
  if (free.empty()) return;
  const auto move_to = [&](const Numbers& coordinates) {
    for (std::size_t i = 0; i < free.size(); ++i) free[i]->value = value_at(*free[i], coordinates[i]);
  };
  const auto residuals = [&](const Numbers& coordinates) {
    move_to(coordinates);
    Numbers ratios = log_ratios(values_of(keys));
    for (double& ratio : ratios) ratio = std::copysign(std::sqrt(loss(ratio / usual_log_ratio)), ratio);
    return ratios;
  };
  move_to(least_squares(residuals, start));
}

/// How the log ratios respond to the key, with outliers weighed as the loss weighs them.
Numbers response_to(const FittedKey& key, const Values& values, const Numbers& ratios, const LogRatios& log_ratios) {
  double step = 1e-3 * std::max(key.value, key.typical);
  if (!key.declared->range.contains(key.value + step)) step = -step;
  Values moved = values;
  moved[key.declared->key] = key.value + step;
  Numbers response = log_ratios(moved);
  for (std::size_t row = 0; row < ratios.size(); ++row)
    response[row] = (response[row] - ratios[row]) / step / std::hypot(1, ratios[row] / usual_log_ratio);
  return response;
}

/// The median's size gives a normal scatter's deviation.
double scatter_of(Numbers ratios) {
  std::ranges::sort(ratios, {}, [](double ratio) { return std::abs(ratio); });
  return std::max(least_scatter, 1.4826 * std::abs(ratios[ratios.size() / 2]));
}

/// Sets the standard errors. Returns whether all keys that were fitted are determined.
bool judge(std::vector<FittedKey>& keys, const LogRatios& log_ratios) {
  const Values values = values_of(keys);
  const Numbers ratios = log_ratios(values);
  const double scatter = scatter_of(ratios);
  std::vector<Numbers> responses;
  std::vector<FittedKey*> kept;
  for (FittedKey& key : keys) {
    if (!key.is_determined) continue;
    Numbers response = response_to(key, values, ratios, log_ratios);
    const double scale = key.declared->range.contains(0) ? std::max(key.value, key.typical) : key.value;
    key.is_determined = scatter < 0.5 * scale * length_apart_from(response, responses);
    if (!key.is_determined) continue;
    responses.push_back(std::move(response));
    kept.push_back(&key);
  }
  for (std::size_t i = 0; i < kept.size(); ++i) {
    std::vector<Numbers> others = responses;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    kept[i]->standard_error = scatter / length_apart_from(responses[i], others);
  }
  return kept.size() == values.size();
}

struct FittedKeys {
  std::vector<FittedKey> keys;
  double loss = 0;
};

bool has_other_efficiencies(const std::vector<FittedKey>& keys, const std::vector<FittedKey>& others) {
  constexpr Ratio far = 0.2;
  return !std::ranges::equal(keys, others, [](const FittedKey& key, const FittedKey& other) {
    return key.declared->unit != Unit::ratio || !key.is_determined ||
           std::abs(other.value - key.value) < far * key.value;
  });
}

}  // namespace

Values values_of(const std::vector<FittedKey>& keys) {
  Values values;
  for (const FittedKey& key : keys)
    if (key.is_determined) values[key.declared->key] = key.value;
  return values;
}

void fit_robustly(std::vector<FittedKey>& keys, const LogRatios& log_ratios) {
  do {
    minimise(keys, log_ratios, soft_absolute_loss);
    minimise(keys, log_ratios, cauchy_loss);
  } while (!judge(keys, log_ratios));
  for (FittedKey& key : keys) {
    const Range& range = key.declared->range;
    const bool is_at_bound = !range.excludes_low && key.value - range.low < 0.01 * key.standard_error;
    const double rounded = is_at_bound ? range.low : round_to_digits(key.value, 4);
    if (range.contains(rounded)) key.value = rounded;
    if (!key.is_determined) key.value = key.before;
  }
}

std::optional<Values> fit_from_several_starts(std::vector<FittedKey>& keys, const LogRatios& log_ratios) {
  constexpr Ratio low_start = 0.2;
  constexpr double deviations = 3;
  std::vector<FittedKeys> fits{{keys}};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].declared->unit != Unit::ratio || !keys[i].declared->range.contains(low_start * keys[i].value)) continue;
    // It is first fitted alone, or a step of all keys could take it back to where it has no effect.
    std::vector<FittedKey> alone{keys[i]};
    alone.front().value *= low_start;
    minimise(alone, log_ratios, soft_absolute_loss);
    fits.emplace_back(FittedKeys{keys}).keys[i].value = alone.front().value;
  }
  for (FittedKeys& fit : fits) {
    fit_robustly(fit.keys, log_ratios);
    for (const double ratio : log_ratios(values_of(fit.keys))) fit.loss += cauchy_loss(ratio / usual_log_ratio);
  }
  std::ranges::stable_sort(fits, {}, &FittedKeys::loss);
  keys = fits.front().keys;
  const double margin = std::pow(deviations * scatter_of(log_ratios(values_of(keys))) / usual_log_ratio, 2);
  for (const FittedKeys& fit : fits)
    if (fit.loss < fits.front().loss + margin && has_other_efficiencies(keys, fit.keys)) return values_of(fit.keys);
  return {};
}

}  // namespace weft
