// Taniguchi's chains, with the thesis's numbers for states and equations. Times are in microseconds, because eqs. 11
// and 15 to 22 use rates as probabilities.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "analytic/coherence/models.hpp"
#include "platforms/platform.hpp"
#include "platforms/systems/shared_memory.hpp"

namespace weft::shared_memory {
namespace {

constexpr Seconds microsecond = 1e-6;
constexpr int most_rounds = 1000;

using States = std::vector<int>;

/// States that a processor passes, and the probability that it does.
struct Branch {
  Ratio probability;
  States states;
};

/// A row of table 3, for states that differ only in their place.
struct Residence {
  States states;
  double time;
  Activity activity = Activity::cache;
};

struct Chain {
  std::vector<Residence> residences;  ///< States that are not listed take no time.
  std::vector<Branch> read;
  std::vector<Branch> write;
  std::vector<Branch> serving;  ///< From state 1, in place of an access of its own.
  int private_access;
  States send_control;  ///< Eq. 23's V.
  States send_line;
};

/// The thesis's symbols.
struct Symbols {
  Symbols(const Parameters& parameters, std::size_t nodes, Seconds tau_seconds)
      : n(static_cast<double>(nodes)),
        h(parameters.hit_ratio),
        r(parameters.read_ratio),
        s(parameters.share),
        t0(parameters.instruction_time / microsecond),
        t1(parameters.cache_time / microsecond),
        t2(parameters.memory_time / microsecond),
        t3(parameters.interface_time / microsecond),
        tau(tau_seconds / microsecond),
        p_c(DrawnSharing(parameters, nodes).clean),
        p_d(DrawnSharing(parameters, nodes).dirty),
        line_share(parameters.line_size / parameters.cache_size) {}

  double n, h, r, s, t0, t1, t2, t3, tau, p_c, p_d, line_share;  // NOLINT(readability-isolate-declaration)
  double m = 1 - h;
  double w = 1 - r;
  double p_i = 1 - p_c - p_d;
  double p_x = std::pow(1 - (h * p_c * w + m * (1 - p_d) * w), n - 1);  // Eqs. 7 and 8.
};

/// A chain's steady state.
struct Steady {
  std::map<int, Ratio> shares;    ///< Eq. 1.
  std::map<int, double> escapes;  ///< Eq. 2.

  [[nodiscard]] static double sum(const std::map<int, double>& values, const States& states) {
    double total = 0;
    for (const int state : states) total += values.contains(state) ? values.at(state) : 0;
    return total;
  }
};

/// Eqs. 9, 10, 13 and 14.
Ratio blocking(const Symbols& v, const Steady& last, const States& accessing) {
  return 1 - std::pow(1 - v.line_share * Steady::sum(last.shares, accessing), v.n - 1);
}

using enum Activity;

Chain ring_uma(const Symbols& v, const Steady& last) {
  const Ratio p_b = blocking(v, last, {10, 19, 20, 21, 25, 34});
  const Ratio p_q = v.p_d * Steady::sum(last.escapes, {10, 25});
  return {
      .residences = {{{1}, v.t0},
                     {{4, 6, 31}, v.t1},
                     {{32}, v.t1 + v.m * v.t2},
                     {{33}, v.t1 + v.t2},
                     {{12, 16, 30}, v.t2, memory},
                     {{3, 9, 18, 22, 24}, 2 * v.tau, blocked},
                     {{8, 17, 23}, v.tau / 2, token_wait},
                     {{10, 25}, v.tau, verify},
                     {{15, 29, 34}, 2 * v.tau, write_back},
                     {{19}, v.tau, lock},
                     {{20}, v.tau, invalidate},
                     {{21}, v.tau, unlock}},
      .read = {{1, {2, 31}},
               {p_b, {22}},
               {v.m, {23, 25}},
               {v.m * p_b, {24}},
               {v.m * v.p_d, {26, 29}},
               {v.m * v.p_c, {27}},
               {v.m * v.p_i, {28}},
               {v.m * v.p_x, {30}}},
      .write = {{1, {2}},
                {p_b, {3}},
                {v.h, {4}},
                {v.h * v.w, {5, 6}},
                {v.h * v.r, {7, 17, 19, 20, 21}},
                {v.h * v.r * p_b, {18}},
                {v.m, {8, 10}},
                {v.m * p_b, {9}},
                {v.m * v.p_i, {11, 6}},
                {v.m * v.p_i * v.p_x, {12}},
                {v.m * v.p_c, {13, 19, 20, 21}},
                {v.m * v.p_d, {14, 15, 19, 20, 21}},
                {v.m * (1 - v.p_i) * v.p_x, {16}}},
      .serving = {{p_q, {33, 34}}},
      .private_access = 32,
      .send_control = {10, 15, 19, 20, 21, 25, 29},
      .send_line = {34},
  };
}

Chain ring_numa(const Symbols& v, const Steady& last) {
  const Ratio p_b = blocking(v, last, {10, 15, 17, 21, 22, 23, 27, 32, 37});
  const Ratio p_q = v.p_d * Steady::sum(last.escapes, {10, 27});
  return {
      .residences = {{{1}, v.t0},
                     {{4, 7, 34}, v.t1},
                     {{35}, v.t1 + v.m * v.t2},
                     {{36}, v.t1 + v.t2},
                     {{16, 18, 33}, v.t2, memory},
                     {{3, 9, 20, 24, 26}, 2 * v.tau, blocked},
                     {{8, 19, 25}, v.tau / 2, token_wait},
                     {{10, 27}, v.tau, verify},
                     {{15, 17, 32}, v.t2 / v.n + (1 - 1 / v.n) * v.tau, transfer},
                     {{14, 31, 37}, 2 * v.tau, write_back},
                     {{21}, v.tau, lock},
                     {{22}, v.tau, invalidate},
                     {{23}, v.tau, unlock}},
      .read = {{1, {2, 34}},
               {p_b, {24}},
               {v.m, {25, 27, 32}},
               {v.m * p_b, {26}},
               {v.m * v.p_d, {28, 31}},
               {v.m * v.p_c, {29}},
               {v.m * v.p_i, {30}},
               {v.m * v.p_x, {33}}},
      .write = {{1, {2}},
                {p_b, {3}},
                {v.h, {4}},
                {v.h * v.w, {5, 7}},
                {v.h * v.r, {6, 19, 21, 22, 23}},
                {v.h * v.r * p_b, {20}},
                {v.m, {8, 10}},
                {v.m * p_b, {9}},
                {v.m * v.p_i, {11, 17, 5, 7}},
                {v.m * v.p_i * v.p_x, {18}},
                {v.m * v.p_c, {12, 15, 21, 22, 23}},
                {v.m * v.p_d, {13, 14, 15, 21, 22, 23}},
                {v.m * (1 - v.p_i) * v.p_x, {16}}},
      .serving = {{p_q, {36, 37}}},
      .private_access = 35,
      .send_control = {10, 14, 21, 22, 23, 27, 31},
      .send_line = {15, 17, 32, 37},
  };
}

Chain mesh_numa(const Symbols& v, const Steady& last) {
  const double requests = Steady::sum(last.escapes, {4, 14});
  const double queue = 2 * v.tau * (v.n - 1) * (v.p_c + v.p_d) * requests;  // Eqs. 16 to 18.
  const Ratio p_a = v.h * v.r * v.s * Steady::sum(last.escapes, {29});
  const Ratio p_e = v.h * v.w * v.s * Steady::sum(last.escapes, {26});
  const Ratio p_g = 1 - std::pow(1 - std::min(1.0, v.h * v.s * requests), v.n - 1);
  const double to_home = (1 - 1 / v.n) * v.tau;
  return {
      .residences = {{{1}, v.t0},
                     {{2, 13, 20, 22}, v.t1},
                     {{21}, v.t1 + v.m * v.t2},
                     {{12, 19}, v.t2, memory},
                     {{4, 14}, to_home + queue, request},
                     {{5}, to_home, request},
                     {{6, 7}, v.tau, invalidate},
                     {{8, 9, 15, 16}, v.tau, write_back},
                     {{10, 17}, v.t1 + v.t2, write_back},
                     {{11, 18}, v.tau, transfer},
                     {{23}, v.t3},
                     {{24, 25, 28, 31}, v.t1 + v.t2},
                     {{26, 27, 29, 30}, v.tau}},
      .read = {{1, {2, 20}}, {v.m, {14, 18}}, {v.m * v.p_d, {15, 16, 17}}, {v.m * v.p_x, {19}}},
      .write = {{1, {2, 13}},
                {v.h * v.w, {3}},
                {v.h * v.r, {5, 6, 7, 11}},
                {v.m, {4, 11}},
                {v.m * v.p_d, {8, 9, 10}},
                {v.m * v.p_c, {6, 7}},
                {v.m * v.p_x, {12}}},
      .serving = {{p_a, {22, 23}}, {p_e, {24}}, {p_g, {25, 26, 27, 28, 29, 30, 31}}},
      .private_access = 21,
      .send_control = {4, 14, 23, 26},
      .send_line = {24, 31},
  };
}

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
  for (int round = 0; round < most_rounds; ++round) {
    chain = chain_after(v, steady);
    const Ratio before = std::exchange(steady, steady_state(chain, v)).shares.at(1);
    if (std::abs(steady.shares.at(1) - before) < 1e-12 * before) break;
  }

  const ActivityTimes read = times_along(chain, chain.read);
  const ActivityTimes write = times_along(chain, chain.write);
  ActivityTimes access;
  access.add(v.r, read);
  access.add(v.w, write);
  const Bytes sent = parameters.control_size * Steady::sum(steady.escapes, chain.send_control) +
                     (parameters.control_size + parameters.line_size) * Steady::sum(steady.escapes, chain.send_line);
  Prediction result{.metrics = {{"access_time", access.total()},
                                {"read_time", read.total()},
                                {"write_time", write.total()},
                                {"mips", mips(parameters, nodes, access.total())},
                                {"network_utilisation", v.n * sent / microsecond / parameters.bandwidth}}};
  if (parameters.has_token())
    result.metrics.insert({{"token_wait", access[token_wait]}, {"blocked_share", chain.read[1].probability}});
  const Seconds per_share = microsecond / steady.escapes.at(2);
  result.details =
      access.details({{"private work", Steady::sum(steady.shares, {1, chain.private_access}) * per_share},
                      {"serving others", times_along(chain, chain.serving).total() / (own_turn(chain) * v.s)}});
  for (const auto& [state, share] : steady.shares)
    result.details.push_back({"chain", fmt::format("state {}", state), "share of time", Unit::ratio, share});
  return result;
}

/// One lap on the rings, and the mean path between two nodes on the mesh.
Seconds tau_of(const Parameters& parameters, const LightPaths& paths) {
  const double nodes = paths.nodes();
  if (parameters.has_token()) {
    const bool on_grid = parameters.topology.empty() && parameters.layout == Layout::grid;
    return on_grid ? nodes * (parameters.length * light_per_metre + parameters.interface_time) : paths.lap();
  }
  Seconds sum = 0;
  for (NodeId from = 0; from < paths.nodes(); ++from)
    for (NodeId to = 0; to < paths.nodes(); ++to) sum += paths(from, to).time;
  return sum / (nodes * (nodes - 1));
}

}  // namespace

Curve published(const Parameters& parameters, const Fabric& /*fabric*/) {
  const Fabric unedited = fabric(parameters, platform(parameters));
  return [parameters, nodes = unedited.nodes.size(),
          tau = tau_of(parameters, LightPaths(parameters, unedited))](Ratio share) {
    Parameters at = parameters;
    at.share = share;
    return predict(at, nodes, tau);
  };
}

}  // namespace weft::shared_memory
