// Alizadeh et al., "Data Center TCP", 2010, by rate, as Li et al. run it over RDMA in "HPCC", 2019.

#include "sim/ethernet/transport.hpp"

namespace weft::ethernet {
namespace {

struct DctcpKeys {
  Bytes threshold;
  Ratio gain;
  BytesPerSecond increase;
  BytesPerSecond least_rate;
  Seconds round_trip = 0;  ///< The fabric's longest.

  static DctcpKeys declare(ParameterReader& read) {
    return {read.quantity(
                scaling_key("dctcp.threshold", Unit::bytes, "300 kB", "The queue above which all packets are marked")),
            read.quantity(share_key("dctcp.gain", "0.0625", "The weight of a round trip's share of marks in α")),
            read.quantity(scaling_key("dctcp.increase", Unit::bytes_per_second, "615 Mb/s",
                                      "What a round trip adds to the rate")),
            read.quantity(scaling_key("dctcp.min_rate", Unit::bytes_per_second, "1 Gb/s", "The lowest rate"))};
  }
};

class Dctcp final : public CongestionControl {
 public:
  Dctcp(const DctcpKeys& keys, BytesPerSecond line_rate) : keys_(&keys), line_rate_(line_rate) {}

  void acknowledged(const Feedback& ack) override {
    const double scale = line_rate_ / reference_link;
    ++acks_;
    marks_ += ack.is_marked ? 1 : 0;
    const bool starts_round = ack.acknowledged > round_end_;
    if (starts_round) {
      if (round_end_ > 0) alpha_ = std::lerp(alpha_, marks_ / acks_, keys_->gain);
      acks_ = marks_ = 0;
      round_end_ = ack.sent;
    }
    if (ack.acknowledged <= cut_until_) return;
    if (ack.is_marked) {
      rate_ = std::min(line_rate_, std::max(keys_->least_rate * scale, rate_ * (1 - alpha_ / 2)));
      cut_until_ = ack.sent;
    } else if (starts_round) {
      rate_ = std::min(line_rate_, rate_ + keys_->increase * scale);
    }
  }

  BytesPerSecond rate(Seconds /*now*/) override { return rate_; }
  [[nodiscard]] bool has_window_for(Bytes in_flight, Bytes /*next*/) const override {
    return in_flight < rate_ * keys_->round_trip;
  }

 private:
  const DctcpKeys* keys_;
  BytesPerSecond line_rate_;
  BytesPerSecond rate_ = line_rate_;
  Ratio alpha_ = 1;
  // Of this round trip.
  double acks_ = 0;
  double marks_ = 0;
  PacketNumber round_end_ = 0;
  PacketNumber cut_until_ = 0;  ///< The rate stays until these are acknowledged.
};

Transport make_dctcp(const network::Parameters& parameters, const LongestRoute& longest) {
  auto keys = parameters.read<DctcpKeys>();
  keys.round_trip = longest.round_trip(parameters.packet_size);
  return {.connect = connections_of<Dctcp>(keys), .marking = [=](BytesPerSecond link) {
            const Bytes threshold = keys.threshold * link / reference_link;
            return Marking{threshold, threshold, 1};
          }};
}

const Registration<TransportKind> dctcp_kind({.name = "dctcp",
                                              .own_keys = declarations_of<DctcpKeys>(),
                                              .make = make_dctcp});

}  // namespace
}  // namespace weft::ethernet
