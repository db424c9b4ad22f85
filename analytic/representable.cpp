#include "analytic/representable.hpp"

#include <algorithm>
#include <cmath>

namespace weft {

Curve only_representable(Curve curve, bool can_saturate) {
  return [curve = std::move(curve), can_saturate](double load) {
    constexpr const char* why = "the parameters are too large or too small for its arithmetic";
    Prediction prediction = curve(load);
    const auto is_lost = [&](const auto& metric) {
      return std::isnan(metric.second) || (std::isinf(metric.second) && !can_saturate);
    };
    for (const auto& metric : prediction.metrics)
      if (is_lost(metric)) prediction.notes[metric.first] = why;
    if (std::erase_if(prediction.metrics, is_lost) > 0 && prediction.metrics.empty()) return Prediction{.refusal = why};
    return prediction;
  };
}

Seconds time_unit_for(const std::vector<Seconds>& times) {
  const Seconds longest = times.empty() ? 0 : std::ranges::max(times);
  return std::isnormal(longest) ? std::ldexp(1.0, std::ilogb(longest)) : 1;
}

}  // namespace weft
