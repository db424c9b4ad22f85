#include "analytic/theory/fair_shares.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace weft {
namespace {

constexpr std::size_t rate_steps = 96;
/// The lowest rate that is told apart, as a share of the slowest route's.
constexpr Ratio least_share = 1.0 / 256;
constexpr std::size_t most_flows = 100'000;
constexpr int most_iterations = 40;
constexpr Ratio little_change = 1e-4;
constexpr Ratio least_chance = 1e-9;
constexpr double negligible_log = 16;

Ratio normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// The mean of what a normal variable has above a level.
double mean_above(double level, double mean, double deviation) {
  if (deviation == 0) return std::max(0.0, mean - level);
  const double z = (mean - level) / deviation;
  return deviation * (z * normal_below(z) + std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi));
}

/// For each rate of a rising grid: the chance of at least that rate.
using Chances = std::array<Ratio, rate_steps>;

class FairShares {
 public:
  FairShares(const std::vector<SharedLink>& links, const std::vector<SharedRoute>& routes)
      : links_(&links), routes_(&routes) {
    const auto [slowest, fastest] = std::ranges::minmax_element(routes, {}, &SharedRoute::lone_rate);
    for (std::size_t step = 0; step < rate_steps; ++step)
      rates_[step] = fastest->lone_rate * std::pow(least_share * slowest->lone_rate / fastest->lone_rate,
                                                   1 - static_cast<double>(step) / (rate_steps - 1));
    Chances certain;
    certain.fill(1);
    while_sending_.assign(links.size(), certain);
    on_arrival_ = while_sending_;
  }

  std::vector<Stretch> solve() {
    for (int round = 0; round < most_iterations; ++round)
      if (iterate() < little_change) break;
    std::vector<Stretch> stretches;
    for (const SharedRoute& route : *routes_) {
      const auto itself = [](BytesPerSecond rate) { return rate; };
      const auto inverse = [](BytesPerSecond rate) { return 1 / rate; };
      // No flow does better than on its fullest link alone.
      double least = 1;
      for (const std::uint32_t link : route.links)
        least = std::max(least, route.lone_rate / ((*links_)[link].capacity - (*links_)[link].offered));
      stretches.push_back({std::max(least, mean(alone(route), itself) / mean(along(route, while_sending_), itself)),
                           std::max(least, mean(along(route, on_arrival_), inverse) / mean(alone(route), inverse))});
    }
    return stretches;
  }

 private:
  template <class Function>
  [[nodiscard]] double mean(const Chances& chances, const Function& function) const {
    double sum = function(rates_[0]);
    for (std::size_t step = 1; step < rate_steps; ++step)
      sum += chances[step] * (function(rates_[step]) - function(rates_[step - 1]));
    return sum;
  }

  /// The chance of at least a step's rate, if the rate is shared between its two neighbours on the grid.
  [[nodiscard]] Ratio reaches(BytesPerSecond rate, std::size_t step) const {
    return step == 0 ? 1 : std::clamp((rate - rates_[step - 1]) / (rates_[step] - rates_[step - 1]), 0.0, 1.0);
  }

  [[nodiscard]] Chances alone(const SharedRoute& route) const {
    Chances chances;
    for (std::size_t step = 0; step < rate_steps; ++step) chances[step] = reaches(route.lone_rate, step);
    return chances;
  }

  /// Of the least share that a route's links give.
  [[nodiscard]] Chances along(const SharedRoute& route, const std::vector<Chances>& by_link) const {
    Chances chances = alone(route);
    for (std::size_t hop = 0; hop < route.links.size(); ++hop) {
      const Chances& own = by_link[route.links[hop]];
      for (std::size_t step = 0; step < rate_steps; ++step)
        chances[step] *= hop == 0 ? own[step] : std::min(1.0, own[step] / by_link[route.overlaps[hop - 1]][step]);
    }
    for (std::size_t step = 1; step < rate_steps; ++step) chances[step] = std::min(chances[step], chances[step - 1]);
    return chances;
  }

  /// Returns the largest change of any chance.
  Ratio iterate() {
    std::vector<Chances> elsewhere(links_->size());
    std::vector<double> weights(links_->size());
    for (const SharedRoute& route : *routes_) {
      const Chances whole = along(route, while_sending_);
      const Chances most = alone(route);
      for (const auto* part : {&route.links, &route.overlaps})
        for (const std::uint32_t link : *part) {
          weights[link] += route.share;
          for (std::size_t step = 0; step < rate_steps; ++step)
            elsewhere[link][step] += route.share * std::min(most[step], whole[step] / while_sending_[link][step]);
        }
    }
    Ratio change = 0;
    for (std::size_t link = 0; link < links_->size(); ++link) {
      if (weights[link] == 0 || (*links_)[link].offered <= 0) continue;
      for (Ratio& chance : elsewhere[link]) chance /= weights[link];
      const Chances before = while_sending_[link];
      share_out(link, elsewhere[link]);
      for (std::size_t step = 0; step < rate_steps; ++step)
        change = std::max(change, std::abs(while_sending_[link][step] - before[step]));
    }
    return change;
  }

  /// What another flow takes of a link that allows it a rate, where its other links may allow less.
  struct Taken {
    BytesPerSecond mean;
    double square;

    [[nodiscard]] double variance() const { return std::max(0.0, square - mean * mean); }
  };

  [[nodiscard]] std::array<Taken, rate_steps> taken_by_rate(const Chances& elsewhere) const {
    std::array<Taken, rate_steps> taken{{{rates_[0], rates_[0] * rates_[0]}}};
    for (std::size_t step = 1; step < rate_steps; ++step) {
      const BytesPerSecond more = elsewhere[step] * (rates_[step] - rates_[step - 1]);
      taken[step] = {taken[step - 1].mean + more, taken[step - 1].square + more * (rates_[step] + rates_[step - 1])};
    }
    return taken;
  }

  /// The number of flows is a birth-death process. Together they send what their other links allow, which is taken as
  /// normal, or else the capacity. The chances are up to a factor.
  [[nodiscard]] static std::vector<Ratio> chances_of_flows(const SharedLink& link, Taken unhindered) {
    std::vector<double> logs{0};
    double highest = 0;
    while (logs.back() > highest - negligible_log && logs.size() < most_flows) {
      const auto flows = static_cast<double>(logs.size());
      const BytesPerSecond wanted = flows * unhindered.mean;
      const double deviation = flows == 1 ? 0 : std::sqrt(flows * unhindered.variance());
      const BytesPerSecond sent =
          std::max(wanted - mean_above(link.capacity, wanted, deviation), std::min(link.capacity, unhindered.mean));
      highest = std::max(highest, logs.emplace_back(logs.back() + std::log(link.offered / sent)));
    }
    for (double& value : logs) value = std::exp(value - highest);
    return logs;
  }

  /// A flow gets a rate if that fits beside what the others take when they are held to it too.
  void share_out(std::size_t link, const Chances& elsewhere) {
    const BytesPerSecond capacity = (*links_)[link].capacity;
    const auto taken = taken_by_rate(elsewhere);
    const std::vector<Ratio> flows = chances_of_flows((*links_)[link], taken.back());
    Chances sending{};
    Chances arriving{};
    for (std::size_t count = 0; count + 1 < flows.size(); ++count) {
      const auto others = static_cast<double>(count);
      for (std::size_t step = 0; step < rate_steps; ++step) {
        Ratio chance = count == 0 ? 1 : reaches(capacity / (others + 1), step);
        if (chance < 1) {
          const auto need = [&](std::size_t at) { return rates_[at] + others * taken[at].mean; };
          // The grid's step blurs the need as a uniform error would.
          const double variance = others * taken[step].variance() + std::pow(need(step) - need(step - 1), 2) / 12;
          chance = std::max(chance,
                            normal_below((capacity - std::midpoint(need(step - 1), need(step))) / std::sqrt(variance)));
        }
        if (chance < least_chance) break;
        arriving[step] += flows[count] * chance;
        sending[step] += (others + 1) * flows[count + 1] * chance;
      }
    }
    for (std::size_t step = 0; step < rate_steps; ++step) {
      while_sending_[link][step] =
          std::midpoint(while_sending_[link][step], std::max(least_chance, sending[step] / sending[0]));
      on_arrival_[link][step] = std::max(least_chance, arriving[step] / arriving[0]);
    }
  }

  const std::vector<SharedLink>* links_;
  const std::vector<SharedRoute>* routes_;
  std::array<BytesPerSecond, rate_steps> rates_{};
  // By link: of the share that it gives a flow.
  std::vector<Chances> while_sending_;
  std::vector<Chances> on_arrival_;
};

}  // namespace

std::vector<Stretch> stretches_of(const std::vector<SharedLink>& links, const std::vector<SharedRoute>& routes) {
  return FairShares(links, routes).solve();
}

}  // namespace weft
