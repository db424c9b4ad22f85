// docs/papers/shared-memory.md has the derivation.

#include <algorithm>
#include <cmath>
#include <utility>

#include "analytic/coherence/line_chain.hpp"
#include "analytic/coherence/models.hpp"
#include "analytic/coherence/wavelength_queues.hpp"
#include "analytic/theory/bisection.hpp"
#include "platforms/systems/shared_memory.hpp"

namespace weft::shared_memory {
namespace {

using enum Activity;
using enum Situation::Kind;

/// Means over the nodes.
struct Distances {
  Distances(const Parameters& parameters, const LightPaths& paths)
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
    const Bytes line_message = parameters.control_size + parameters.line_size;
    per_control = parameters.control_size / (parameters.has_token() ? paths.lap_bandwidth() : bandwidth);
    per_line = line_message / bandwidth;
    if (parameters.architecture == Architecture::ring_uma) {
      for (NodeId from = 0; from < paths.nodes(); ++from)
        per_dirty_eviction += line_message / paths(from, paths.before(from)).bandwidth / nodes;
    } else {
      per_dirty_eviction = remote * per_line;
    }
  }

  /// From a home to the furthest of `count` random nodes.
  [[nodiscard]] Seconds furthest_of(std::size_t count) const {
    Seconds mean = 0;
    Ratio none_further = 1;
    for (std::size_t rank = by_rank.size(); count > 0 && rank >= count; --rank) {
      const Ratio is_furthest = none_further * static_cast<double>(count) / static_cast<double>(rank);
      mean += is_furthest * by_rank[rank - 1];
      none_further -= is_furthest;
    }
    return mean;
  }

  double nodes;
  Ratio remote;  ///< The chance that a home is another node.
  Seconds lap;
  Seconds one_way = 0;  ///< Between any two nodes, or a node and itself.
  Seconds sending;      ///< Of a line.
  std::vector<Seconds> by_rank;

  // For how long a whole message fills a wavelength.
  Seconds per_control = 0;
  Seconds per_line = 0;
  Seconds per_dirty_eviction = 0;
};

/// A transaction, from the token's arrival on the rings, and from the request's departure on the mesh.
struct Transaction {
  Situation situation;
  ActivityTimes times{};
  Seconds past_token = 0;  ///< How long after the token's passing it ends.
  double controls = 0;
  double lines = 0;
  Seconds locked = 0;  ///< For how long others hold copies that they may not use.
};

Seconds until_token(Seconds since, Seconds lap) { return lap > 0 ? std::fmod(lap - std::fmod(since, lap), lap) : 0; }

Transaction on_ring(const Parameters& parameters, const Distances& d, const Situation& situation) {
  Transaction t{situation};
  if (situation.kind != upgrade) {
    const Ratio from_home = parameters.architecture == Architecture::ring_numa ? d.remote : 0;
    t.times[verify] = d.lap;
    t.times[memory] = parameters.memory_time;
    t.times[transfer] = from_home * (d.lap / 2 + d.sending);
    t.controls = 1;
    t.lines = from_home;
    if (situation.dirty) {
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
  (situation.kind == upgrade ? t.controls : t.lines) += d.remote;
  if (situation.kind != upgrade) {
    t.times[memory] = parameters.memory_time;
    t.times[transfer] += d.remote * d.sending;
  }
  if (situation.dirty) {
    t.times[write_back] = 2 * d.one_way + d.remote * d.sending;
    t.controls += d.remote;
    t.lines += d.remote;
  } else if (situation.kind != read_miss) {
    t.times[invalidate] = 2 * d.furthest_of(situation.others);
    t.controls += 2 * d.remote * static_cast<double>(situation.others);
  }
  return t;
}

class RealProtocol {
 public:
  RealProtocol(const Parameters& parameters, const Distances& distances, LineCopies sharing)
      : parameters_(parameters), distances_(&distances), sharing_(std::move(sharing)) {
    for (const Situation& situation : sharing_.situations)
      transactions_.push_back((parameters.has_token() ? on_ring : on_mesh)(parameters, distances, situation));
    transaction_rate_ = sum([](const Transaction&) { return 1; });
    miss_rate_ = sum([](const Transaction& t) { return t.situation.kind == upgrade ? 0 : 1; });
  }

  [[nodiscard]] Prediction predict() const {
    const Ratio reads = parameters_.read_ratio;
    const Seconds first_wait = token_wait_after_gap();
    ActivityTimes by_reads;
    ActivityTimes by_writes;
    for (const Transaction& t : transactions_) {
      ActivityTimes& times = t.situation.kind == read_miss ? by_reads : by_writes;
      times.add(t.situation.per_access, t.times);
      times[token_wait] += t.situation.per_access * first_wait;
    }
    ActivityTimes access = by_reads;
    access.add(1, by_writes);
    access[cache] = parameters_.cache_time;
    const Races races = races_lengthening(parameters_.private_work() + access.total());
    access[blocked] = races.time;

    const auto nodes = static_cast<std::size_t>(distances_->nodes);
    const Seconds either = parameters_.cache_time + races.time;
    const double filled = distances_->nodes * sending_time() / (parameters_.private_work() + access.total());
    Prediction result{.metrics = {{"access_time", access.total()},
                                  {"mips", mips(parameters_, nodes, access.total())},
                                  {"token_wait", access[token_wait]},
                                  {"blocked_share", std::min(races.share, 1.0)},
                                  {"network_utilisation", std::min(filled, 1.0)},
                                  {"wavelengths_filled", filled}},
                      .details = access.details({{"private work", parameters_.private_work()}})};
    if (reads > 0) result.metrics["read_time"] = either + by_reads.total() / reads;
    if (reads < 1) result.metrics["write_time"] = either + by_writes.total() / (1 - reads);
    if (races.share > 1) result.notes["blocked_share"] = "races are counted as rare, and here every access meets one";
    return result;
  }

  /// Per access, as lines between two random nodes. Without homes, a line goes round the whole ring.
  [[nodiscard]] double lines_on_fibres(double hops) const {
    const bool goes_round = parameters_.architecture == Architecture::ring_uma;
    const double lines = sum([](const Transaction& t) { return t.lines; });
    if (goes_round) return (lines + sharing_.dirty_evictions) * (distances_->nodes - 1) / hops;
    return lines + distances_->remote * sharing_.dirty_evictions;
  }

 private:
  /// Per access.
  struct Races {
    Ratio share = 0;
    Seconds time = 0;
  };

  template <class Value>
  [[nodiscard]] double sum(const Value& value) const {
    double total = 0;
    for (const Transaction& t : transactions_) total += t.situation.per_access * value(t);
    return total;
  }

  /// A node's last transaction ended at a known time after the token passed, and an exponential gap has followed.
  [[nodiscard]] Seconds token_wait_after_gap() const {
    const Seconds lap = distances_->lap;
    if (lap == 0 || transaction_rate_ == 0) return 0;
    const Seconds gap = (parameters_.private_work() + parameters_.cache_time) / transaction_rate_;
    if (gap > 1e4 * lap) return lap / 2;
    return sum([&](const Transaction& t) {
             const Seconds ahead = until_token(t.past_token, lap);
             return ahead - gap - lap * std::exp(-ahead / gap) / std::expm1(-lap / gap);
           }) /
           transaction_rate_;
  }

  /// Races lengthen the cycle, and cost in inverse proportion to it. So the cycle solves a quadratic equation.
  [[nodiscard]] Races races_lengthening(Seconds cycle_alone) const {
    const double stretch = 0.5 + std::sqrt(0.25 + races_at(cycle_alone).time / cycle_alone);
    return races_at(stretch * cycle_alone);
  }

  /// What it costs that other nodes have transactions on the same line, if each makes an access per `cycle`.
  [[nodiscard]] Races races_at(Seconds cycle) const {
    if (transaction_rate_ == 0) return {};
    const auto held = [&](const Transaction& t) {
      return t.times.total() - (parameters_.has_token() ? 0 : t.times[request]);
    };
    const auto is_miss = [](const Transaction& t) { return t.situation.kind == upgrade ? 0.0 : 1.0; };
    const auto others = [](const Transaction& t) { return static_cast<double>(t.situation.others); };
    const auto clean_others = [&](const Transaction& t) { return t.situation.dirty ? 0 : others(t); };
    const Seconds retry = distances_->lap / 2;
    // A miss meets any transaction on its line, and an upgrade one on a line that it holds.
    const auto meetings = [&](const Transaction& t) {
      return (miss_rate_ * (distances_->nodes - 1) / sharing_.shared +
              (1 - parameters_.read_ratio) * clean_others(t) / sharing_.cached) *
             held(t) / cycle;
    };
    Races races{sum(meetings), sum([&](const Transaction& t) { return meetings(t) * (held(t) / 2 + retry); })};
    // On the rings, a locked copy stops hits too. If it is then gone, the hit becomes a miss.
    const Seconds miss =
        miss_rate_ > 0 ? retry + sum([&](const Transaction& t) { return is_miss(t) * t.times.total(); }) / miss_rate_
                       : 0;
    const auto stopped = [&](const Transaction& t) {
      return (1 - miss_rate_) * (t.situation.dirty ? 1 : parameters_.read_ratio * others(t)) / sharing_.cached *
             t.locked / cycle;
    };
    races.share += sum(stopped);
    races.time += sum([&](const Transaction& t) {
      return stopped(t) * (t.locked / 2 + (t.situation.kind == read_miss ? 0 : distances_->lap + miss));
    });
    return races;
  }

  /// Per access.
  [[nodiscard]] Seconds sending_time() const {
    const double lines = sum([](const Transaction& t) { return t.lines; });
    const double controls = sum([](const Transaction& t) { return t.controls; }) +
                            (parameters_.has_token() ? 0 : distances_->remote * sharing_.clean_evictions);
    return controls * distances_->per_control + lines * distances_->per_line +
           sharing_.dirty_evictions * distances_->per_dirty_eviction;
  }

  Parameters parameters_;
  const Distances* distances_;
  LineCopies sharing_;
  std::vector<Transaction> transactions_;
  double transaction_rate_ = 0;
  double miss_rate_ = 0;
};

/// A wait for wavelengths makes each line later, and so the nodes send fewer. This finds the balance.
Prediction with_queues(const Parameters& parameters, Distances distances, const LineCopies& sharing,
                       const WavelengthQueues& queues) {
  const Seconds sending = distances.sending;
  const auto protocol_with = [&](double log_of_wait) {
    distances.sending = sending * (1 + std::exp(log_of_wait));
    return RealProtocol(parameters, distances, sharing);
  };
  const auto excess = [&](double log_of_wait) {
    const RealProtocol protocol = protocol_with(log_of_wait);
    const Seconds cycle = parameters.private_work() + protocol.predict().metrics.at("access_time");
    return queues.wait(distances.nodes * protocol.lines_on_fibres(queues.hops()) / cycle) -
           sending * std::exp(log_of_wait);
  };
  constexpr double widest_log = 30;
  return protocol_with(bracket_of_root(excess, -widest_log, widest_log, 1e-6).second).predict();
}

}  // namespace

Curve refined(const Parameters& parameters, const Fabric& fabric) {
  const std::size_t nodes = fabric.nodes.size();
  const LightPaths paths(parameters, fabric);
  const Distances distances(parameters, paths);
  const auto queues = parameters.wavelengths ? std::optional(WavelengthQueues(parameters, paths)) : std::nullopt;
  const LineCopies of_addresses = sharing_of_addresses(parameters, nodes);
  return [=](Ratio share) {
    Parameters at = parameters;
    at.share = share;
    const LineCopies sharing = at.workload == AccessSource::drawn ? sharing_as_drawn(at, nodes) : of_addresses;
    return queues ? with_queues(at, distances, sharing, *queues) : RealProtocol(at, distances, sharing).predict();
  };
}

}  // namespace weft::shared_memory
