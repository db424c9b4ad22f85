// Ultra Ethernet's network-signal congestion control, over queues that trim.

#include "sim/ethernet/transport.hpp"

namespace weft::ethernet {
namespace {

/// The increases are stated for a fabric of 100 Gb/s with this round trip.
constexpr Seconds reference_round_trip = 12e-6;

struct NsccKeys {
  double queue;
  Ratio mark_from;
  Ratio mark_to;
  double target_delay;
  double largest_window;
  double proportional_increase;
  double fair_increase;
  double fast_increase;
  Seconds idle_delay;
  double steady_increase;
  Ratio decrease;
  Ratio least_cut;
  Ratio delay_gain;
  double adjust_packets;
  double quick_delay;
  Ratio quick_share;
  Bytes bytes_per_ack;
  std::size_t entropies;
  Framing framing{};
  Seconds round_trip = 0;  ///< Across the empty fabric.

  static NsccKeys declare(ParameterReader& read) {
    const auto factor = [&](const char* key, const char* preset, const char* help) {
      return read.quantity({.key = key, .preset = preset, .range = {0, 1000, true}, .help = help});
    };
    return {factor("nscc.queue", "1", "What an output holds, in bandwidth-delay products"),
            read.quantity(share_key("nscc.mark_from", "0.2", "The share of that up to which no packet is marked")),
            read.quantity(share_key("nscc.mark_to", "0.8", "The share from which all are")),
            factor("nscc.target_delay", "0.75", "The queueing delay at which it aims, in unloaded round trips"),
            factor("nscc.max_window", "1.5", "The largest window, in the connection's bandwidth-delay products"),
            factor("nscc.proportional_increase", "4", "The gain below the target delay"),
            factor("nscc.fair_increase", "5", "The gain at the target delay and above, without a mark"),
            factor("nscc.fast_increase", "0.25", "The gain on an idle path"),
            read.quantity(time_key("nscc.idle_delay", "1 us", "The delay under which a path counts as idle")),
            factor("nscc.steady_increase", "0.15", "What every round trip adds, in packets"),
            read.quantity(share_key("nscc.decrease", "0.8", "The gain of a cut")),
            read.quantity(share_key("nscc.min_cut", "0.5", "The least of the window that one cut leaves")),
            read.quantity(share_key("nscc.delay_gain", "0.0125", "The weight of one sample in the average delay")),
            factor("nscc.adjust_packets", "8", "The packets after which the increases are applied"),
            factor("nscc.quick_delay", "4", "The delay that sets quick adapt off, in target delays"),
            read.quantity(
                share_key("nscc.quick_share", "0.125", "Quick adapt acts if less of the largest window gets through")),
            read.quantity({.key = "nscc.bytes_per_ack",
                           .unit = Unit::bytes,
                           .preset = "16384 B",
                           .help = "A receiver acknowledges after at most so much, and sooner if the window is small"}),
            read.integer({.key = "nscc.entropies",
                          .preset = "64",
                          .range = {1, 4096},
                          .help = "The values from which a packet's path is hashed"})};
  }

  [[nodiscard]] Bytes queue_limit(BytesPerSecond link) const {
    return std::max(2.0, std::ceil(queue * link * round_trip / framing.full_packet())) * framing.full_packet();
  }
};

/// Reuses the paths that have just proved good, and else takes them in turn, but passes over the bad ones for a while.
class Paths {
 public:
  explicit Paths(std::size_t entropies) : penalties_(entropies) {}

  void praise(Entropy entropy) {
    if (good_.size() < penalties_.size()) good_.push_back(entropy);
  }
  void blame(Entropy entropy, int penalty) {
    constexpr int most = 15;
    penalties_[entropy] = static_cast<std::uint8_t>(std::min(most, penalties_[entropy] + penalty));
  }

  Entropy next() {
    if (!good_.empty()) {
      const Entropy entropy = good_.front();
      good_.erase(good_.begin());
      return entropy;
    }
    for (;; --penalties_[turn_]) {
      turn_ = (turn_ + 1) % penalties_.size();
      if (penalties_[turn_] == 0) return static_cast<Entropy>(turn_);
    }
  }

 private:
  std::vector<Entropy> good_;
  std::vector<std::uint8_t> penalties_;
  std::size_t turn_ = 0;
};

class Nscc final : public CongestionControl {
 public:
  Nscc(const NsccKeys& keys, BytesPerSecond line_rate) : keys_(&keys), line_rate_(line_rate) {}

  void acknowledged(const Feedback& ack) override {
    ack.is_marked ? paths_.blame(ack.entropy, 1) : paths_.praise(ack.entropy);
    base_ = std::min(base_, ack.round_trip);
    const Seconds delay = ack.round_trip - base_;
    average_delay_ =
        std::lerp(average_delay_, !ack.is_marked && delay > target_ ? base_ / 4 : delay, keys_->delay_gain);
    achieved_ += ack.bytes;
    since_adjusting_ += ack.bytes;
    if (adapts_quickly(ack, ack.is_marked, delay)) return;
    if (!ack.is_marked)
      increase(ack.bytes, delay);
    else if (delay >= target_)
      decrease(ack.now);
    set_window(window_);
    adjust(ack.now);
  }

  void trimmed(const Feedback& nack) override {
    paths_.blame(nack.entropy, 4);
    base_ = std::min(base_, nack.round_trip);
    average_delay_ = std::lerp(average_delay_, keys_->round_trip, keys_->delay_gain);
    has_seen_trim_ = true;
    if (!adapts_quickly(nack, true, 0)) set_window(window_ - nack.bytes);
  }

  [[nodiscard]] bool has_window_for(Bytes in_flight, Bytes next) const override { return in_flight + next <= window_; }
  /// What the receiver holds back must fit into the window beside a full path.
  [[nodiscard]] Bytes bytes_per_ack() const override {
    const Bytes spare = largest() - line_rate_ * base_ - keys_->framing.full_packet();
    return std::clamp(spare, 0.0, keys_->bytes_per_ack);
  }
  Entropy next_entropy(Random& /*random*/) override { return paths_.next(); }

 private:
  [[nodiscard]] Bytes largest() const { return keys_->largest_window * line_rate_ * base_; }
  void set_window(Bytes window) { window_ = std::max(keys_->framing.full_packet(), std::min(window, largest())); }

  /// Returns whether the feedback is used up.
  bool adapts_quickly(const Feedback& feedback, bool is_bad_news, Seconds delay) {
    to_ignore_ -= feedback.bytes;
    bool is_used_up = is_bad_news && to_ignore_ > 0;
    if (!is_used_up && feedback.now > period_end_) {
      const bool is_in_trouble = has_seen_trim_ || delay > keys_->quick_delay * target_;
      is_used_up = period_end_ > 0 && is_in_trouble && achieved_ < keys_->quick_share * largest();
      if (is_used_up) {
        set_window(achieved_);
        to_ignore_ = feedback.in_flight;
        has_seen_trim_ = false;
      }
      achieved_ = 0;
      period_end_ = feedback.now + base_ + target_;
    }
    if (is_used_up) increase_ = since_adjusting_ = 0;
    return is_used_up;
  }

  void increase(Bytes bytes, Seconds delay) {
    const Bytes unit = keys_->framing.payload * scale_;
    if (delay >= target_) {
      increase_ += keys_->fair_increase * unit * bytes;
      return;
    }
    on_idle_path_ = delay < keys_->idle_delay ? on_idle_path_ + bytes : 0;
    if (on_idle_path_ > window_)
      window_ += keys_->fast_increase * scale_ * bytes;
    else
      increase_ += keys_->proportional_increase * unit * bytes * (target_ - delay) / reference_round_trip;
  }

  void decrease(Seconds now) {
    on_idle_path_ = 0;
    if (average_delay_ <= target_ || now - decreased_at_ <= base_) return;
    window_ *= std::max(keys_->least_cut, 1 - keys_->decrease * (average_delay_ - target_) / average_delay_);
    decreased_at_ = now;
  }

  void adjust(Seconds now) {
    const bool is_due = now - adjusted_at_ >= keys_->round_trip;
    if (!is_due && since_adjusting_ <= keys_->adjust_packets * keys_->framing.full_packet()) return;
    set_window(window_ + increase_ / window_ + (is_due ? keys_->steady_increase * keys_->framing.payload * scale_ : 0));
    increase_ = since_adjusting_ = 0;
    if (is_due) adjusted_at_ = now;
  }

  const NsccKeys* keys_;
  BytesPerSecond line_rate_;
  double scale_ = line_rate_ * keys_->round_trip / (reference_link * reference_round_trip);
  Seconds target_ = keys_->target_delay * keys_->round_trip;
  Seconds base_ = keys_->round_trip;  ///< The least round trip that it has seen.
  Bytes window_ = std::max(keys_->framing.full_packet(), largest());
  Paths paths_{keys_->entropies};

  Seconds average_delay_ = 0;
  double increase_ = 0;  ///< Times the window.
  Bytes since_adjusting_ = 0;
  Seconds adjusted_at_ = 0;
  Seconds decreased_at_ = -infinity;
  Bytes on_idle_path_ = 0;  ///< Acknowledged in a row.

  // Quick adapt.
  Seconds period_end_ = 0;
  Bytes achieved_ = 0;
  bool has_seen_trim_ = false;
  Bytes to_ignore_ = 0;
};

KeyErrors nscc_errors(const network::Parameters& parameters) {
  const auto keys = parameters.read<NsccKeys>();
  return keys.mark_from <= keys.mark_to ? KeyErrors{} : KeyErrors{{"nscc.mark_from", "must not be above nscc.mark_to"}};
}

Transport make_nscc(const network::Parameters& parameters, const LongestRoute& longest) {
  constexpr Seconds least_timeout = 15e-6;
  constexpr double full_queues_in_timeout = 6;
  auto keys = parameters.read<NsccKeys>();
  keys.framing = parameters.framing();
  keys.round_trip = longest.round_trip(keys.framing.full_packet() + keys.framing.ack);
  const auto marking = [=](BytesPerSecond link) {
    return Marking{keys.mark_from * keys.queue_limit(link), keys.mark_to * keys.queue_limit(link), 1};
  };
  return {.connect = connections_of<Nscc>(keys),
          .marking = marking,
          .queue_limit = [=](BytesPerSecond link) { return keys.queue_limit(link); },
          .timeout = least_timeout + full_queues_in_timeout * keys.queue * keys.round_trip};
}

const Registration<TransportKind> nscc_kind({.name = "nscc",
                                             .own_keys = declarations_of<NsccKeys>(),
                                             .header_size = 64,
                                             .ack_size = 64,
                                             .trims = true,
                                             .errors = nscc_errors,
                                             .make = make_nscc});

}  // namespace
}  // namespace weft::ethernet
