#include "analytic/coherence/transactions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft::shared_memory {
namespace {

using enum Activity;
using enum Situation::Kind;

bool is_supplied(const Parameters& parameters, const Situation& situation) {
  return situation.owner == Situation::Owner::dirty && parameters.protocol == ProtocolKind::moesi;
}

void add_miss_on_ring(Transaction& t, const Parameters& parameters, const Distances& d) {
  t.times[verify] = d.lap;
  if (is_supplied(parameters, t.situation)) {
    t.times[write_back] = 1.5 * d.lap;
    t.times[transfer] = d.lap / 2 + d.sending;
    t.controls = 4;
    t.lines = 1;
    t.locked = d.lap;
    t.past_token = d.sending;
    return;
  }
  const Ratio from_home = parameters.architecture == Architecture::ring_numa ? d.remote : 0;
  t.times[memory] = parameters.memory_time;
  t.times[transfer] = from_home * (d.lap / 2 + d.sending);
  t.controls = 1;
  t.lines = from_home;
  if (t.situation.owner == Situation::Owner::dirty) {
    const Ratio written = from_home > 0 ? from_home : 1;
    t.times[write_back] = d.lap * (1.5 + written / 2) + written * d.sending;
    t.controls += 3;
    t.lines += written;
    t.locked = d.lap;
  } else {
    t.times[request] = from_home * d.lap / 2;
    t.controls += from_home;
  }
  t.past_token = parameters.memory_time + t.lines * d.sending;
}

Transaction on_ring(const Parameters& parameters, const Distances& d, const Situation& situation) {
  Transaction t{situation};
  if (situation.kind != upgrade) add_miss_on_ring(t, parameters, d);
  if (situation.kind == upgrade || (situation.kind == write_miss && situation.others > 0)) {
    t.times[token_wait] = until_token(std::exchange(t.past_token, 0), d.lap);
    t.times[lock] = t.times[invalidate] = t.times[unlock] = d.lap;
    t.controls += 3;
    t.locked += d.lap;  // The invalidation passes each node one lap after the lock.
  }
  return t;
}

Transaction on_mesh(const Parameters& parameters, const Distances& d, const Situation& situation) {
  Transaction t{.situation = situation, .controls = d.remote};
  t.times[request] = t.times[transfer] = d.one_way;
  if (is_supplied(parameters, situation)) {
    t.times[write_back] = d.one_way;
    t.times[transfer] = d.one_way / d.remote + d.sending;
    t.controls += d.remote;
    t.lines = 1;
  } else {
    (situation.kind == upgrade ? t.controls : t.lines) += d.remote;
    if (situation.kind != upgrade) {
      t.times[memory] = parameters.memory_time;
      t.times[transfer] += d.remote * d.sending;
    }
    if (situation.owner != Situation::Owner::none) {
      const bool is_dirty = situation.owner == Situation::Owner::dirty;
      t.times[write_back] = 2 * d.one_way + (is_dirty ? d.remote * d.sending : 0);
      t.controls += d.remote;
      (is_dirty ? t.lines : t.controls) += d.remote;
    }
  }
  if (situation.kind == read_miss) return t;
  const std::size_t sharers = situation.others - (situation.owner == Situation::Owner::none ? 0 : 1);
  t.times[invalidate] = 2 * d.furthest_of(sharers);
  t.controls += 2 * d.remote * static_cast<double>(sharers);
  return t;
}

}  // namespace

Distances::Distances(const Parameters& parameters, const LightPaths& paths)
    : nodes(paths.nodes()),
      remote(1 - 1 / nodes),
      lap(paths.lap()),
      sending(parameters.line_size / paths.mean_bandwidth()),
      by_rank(paths.nodes()) {
  for (NodeId from = 0; from < paths.nodes(); ++from) {
    std::vector<Seconds> times;
    for (NodeId to = 0; to < paths.nodes(); ++to) {
      times.push_back(paths(from, to).time);
      one_way += times.back() / (nodes * nodes);
    }
    std::ranges::sort(times);
    for (std::size_t rank = 0; rank < times.size(); ++rank) by_rank[rank] += times[rank] / nodes;
  }
  const BytesPerSecond bandwidth = paths.mean_bandwidth();
  const Bytes line_message = parameters.line_message();
  per_control = parameters.control_size / (parameters.has_token() ? paths.lap_bandwidth() : bandwidth);
  per_line = line_message / bandwidth;
  if (parameters.architecture == Architecture::ring_uma) {
    for (NodeId from = 0; from < paths.nodes(); ++from)
      per_dirty_eviction += line_message / paths(from, paths.before(from)).bandwidth / nodes;
  } else {
    per_dirty_eviction = remote * per_line;
  }
}

Seconds Distances::furthest_of(std::size_t count) const {
  Seconds mean = 0;
  Ratio none_further = 1;
  for (std::size_t rank = by_rank.size(); count > 0 && rank >= count; --rank) {
    const Ratio is_furthest = none_further * static_cast<double>(count) / static_cast<double>(rank);
    mean += is_furthest * by_rank[rank - 1];
    none_further -= is_furthest;
  }
  return mean;
}

Distances Distances::with_latencies(Seconds control, Seconds line) const {
  Distances result = *this;
  result.one_way = remote * control;
  for (Seconds& time : result.by_rank) time *= result.one_way / one_way;
  result.sending = line - control;
  return result;
}

Transaction transaction_of(const Parameters& parameters, const Distances& distances, const Situation& situation) {
  return (parameters.has_token() ? on_ring : on_mesh)(parameters, distances, situation);
}

Seconds until_token(Seconds since, Seconds lap) { return lap > 0 ? std::fmod(lap - std::fmod(since, lap), lap) : 0; }

}  // namespace weft::shared_memory
