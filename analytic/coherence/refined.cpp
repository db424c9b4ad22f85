// docs/papers/shared-memory.md has the derivation.

#include <algorithm>
#include <cmath>
#include <utility>

#include "analytic/coherence/models.hpp"
#include "analytic/coherence/transactions.hpp"
#include "analytic/coherence/wavelength_queues.hpp"
#include "analytic/messages/mixed_messages.hpp"
#include "analytic/theory/bisection.hpp"

namespace weft::shared_memory {
namespace {

using enum Activity;
using enum Situation::Kind;

class RealProtocol {
 public:
  RealProtocol(const Parameters& parameters, const Distances& distances, LineCopies sharing)
      : parameters_(parameters), distances_(&distances), sharing_(std::move(sharing)) {
    for (const Situation& situation : sharing_.situations)
      transactions_.push_back(transaction_of(parameters, distances, situation));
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

  /// Per access, on a fabric. There a message ends each transaction, and one answers each eviction.
  [[nodiscard]] MessageMix messages() const {
    const Ratio remote = distances_->remote;
    const double evictions = sharing_.clean_evictions + sharing_.dirty_evictions;
    const double requests = remote * (transaction_rate_ + sharing_.clean_evictions);
    const double responses = sum([](const Transaction& t) { return t.controls; }) + remote * evictions;
    const auto in = [](MessageClass kind) { return static_cast<VirtualNetwork>(kind); };
    return {
        {{parameters_.control_size, requests, in(MessageClass::request)},
         {parameters_.line_message(), remote * sharing_.dirty_evictions, in(MessageClass::request)},
         {parameters_.control_size, responses, in(MessageClass::response)},
         {parameters_.line_message(), sum([](const Transaction& t) { return t.lines; }), in(MessageClass::response)}}};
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
    const auto is_dirty = [](const Transaction& t) { return t.situation.owner == Situation::Owner::dirty; };
    const auto clean_others = [&](const Transaction& t) { return others(t) - (is_dirty(t) ? 1 : 0); };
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
      return (1 - miss_rate_) * (is_dirty(t) ? 1 : parameters_.read_ratio * others(t)) / sharing_.cached * t.locked /
             cycle;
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

/// Homes are spread evenly, so the fabric carries uniform traffic.
class LoadedFabric {
 public:
  LoadedFabric(const Parameters& parameters, const Fabric& fabric, const Distances& distances,
               const LineCopies& sharing)
      : distances_(distances),
        uniform_(Traffic::uniform({1}, fabric.nodes.size())),
        open_(parameters.network(), fabric, uniform_, RealProtocol(parameters, distances, sharing).messages()),
        control_(
            lone_latency(network::refined_traffic, parameters.network(), fabric, uniform_, parameters.control_size)),
        line_(lone_latency(network::refined_traffic, parameters.network(), fabric, uniform_,
                           parameters.line_message())) {}

  /// Waits make each access longer, and so the nodes send less. This finds the balance.
  [[nodiscard]] Prediction predict(const Parameters& parameters, const LineCopies& sharing) const {
    if (!open_.refusal().empty()) return {.refusal = open_.refusal()};
    const MessageMix mix = RealProtocol(parameters, distances_, sharing).messages();
    double messages = 0;
    for (const MessageMix::Kind& kind : mix.kinds) messages += kind.weight;
    const auto with_wait = [&](Seconds wait) {
      return RealProtocol(parameters, distances_.with_latencies(control_ + wait, line_ + wait), sharing).predict();
    };
    const auto rate_of = [&](const Prediction& found) {
      return messages / (parameters.private_work() + found.metrics.at("access_time"));
    };
    // A node's messages do not wait for each other.
    const auto excess = [&](double log_of_wait) {
      const Seconds wait = control_ * std::exp(log_of_wait);
      return distances_.remote * open_.waits(rate_of(with_wait(wait))).total() - wait;
    };
    const Seconds wait = control_ * std::exp(bracket_of_root(excess, -20, 20, 1e-4).second);
    Prediction result = with_wait(wait);
    result.metrics["messages"] = messages;
    result.metrics["message_latency"] = wait + mix.mean_of([&](const MessageMix::Kind& kind) {
      return kind.size == parameters.control_size ? control_ : line_;
    });
    result.metrics["max_utilisation"] = rate_of(result) / open_.limit() * open_.efficiency();
    return result;
  }

 private:
  Distances distances_;
  Traffic uniform_;
  network::MixedMessages open_;
  Seconds control_;
  Seconds line_;
};

}  // namespace

Curve refined(const Parameters& parameters, const Fabric& fabric) {
  const std::size_t nodes = fabric.nodes.size();
  const LightPaths paths(parameters, fabric);
  const Distances distances(parameters, paths);
  const bool has_queues = parameters.wavelengths && !parameters.has_fabric();
  const auto queues = has_queues ? std::optional(WavelengthQueues(parameters, paths)) : std::nullopt;
  const LineCopies of_addresses = sharing_of_addresses(parameters, nodes);
  const auto sharing_at = [=](const Parameters& at) {
    return at.workload == AccessSource::drawn ? sharing_as_drawn(at, nodes) : of_addresses;
  };
  const auto loaded = parameters.has_fabric()
                          ? std::make_shared<LoadedFabric>(parameters, fabric, distances, sharing_at(parameters))
                          : nullptr;
  return [=](Ratio share) {
    Parameters at = parameters;
    at.share = share;
    const LineCopies sharing = sharing_at(at);
    if (loaded) return loaded->predict(at, sharing);
    return queues ? with_queues(at, distances, sharing, *queues) : RealProtocol(at, distances, sharing).predict();
  };
}

}  // namespace weft::shared_memory
