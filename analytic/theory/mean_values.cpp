#include "analytic/theory/mean_values.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analytic/theory/queueing.hpp"

namespace weft {
namespace {

constexpr int most_mva_rounds = 3000;
constexpr Ratio mva_settled = 1e-6;

/// The wait at each visit, by class.
using VisitWaits = std::vector<std::vector<Seconds>>;

std::vector<Ratio> utilisations_at(const QueueingNetwork& network, const std::vector<PerSecond>& rates) {
  std::vector<Ratio> shares(network.stations.size());
  for (std::size_t i = 0; i < rates.size(); ++i)
    for (const auto& visits : network.classes[i].visits) shares[visits.station] += rates[i] * visits.work;
  return shares;
}

/// Several servers are all busy less often than one that is as fast as all.
std::vector<double> residuals_at(const QueueingNetwork& network, const std::vector<Ratio>& utilisations) {
  std::vector<double> residuals;
  for (const auto& station : network.stations) {
    const Ratio load = std::clamp(utilisations[residuals.size()], 1e-12, 1.0);
    residuals.push_back(station.residual * (station.servers > 1 ? erlang_c(station.servers, load) / load : 1));
  }
  return residuals;
}

QueueingNetwork::Solution summed(const QueueingNetwork& network, const std::vector<PerSecond>& rates,
                                 const VisitWaits& waits) {
  QueueingNetwork::Solution solution{.utilisations = utilisations_at(network, rates)};
  for (const PerSecond rate : rates) solution.rounds += rate;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const Ratio share = rates[i] / solution.rounds;
    const auto& [delay, all_visits] = network.classes[i];
    solution.delay += share * delay;
    for (std::size_t j = 0; j < all_visits.size(); ++j)
      (network.stations[all_visits[j].station].is_reported_apart ? solution.wait_apart : solution.wait) +=
          share * all_visits[j].count * waits[i][j];
  }
  return solution;
}

/// With constant services the approximation can pass a station's capacity. Its classes then wait there for longer.
void keep_to_capacities(const QueueingNetwork& network, double customers, std::vector<PerSecond>& rates,
                        VisitWaits& waits) {
  const std::vector<Ratio> shares = utilisations_at(network, rates);
  const auto load = [&](const auto& visits) {
    return shares[visits.station] / network.stations[visits.station].efficiency;
  };
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const auto& all_visits = network.classes[i].visits;
    const auto fullest = std::ranges::max_element(all_visits, {}, load);
    if (fullest == all_visits.end() || load(*fullest) <= 1) continue;
    waits[i][static_cast<std::size_t>(fullest - all_visits.begin())] +=
        customers / rates[i] * (load(*fullest) - 1) / fullest->count;
    rates[i] /= load(*fullest);
  }
}

}  // namespace

QueueingNetwork::Solution QueueingNetwork::open(const std::vector<PerSecond>& rates) const {
  const std::vector<Ratio> shares = utilisations_at(*this, rates);
  const std::vector<double> residuals = residuals_at(*this, shares);
  std::vector<Seconds> in_service(stations.size());
  for (std::size_t i = 0; i < rates.size(); ++i)
    for (const Visits& visits : classes[i].visits)
      in_service[visits.station] += rates[i] * visits.square * residuals[visits.station];
  VisitWaits waits(classes.size());
  for (std::size_t i = 0; i < rates.size(); ++i)
    for (const Visits& visits : classes[i].visits) {
      const Ratio idle = stations[visits.station].efficiency - shares[visits.station];
      waits[i].push_back(idle > 0 ? in_service[visits.station] / idle : infinity);
    }
  return summed(*this, rates, waits);
}

QueueingNetwork::Solution QueueingNetwork::closed(double customers) const {
  VisitWaits waits;
  std::vector<PerSecond> rates;
  for (const Class& each : classes) {
    waits.emplace_back(each.visits.size());
    rates.push_back(customers / each.delay);
  }
  for (int round = 0; round < most_mva_rounds; ++round) {
    const std::vector<double> residuals = residuals_at(*this, utilisations_at(*this, rates));
    // An arrival finds the mean work of all customers but itself. For a moment, `waits` has its own class's.
    std::vector<Seconds> work(stations.size());
    for (std::size_t i = 0; i < classes.size(); ++i)
      for (std::size_t j = 0; const Visits& visits : classes[i].visits) {
        Seconds& own = waits[i][j++];
        own = rates[i] * (residuals[visits.station] * visits.square + visits.work * own) /
              stations[visits.station].efficiency;
        work[visits.station] += own;
      }
    Ratio change = 0;
    for (std::size_t i = 0; i < classes.size(); ++i) {
      Seconds cycle = classes[i].delay;
      for (std::size_t j = 0; const Visits& visits : classes[i].visits) {
        Seconds& wait = waits[i][j++];
        wait = work[visits.station] - wait / customers;
        cycle += visits.count * wait;
      }
      change = std::max(change, std::abs(std::exchange(rates[i], customers / cycle) * cycle / customers - 1));
    }
    if (change < mva_settled) break;
  }
  keep_to_capacities(*this, customers, rates, waits);
  return summed(*this, rates, waits);
}

}  // namespace weft
