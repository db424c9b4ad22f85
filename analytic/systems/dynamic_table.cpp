#include "analytic/systems/dynamic_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analytic/table/sizes.hpp"
#include "analytic/table/table_chain.hpp"
#include "core/text.hpp"

namespace weft::dynamic_table {
namespace {

/// Generated churn is counted on a sample of its own, of about this many events, which is the same in every run.
constexpr std::size_t sampled_events = 500'000;
constexpr std::size_t most_sampled_spans = 1000;

/// Churn without its times: what the thesis's count of reshuffles needs.
struct Census {
  std::vector<std::vector<std::size_t>> spans;  ///< The number available at the start and after each event.
  std::size_t events = 0;
  Seconds time = 0;
  Seconds machine_time = 0;
  Seconds span = 0;

  void add(Churn churn, std::size_t most_events) {
    std::vector<std::size_t>& levels = spans.emplace_back(1, churn.initial());
    span = churn.span();
    Seconds last = 0;
    while (last < span && levels.size() < most_events) {
      const auto event = churn.next();
      const Seconds now = event ? event->time : span;
      machine_time += (now - std::exchange(last, now)) * static_cast<double>(levels.back());
      if (event) levels.push_back(event->joins ? levels.back() + 1 : levels.back() - 1);
    }
    events += levels.size();
    time += last;
  }

  [[nodiscard]] double reshuffles(Ratio fraction) const {
    double count = 0;
    for (const auto& levels : spans) {
      std::size_t active = first_size(levels.front(), fraction);
      for (std::size_t i = 1; i < levels.size(); ++i) {
        const std::size_t size = size_after(levels[i] > levels[i - 1], levels[i], active, fraction);
        count += std::exchange(active, size) != size ? 1 : 0;
      }
    }
    return count * (span / time);
  }

  [[nodiscard]] double fewest() const {
    double sum = 0;
    for (const auto& levels : spans) sum += static_cast<double>(std::ranges::min(levels));
    return sum / static_cast<double>(spans.size());
  }
};

Census census_of(const Parameters& parameters) {
  Census census;
  if (parameters.churn == ChurnKind::trace) {
    census.add(Churn::replayed(parameters), std::numeric_limits<std::size_t>::max());
    return census;
  }
  while (census.events < sampled_events && census.spans.size() < most_sampled_spans)
    census.add(Churn::generated(ChurnLaw::of(parameters), parameters.duration, Random(0, census.spans.size())),
               4 * sampled_events);
  return census;
}

// Techopitayakul, §4.3.
Curve published(const Parameters& parameters, const Fabric& fabric) {
  if (parameters.policy == Policy::adaptive) return no_prediction("it does not cover the adaptive policy");
  return [parameters, census = census_of(parameters),
          link = std::ranges::min(fabric.channels, {}, &Channel::bandwidth)](Ratio fraction) {
    const bool is_static = parameters.policy == Policy::fewest;
    const double available = census.machine_time / census.time;
    const double active = is_static ? census.fewest() : fraction * available;
    const double reshuffles = is_static ? 0 : parameters.counted_reshuffles.value_or(census.reshuffles(fraction));
    const Seconds cost = parameters.costs == Costs::network ? link.delay + link.occupancy(parameters.shard_size())
                                                            : parameters.stated_reshuffle_time();
    return Prediction{.metrics = {{"work", std::pow(active, parameters.alpha) * (census.span - reshuffles * cost)},
                                  {"reshuffle_rate", reshuffles / census.span},
                                  {"reshuffles", reshuffles},
                                  {"mean_active", active},
                                  {"mean_available", available}}};
  };
}

/// The adaptive policy climbs toward the best of the fractions that it can reach by squares and square roots.
Curve refined(const Parameters& parameters, const Fabric& fabric) {
  if (parameters.policy != Policy::adaptive) return table_chain(parameters, fabric);
  return [fixed = table_chain(parameters, fabric)](Ratio fraction) {
    constexpr int most_steps = 12;
    const auto work_of = [](const Prediction& found) { return found.metrics.empty() ? 0 : found.metrics.at("work"); };
    fraction = std::min(fraction, 0.99);
    Prediction best = fixed(fraction);
    for (const double power : {2.0, 0.5}) {
      for (int step = 0; step < most_steps; ++step) {
        Prediction next = fixed(std::pow(fraction, power));
        if (work_of(next) <= work_of(best)) break;
        best = std::move(next);
        fraction = std::pow(fraction, power);
      }
    }
    // The policy wanders round that fraction, which matters little for these, and much for the counts.
    std::erase_if(best.metrics, [](const auto& metric) {
      return !is_one_of(metric.first, {"work", "mean_available", "hit_ratio", "lookup_time"});
    });
    best.notes = {{"work", fmt::format("the adaptive policy is taken to stay at its best fraction, {:.3f}", fraction)}};
    return best;
  };
}

}  // namespace

std::vector<Model<Parameters>> models() {
  return {{"published", "The thesis's §4.3: the mean size, for the time that counted reshuffles leave", published},
          {"refined", "A Markov chain on the numbers of available and active machines", refined}};
}

}  // namespace weft::dynamic_table
