// Li et al., "HPCC: High Precision Congestion Control", 2019.

#include "sim/ethernet/transport.hpp"

namespace weft::ethernet {
namespace {

struct HpccKeys {
  Ratio target;
  BytesPerSecond increase;
  BytesPerSecond least_rate;
  Seconds round_trip = 0;  ///< The fabric's longest.

  static HpccKeys declare(ParameterReader& read) {
    return {read.quantity(share_key("hpcc.target", "0.95", "The utilisation at which it aims")),
            read.quantity(
                scaling_key("hpcc.increase", Unit::bytes_per_second, "40 Mb/s", "What each update adds to the rate")),
            read.quantity(scaling_key("hpcc.min_rate", Unit::bytes_per_second, "1 Gb/s", "The lowest rate"))};
  }
};

class Hpcc final : public CongestionControl {
 public:
  Hpcc(const HpccKeys& keys, BytesPerSecond line_rate) : keys_(&keys), line_rate_(line_rate) {}

  void acknowledged(const Feedback& ack) override {
    const bool starts_round = ack.acknowledged > round_end_;
    if (starts_round) round_end_ = ack.sent;
    if (!measure(ack.stamps)) return;
    const double scale = line_rate_ / reference_link;
    rate_ = std::min(line_rate_, std::max(keys_->least_rate * scale,
                                          keys_->target * reference_rate_ / utilisation_ + keys_->increase * scale));
    if (starts_round) reference_rate_ = rate_;
  }

  BytesPerSecond rate(Seconds /*now*/) override { return rate_; }
  [[nodiscard]] bool has_window_for(Bytes in_flight, Bytes /*next*/) const override {
    return in_flight < rate_ * keys_->round_trip;
  }

 private:
  /// Returns whether any hop could be held against its last stamp, which must be of the same channel.
  bool measure(std::span<const Stamp> stamps) {
    Ratio highest = 0;
    Seconds span = 0;
    last_.resize(std::max(last_.size(), stamps.size()), {no_channel, 0, 0, 0, 0});
    for (std::size_t hop = 0; hop < stamps.size(); ++hop) {
      const Stamp& stamp = stamps[hop];
      if (stamp.time <= last_[hop].time) continue;
      const Stamp last = std::exchange(last_[hop], stamp);
      if (stamp.channel != last.channel) continue;
      const Seconds since = stamp.time - last.time;
      const Ratio use = ((stamp.sent - last.sent) / since + std::min(stamp.queued, last.queued) / keys_->round_trip) /
                        stamp.bandwidth;
      if (use > highest) std::tie(highest, span) = std::pair(use, since);
    }
    utilisation_ = std::lerp(utilisation_, highest, std::min(1.0, span / keys_->round_trip));
    return span > 0;
  }

  const HpccKeys* keys_;
  BytesPerSecond line_rate_;
  BytesPerSecond rate_ = line_rate_;
  BytesPerSecond reference_rate_ = line_rate_;
  Ratio utilisation_ = 1;
  PacketNumber round_end_ = 0;
  std::vector<Stamp> last_;  ///< By hop.
};

Transport make_hpcc(const network::Parameters& parameters, const LongestRoute& longest) {
  auto keys = parameters.read<HpccKeys>();
  keys.round_trip = longest.round_trip(parameters.packet_size);
  return {.connect = connections_of<Hpcc>(keys), .needs_stamps = true};
}

const Registration<TransportKind> hpcc_kind({
    .name = "hpcc",
    .own_keys = declarations_of<HpccKeys>(),
    .header_size = 90,
    .ack_size = 88,
    .utilisation = [](const network::Parameters& parameters) { return parameters.read<HpccKeys>().target; },
    .make = make_hpcc,
});

}  // namespace
}  // namespace weft::ethernet
