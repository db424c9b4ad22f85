#include "analytic/coherence/line_chain.hpp"

#include <algorithm>
#include <cmath>

#include "analytic/theory/bisection.hpp"
#include "analytic/theory/markov.hpp"

namespace weft::shared_memory {
namespace {

using enum Situation::Kind;
using Owner = Situation::Owner;

constexpr Ratio rate_precision = 1e-13;
/// Keeps every state of the chain reachable where a ratio is 0 or 1.
constexpr Ratio least = 1e-9;

/// Per access of its node.
struct CacheFlow {
  double lines;
  double misses;
  double evictions;
};

/// Misses fill a set and invalidations empty it, so its lines are the calls of an Erlang loss system.
CacheFlow cache_flow(const Parameters& parameters, double invalidation_rate) {
  const bool holds_all = parameters.shared_lines() <= parameters.sets() * parameters.ways;
  const std::size_t ways = holds_all ? parameters.shared_lines() : parameters.ways;
  const double sets = holds_all ? 1 : static_cast<double>(parameters.sets());
  const Ratio miss = std::clamp(1 - parameters.hit_ratio, least, 1 - least);
  const double offered = miss / sets / invalidation_rate;
  Ratio full = 1;
  Ratio not_full = 0;
  for (std::size_t way = 1; way <= ways; ++way) {
    not_full = static_cast<double>(way) / (static_cast<double>(way) + offered * full);
    full = 1 - not_full;
  }
  return {sets * offered * not_full, holds_all ? miss * not_full : miss, holds_all ? 0 : miss * full};
}

/// What the caches hold of one line.
struct LineState {
  std::size_t copies;
  Owner owner = Owner::none;
  bool is_alone = false;  ///< Its one copy is E or M, and so may be written.
};

/// State k has k shared copies. Then come M, E, and O among k copies.
class LineStates {
 public:
  LineStates(ProtocolKind protocol, std::size_t nodes) : nodes_(nodes) {
    for (std::size_t copies = 0; copies <= nodes; ++copies) all.push_back({copies});
    all.push_back({1, Owner::dirty, true});
    if (protocol != ProtocolKind::msi) all.push_back({1, Owner::clean, true});
    for (std::size_t copies = 1; copies <= nodes && protocol == ProtocolKind::moesi; ++copies)
      all.push_back({copies, Owner::dirty});
  }

  [[nodiscard]] std::size_t modified() const { return nodes_ + 1; }
  [[nodiscard]] std::size_t exclusive() const { return nodes_ + 2; }
  [[nodiscard]] std::size_t owned(std::size_t copies) const { return nodes_ + 2 + copies; }

  [[nodiscard]] std::size_t after_read_miss(const LineState& state) const {
    if (state.copies == 0 && all.size() > exclusive()) return exclusive();
    return state.owner == Owner::dirty && all.size() > owned(1) ? owned(state.copies + 1) : state.copies + 1;
  }

  std::vector<LineState> all;

 private:
  std::size_t nodes_;
};

/// Rates are per access of each node.
LineCopies solve_line(const Parameters& parameters, std::size_t nodes, const CacheFlow& cache) {
  const auto lines = static_cast<double>(parameters.shared_lines());
  const Ratio reads = std::clamp(parameters.read_ratio, least, 1 - least);
  const double hit = (1 - cache.misses) / cache.lines;
  const double miss = cache.misses / std::max(least, lines - cache.lines);
  const double eviction = cache.evictions / cache.lines;
  const LineStates states(parameters.protocol, nodes);
  const std::size_t modified = states.modified();

  std::vector<Transition> transitions;
  std::vector<std::pair<std::size_t, Situation>> situations;
  const auto add = [&](std::size_t from, std::size_t to, Situation situation) {
    if (situation.per_access == 0) return;
    if (from != to) transitions.push_back({from, to, situation.per_access});
    situations.emplace_back(from, situation);
  };
  for (std::size_t from = 0; from < states.all.size(); ++from) {
    const auto [copies, owner, is_alone] = states.all[from];
    const auto without = static_cast<double>(nodes - copies);
    add(from, states.after_read_miss(states.all[from]), {read_miss, copies, owner, without * miss * reads});
    add(from, modified, {write_miss, copies, owner, without * miss * (1 - reads)});
    if (copies == 0) continue;
    const auto with = static_cast<double>(copies);
    if (!is_alone) add(from, modified, {upgrade, copies - 1, Owner::none, with * hit * (1 - reads)});
    if (owner == Owner::clean) transitions.push_back({from, modified, hit * (1 - reads)});
    const bool keeps_owner = owner == Owner::dirty && copies > 1;
    transitions.push_back({from, copies - 1, (keeps_owner ? 1 : with) * eviction});
    if (keeps_owner) transitions.push_back({from, states.owned(copies - 1), (with - 1) * eviction});
  }
  const std::vector<Ratio> shares = stationary(states.all.size(), transitions, modified);

  const double lines_per_node = lines / static_cast<double>(nodes);
  Ratio dirty = 0;
  for (std::size_t state = 0; state < shares.size(); ++state)
    dirty += states.all[state].owner == Owner::dirty ? shares[state] : 0;
  LineCopies sharing{.dirty_evictions = lines_per_node * dirty * eviction, .cached = cache.lines, .shared = lines};
  sharing.clean_evictions = std::max(0.0, cache.evictions - sharing.dirty_evictions);
  for (auto [state, situation] : situations) {
    situation.per_access *= lines_per_node * shares[state];
    sharing.situations.push_back(situation);
  }
  return sharing;
}

double invalidations(const LineCopies& sharing) {
  double sum = 0;
  for (const Situation& situation : sharing.situations)
    if (situation.kind != read_miss) sum += situation.per_access * static_cast<double>(situation.others);
  return sum;
}

}  // namespace

LineCopies sharing_of_addresses(const Parameters& parameters, std::size_t nodes) {
  // Finds the rate of invalidation per copy at which the caches lose as many lines as the chain takes from them.
  // It may be of any order of magnitude, so the search is over its logarithm.
  const auto surplus = [&](double log_rate) {
    const double rate = std::exp(log_rate);
    const CacheFlow cache = cache_flow(parameters, rate);
    return invalidations(solve_line(parameters, nodes, cache)) - rate * cache.lines;
  };
  const auto [low, high] = bracket_of_root(surplus, std::log(1e-18), std::log(1e3), rate_precision);
  return solve_line(parameters, nodes, cache_flow(parameters, std::exp((low + high) / 2)));
}

LineCopies sharing_as_drawn(const Parameters& parameters, std::size_t nodes) {
  const DrawnSharing others(parameters, nodes);
  const Ratio reads = parameters.read_ratio;
  LineCopies sharing{{{upgrade, 1, Owner::none, parameters.hit_ratio * (1 - reads) * reads}}};
  for (const auto& [kind, share] : {std::pair{read_miss, reads}, {write_miss, 1 - reads}}) {
    const Ratio misses = share * (1 - parameters.hit_ratio);
    sharing.situations.insert(sharing.situations.end(),
                              {{kind, 0, Owner::none, misses * (1 - others.clean - others.dirty)},
                               {kind, 1, Owner::none, misses * others.clean},
                               {kind, 1, Owner::dirty, misses * others.dirty}});
  }
  return sharing;
}

}  // namespace weft::shared_memory
