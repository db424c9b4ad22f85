// Solves the thesis's chains, whose probabilities depend on their own steady state.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "analytic/coherence/models.hpp"
#include "analytic/coherence/thesis_chains.hpp"
#include "platforms/systems/shared_memory.hpp"

namespace weft::shared_memory {
namespace {

using namespace thesis;

constexpr int most_rounds = 1000;

Residence residence_of(const Chain& chain, int state) {
  for (const Residence& row : chain.residences)
    if (std::ranges::find(row.states, state) != row.states.end()) return row;
  return {{}, 0};
}

ActivityTimes times_along(const Chain& chain, const std::vector<Branch>& branches) {
  ActivityTimes times;
  for (const auto& [probability, states] : branches)
    for (const int state : states)
      times[residence_of(chain, state).activity] += probability * residence_of(chain, state).time * microsecond;
  return times;
}

Ratio own_turn(const Chain& chain) {
  Ratio rest = 1;
  for (const Branch& branch : chain.serving) rest -= branch.probability;
  return std::max(0.0, rest);
}

/// Every path returns to state 1, so the stationary distribution goes by the visits between two returns.
Steady steady_state(const Chain& chain, const Symbols& v) {
  std::map<int, double> visits{{1, 1}, {chain.private_access, own_turn(chain) * (1 - v.s)}};
  const auto pass = [&](Ratio chance, const std::vector<Branch>& branches) {
    for (const auto& [probability, states] : branches)
      for (const int state : states) visits[state] += chance * probability;
  };
  pass(1, chain.serving);
  pass(own_turn(chain) * v.s * v.r, chain.read);
  pass(own_turn(chain) * v.s * v.w, chain.write);
  double cycle = 0;
  for (const auto& [state, count] : visits) cycle += count * residence_of(chain, state).time;
  Steady steady;
  for (const auto& [state, count] : visits) {
    steady.escapes[state] = count / cycle;
    steady.shares[state] = count / cycle * residence_of(chain, state).time;
  }
  return steady;
}

Prediction predict(const Parameters& parameters, std::size_t nodes, Seconds tau) {
  if (const std::string flaw = DrawnSharing(parameters, nodes).flaw(); !flaw.empty()) return {.refusal = flaw};
  const Symbols v(parameters, nodes, tau);
  const auto chain_after =
      std::array{ring_uma, ring_numa, mesh_numa}.at(static_cast<std::size_t>(parameters.architecture));
  // §4.4.1: some probabilities depend on the steady state, so iterate.
  Chain chain = chain_after(v, {});
  Steady steady = steady_state(chain, v);
  for (int round = 0;; ++round) {
    if (round == most_rounds)
      return {.refusal = fmt::format("its iteration does not settle in {} rounds", most_rounds)};
    chain = chain_after(v, steady);
    const Ratio before = std::exchange(steady, steady_state(chain, v)).shares.at(1);
    if (std::abs(steady.shares.at(1) - before) <= 1e-12 * before) break;
  }

  const ActivityTimes read = times_along(chain, chain.read);
  const ActivityTimes write = times_along(chain, chain.write);
  ActivityTimes access;
  access.add(v.r, read);
  access.add(v.w, write);
  const Bytes sent = parameters.control_size * Steady::sum(steady.escapes, chain.send_control) +
                     (parameters.control_size + parameters.line_size) * Steady::sum(steady.escapes, chain.send_line);
  const double filled = v.n * sent / microsecond / parameters.bandwidth;  // Eq. 23, which may pass 1.
  Prediction result{.metrics = {{"access_time", access.total()},
                                {"read_time", read.total()},
                                {"write_time", write.total()},
                                {"mips", mips(parameters, nodes, access.total())},
                                {"network_utilisation", filled},
                                {"wavelengths_filled", filled}}};
  if (parameters.has_token())
    result.metrics.insert({{"token_wait", access[Activity::token_wait]}, {"blocked_share", chain.read[1].probability}});
  const Seconds per_share = microsecond / steady.escapes.at(2);
  result.details =
      access.details({{"private work", Steady::sum(steady.shares, {1, chain.private_access}) * per_share},
                      {"serving others", times_along(chain, chain.serving).total() / (own_turn(chain) * v.s)}});
  for (const auto& [state, share] : steady.shares)
    result.details.push_back({"chain", fmt::format("state {}", state), "share of time", Unit::ratio, share});
  return result;
}

/// One lap on the rings, and the mean path between two nodes on the mesh.
Seconds tau_of(const Parameters& parameters, const Fabric& fabric, const LightPaths& paths) {
  const double nodes = paths.nodes();
  if (parameters.has_token()) {
    const bool on_grid = parameters.topology.empty() && parameters.layout == Layout::grid;
    if (!on_grid) return paths.lap();
    Seconds spacing = 0;
    for (const Channel& fibre : fabric.channels) spacing += fibre.delay / static_cast<double>(fabric.channels.size());
    return nodes * (spacing + parameters.interface_time);
  }
  Seconds sum = 0;
  for (NodeId from = 0; from < paths.nodes(); ++from)
    for (NodeId to = 0; to < paths.nodes(); ++to) sum += paths(from, to).time;
  return sum / (nodes * (nodes - 1));
}

}  // namespace

Curve published(const Parameters& parameters, const Fabric& fabric) {
  const LightPaths paths(parameters, fabric);
  return [parameters, nodes = fabric.nodes.size(), bandwidth = paths.mean_bandwidth(),
          tau = tau_of(parameters, fabric, paths)](Ratio share) {
    Parameters at = parameters;
    at.bandwidth = bandwidth;  // A platform file overrides the key.
    at.share = share;
    return predict(at, nodes, tau);
  };
}

}  // namespace weft::shared_memory
