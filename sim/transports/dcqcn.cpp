// Zhu et al., "Congestion Control for Large-Scale RDMA Deployments", 2015, with the settings of Li et al., "HPCC",
// 2019.

#include <numeric>

#include "sim/ethernet/transport.hpp"

namespace weft::ethernet {
namespace {

struct DcqcnKeys {
  Marking marking;
  Ratio gain;
  Seconds alpha_period;
  Seconds decrease_period;
  Seconds increase_period;
  BytesPerSecond increase;
  BytesPerSecond hyper_increase;
  BytesPerSecond least_rate;
  bool has_window;
  Seconds round_trip = 0;  ///< The fabric's longest.

  static DcqcnKeys declare(ParameterReader& read) {
    const auto rate = [&](const char* key, const char* preset, const char* help) {
      return read.quantity(scaling_key(key, Unit::bytes_per_second, preset, help));
    };
    return {
        {read.quantity(scaling_key("dcqcn.k_min", Unit::bytes, "400 kB", "The queue up to which no packet is marked")),
         read.quantity(scaling_key("dcqcn.k_max", Unit::bytes, "1600 kB", "The queue above which all are")),
         read.quantity(share_key("dcqcn.p_max", "0.2", "The chance of a mark just below that"))},
        read.quantity(share_key("dcqcn.gain", "0.00390625", "The weight of one period in α")),
        read.quantity(time_key("dcqcn.alpha_period", "1 us", "How often α is updated")),
        read.quantity(time_key("dcqcn.decrease_period", "4 us", "How often marks may cut the rate")),
        read.quantity(time_key("dcqcn.increase_period", "300 us", "How often the rate rises after a cut")),
        rate("dcqcn.increase", "20 Mb/s", "What the second rise adds to the target"),
        rate("dcqcn.hyper_increase", "200 Mb/s", "What each later one adds"),
        rate("dcqcn.min_rate", "1 Gb/s", "The lowest rate"),
        read.flag({.key = "dcqcn.window",
                   .help = "Whether it also keeps to a window of its rate times the longest round trip"})};
  }
};

class Dcqcn final : public CongestionControl {
 public:
  Dcqcn(const DcqcnKeys& keys, BytesPerSecond line_rate) : keys_(&keys), line_rate_(line_rate) {}

  void acknowledged(const Feedback& ack) override {
    if (!ack.is_marked) return;
    run_timers(ack.now);
    const bool is_first = next_alpha_ == infinity;
    if (is_first) {
      first_mark_ = ack.now;
      next_alpha_ = ack.now + keys_->alpha_period;
    }
    has_mark_for_alpha_ = !is_first;
    if (next_decrease_ == infinity)
      next_decrease_ =
          first_mark_ + (std::floor((ack.now - first_mark_) / keys_->decrease_period) + 1) * keys_->decrease_period;
  }

  BytesPerSecond rate(Seconds now) override {
    run_timers(now);
    return rate_;
  }
  [[nodiscard]] bool has_window_for(Bytes in_flight, Bytes /*next*/) const override {
    return !keys_->has_window || in_flight < rate_ * keys_->round_trip;
  }

 private:
  void run_timers(Seconds now) {
    while (std::min(next_decrease_, next_increase_) <= now) next_decrease_ <= next_increase_ ? decrease() : increase();
    update_alpha(now);
  }

  void update_alpha(Seconds now) {
    if (now < next_alpha_) return;
    const double periods = std::floor((now - next_alpha_) / keys_->alpha_period) + 1;
    alpha_ = std::lerp(alpha_, std::exchange(has_mark_for_alpha_, false) ? 1.0 : 0.0, keys_->gain) *
             std::pow(1 - keys_->gain, periods - 1);
    next_alpha_ += periods * keys_->alpha_period;
  }

  void decrease() {
    const Seconds now = std::exchange(next_decrease_, infinity);
    update_alpha(now);
    if (std::exchange(stage_, 0) > 0) target_ = rate_;
    rate_ = std::min(line_rate_, std::max(keys_->least_rate * line_rate_ / reference_link, rate_ * (1 - alpha_ / 2)));
    next_increase_ = now + keys_->increase_period;
  }

  void increase() {
    const BytesPerSecond step = stage_ == 1 ? keys_->increase : keys_->hyper_increase;
    if (stage_++ > 0) target_ = std::min(line_rate_, target_ + step * line_rate_ / reference_link);
    rate_ = std::midpoint(rate_, target_);
    next_increase_ = rate_ < line_rate_ * (1 - 1e-12) ? next_increase_ + keys_->increase_period : infinity;
  }

  const DcqcnKeys* keys_;
  BytesPerSecond line_rate_;
  BytesPerSecond rate_ = line_rate_;
  BytesPerSecond target_ = line_rate_;
  Ratio alpha_ = 1;
  std::uint64_t stage_ = 0;
  bool has_mark_for_alpha_ = false;
  Seconds first_mark_ = 0;
  // A timer that would change nothing is not running.
  Seconds next_alpha_ = infinity;
  Seconds next_decrease_ = infinity;
  Seconds next_increase_ = infinity;
};

KeyErrors dcqcn_errors(const network::Parameters& parameters) {
  const Marking marking = parameters.read<DcqcnKeys>().marking;
  return marking.from <= marking.to ? KeyErrors{} : KeyErrors{{"dcqcn.k_min", "must not be above dcqcn.k_max"}};
}

Transport make_dcqcn(const network::Parameters& parameters, const LongestRoute& longest) {
  auto keys = parameters.read<DcqcnKeys>();
  keys.round_trip = longest.round_trip(parameters.packet_size);
  return {.connect = connections_of<Dcqcn>(keys), .marking = [usual = keys.marking](BytesPerSecond link) {
            return Marking{usual.from * link / reference_link, usual.to * link / reference_link, usual.top};
          }};
}

const Registration<TransportKind> dcqcn_kind(
    {.name = "dcqcn", .own_keys = declarations_of<DcqcnKeys>(), .errors = dcqcn_errors, .make = make_dcqcn});

}  // namespace
}  // namespace weft::ethernet
