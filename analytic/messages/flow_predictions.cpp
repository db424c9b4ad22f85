// How a `FlowGraph` turns a rule's waits into a prediction.

#include <algorithm>

#include "analytic/messages/bursts.hpp"
#include "analytic/messages/flow_graph.hpp"
#include "analytic/messages/percentiles.hpp"
#include "analytic/messages/slow_spells.hpp"
#include "platforms/channel_table.hpp"

namespace weft {
namespace {

constexpr Ratio trusted_share = 0.8;

void add_weighted(MessageLatency& latency, Flow flow, Flow births, const LatencyTerms& terms) {
  if (births.internal > 0) latency.internal.add(flow.internal / births.internal, terms);
  if (births.external > 0) latency.external.add(flow.external / births.external, terms);
}

}  // namespace

void FlowGraph::add_transfer(MessageLatency& latency, Flow flow, Seconds time) const {
  add_weighted(latency, flow, births, {.transfer = time});
}

MessageLatency FlowGraph::transfer(const std::vector<Seconds>& times) const {
  MessageLatency latency{.internal_share = births.internal / births.total()};
  add_transfer(latency, births, time_off_channels);
  for (std::size_t i = 0; i < orbits.size(); ++i) add_transfer(latency, orbits[i].flow * orbits[i].count, times[i]);
  return latency;
}

Prediction FlowGraph::mean_latency(const Solution& solution, MessageLatency lone, const StoreName& store) const {
  MessageLatency latency = lone;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    LatencyTerms terms;
    Seconds& on_the_way =
        turns[i].from != outside && orbits[turns[i].from].channel.into_gateway ? terms.store_wait : terms.blocking;
    (turns[i].from == outside ? terms.source_wait : on_the_way) = solution.waits[i];
    add_weighted(latency, turns[i].flow * turns[i].count, births, terms);
  }
  if (solution.saturated) latency.internal = latency.external = LatencyTerms::saturated();
  return latency.prediction(store);
}

void FlowGraph::add_bursts_and_percentiles(Prediction& prediction, PerSecond rate, Solution solution,
                                           const MessageLatency& lone, const StoreName& store) const {
  for (std::size_t i = solution.residuals.size(); i < orbits.size(); ++i)
    solution.residuals.push_back({solution.holding[i] / 2, solution.holding[i] * solution.holding[i] / 3});
  const std::vector<Moments> burst_waits = waits_for_bursts(*this, solution, rate);
  // The distribution takes the squares of times.
  if (const Seconds mean = prediction.metrics.at("latency"); !sample.kinds.empty() && mean > 1e-100 && mean < 1e100) {
    const LatencyDistribution latency(*this, solution, burst_waits);
    prediction.metrics.insert({{"latency_p50", latency.percentile(0.5)}, {"latency_p99", latency.percentile(0.99)}});
  }
  if (bursts)
    prediction.add_note("latency_p99", "the waits of one burst are taken as exponential, so its tail is rough");
  for (std::size_t i = 0; i < turns.size(); ++i) solution.waits[i] += burst_waits[i].mean;
  const Prediction means = mean_latency(solution, lone, store);
  for (const auto& [metric, value] : means.metrics) prediction.metrics[metric] = value;
  std::ranges::copy(means.details, prediction.details.begin());
}

Prediction FlowGraph::prediction(PerSecond rate, const Solution& solution, MessageLatency lone,
                                 const StoreName& store) const {
  Prediction result = mean_latency(solution, lone, store);
  if (!solution.note.empty()) result.add_note("latency", solution.note);
  if (solution.saturated && !sample.kinds.empty())
    result.metrics.insert({{"latency_p50", infinity}, {"latency_p99", infinity}});
  if (sample.sender_flow > 0 && std::isfinite(result.metrics.at("latency")))
    result.finish = [=, this](Prediction& rough) { add_bursts_and_percentiles(rough, rate, solution, lone, store); };

  ChannelTable table(groups);
  Detail bottleneck{tables::bottleneck, "", "utilisation", Unit::ratio, -1};
  for (std::size_t i = 0; i < orbits.size(); ++i) {
    const PerSecond messages = rate * orbits[i].flow.total();
    const Ratio utilisation = messages * solution.holding[i];
    for (const auto& [group, count] : orbits[i].count_by_group) table.add(group, count, utilisation, messages);
    if (utilisation > bottleneck.value) {
      bottleneck.item = orbits[i].label;
      bottleneck.value = utilisation;
    }
  }
  result.metrics["max_utilisation"] = solution.saturated ? infinity : bottleneck.value;
  if (!solution.saturated) {
    const auto fullest = std::ranges::max_element(solution.loads);
    if (fullest != solution.loads.end() && *fullest > bottleneck.value / busy_link && *fullest > busy_link)
      bottleneck.item = buffers_behind(orbits[static_cast<std::size_t>(fullest - solution.loads.begin())].label);
    std::ranges::copy(table.details(), std::back_inserter(result.details));
    result.details.push_back(bottleneck);
  }
  return result;
}

Prediction FlowGraph::under_blocking(PerSecond rate, const Solver& solve, const MessageLatency& lone,
                                     const StoreName& store) const {
  const std::optional<Solution> solution = solve(rate);
  if (!solution) return {.refusal = "its iteration does not settle"};
  Prediction result = prediction(rate, *solution, lone, store);
  if (!result.finish) return result;
  result.finish = [=, this](Prediction& rough) {
    constexpr Ratio share = 0.99;
    Solution whole = *solution;
    if (const auto lighter = solve(share * rate); lighter && !lighter->saturated)
      std::ranges::transform(whole.waits, waits_for_slow_spells(*this, *solution, *lighter, share, rate),
                             whole.waits.begin(), std::plus{});
    add_bursts_and_percentiles(rough, rate, whole, lone, store);
    if (const auto heavier = solve(rate / trusted_share); !heavier || heavier->saturated)
      rough.add_note("latency", "past 80% of its limit, a small error in that limit makes a large one in the latency");
  };
  return result;
}

}  // namespace weft
