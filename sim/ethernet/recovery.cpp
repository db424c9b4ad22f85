#include "sim/ethernet/recovery.hpp"

#include <queue>

namespace weft::ethernet {
namespace {

using LowestFirst = std::priority_queue<PacketNumber, std::vector<PacketNumber>, std::greater<>>;

class GoBackN final : public Recovery {
 public:
  explicit GoBackN(Seconds nack_interval) : nack_interval_(nack_interval) {}

  [[nodiscard]] PacketNumber next() const override { return next_; }

  void send(Bytes counted) override {
    ++next_;
    sent_bytes_ += counted;
  }

  Bytes hear(const Packet& reply) override {
    const Bytes bytes = take_acknowledgement(reply);
    if (next_ < acknowledged_ || (reply.kind == Packet::Kind::nack && reply.arrived == acknowledged_)) go_back();
    return bytes;
  }

  bool time_out() override {
    go_back();
    return false;
  }

  Reply receive(const Packet& packet, Seconds now) override {
    if (packet.number > arrived_) {
      if (now < next_request_) return Reply::none;
      next_request_ = now + nack_interval_;
      return Reply::nack;
    }
    if (packet.number == arrived_) {
      ++arrived_;
      arrived_bytes_ += packet.counted;
      next_request_ = 0;
    }
    return Reply::ack;
  }

 private:
  void go_back() {
    next_ = acknowledged_;
    sent_bytes_ = acknowledged_bytes_;
  }

  Seconds nack_interval_;
  PacketNumber next_ = 0;
  Seconds next_request_ = 0;  ///< For the packet that is missing now.
};

/// Only what is really lost or trimmed is sent again, so no packet comes twice.
class Selective final : public Recovery {
 public:
  explicit Selective(Bytes bytes_per_ack) : bytes_per_ack_(bytes_per_ack) {}

  [[nodiscard]] PacketNumber next() const override { return missing_.empty() ? next_ : missing_.top(); }

  void send(Bytes counted) override {
    sent_bytes_ += counted;
    if (missing_.empty())
      ++next_;
    else
      missing_.pop();
  }

  Bytes hear(const Packet& reply) override {
    if (reply.kind == Packet::Kind::ack) return take_acknowledgement(reply);
    missing_.push(reply.number);
    sent_bytes_ -= reply.counted;
    return 0;
  }

  bool time_out() override { return true; }

  Reply receive(const Packet& packet, Seconds /*now*/) override {
    if (packet.kind == Packet::Kind::trimmed) return Reply::nack;
    if (packet.kind == Packet::Kind::probe) return Reply::ack;
    const bool is_first = arrived_bytes_ == 0;
    arrived_bytes_ += packet.counted;
    for (early_.push(packet.number); !early_.empty() && early_.top() == arrived_; early_.pop()) ++arrived_;
    // A packet that asks is answered again once all before it have come.
    const bool fills_gap = arrived_ > asked_;
    if (fills_gap) asked_ = nobody;
    if (packet.asks_for_ack && packet.number >= arrived_)
      asked_ = asked_ == nobody ? packet.number : std::max(asked_, packet.number);
    if (!is_first && !fills_gap && !packet.asks_for_ack && !packet.is_marked &&
        arrived_bytes_ - answered_ < bytes_per_ack_)
      return Reply::none;
    answered_ = arrived_bytes_;
    return Reply::ack;
  }

 private:
  static constexpr PacketNumber nobody = ~PacketNumber{0};

  Bytes bytes_per_ack_;
  PacketNumber next_ = 0;
  LowestFirst missing_;
  LowestFirst early_;
  PacketNumber asked_ = nobody;
  Bytes answered_ = 0;
};

}  // namespace

Bytes Recovery::take_acknowledgement(const Packet& reply) {
  acknowledged_ = std::max(acknowledged_, reply.arrived);
  const Bytes more = std::max(0.0, reply.arrived_bytes - acknowledged_bytes_);
  acknowledged_bytes_ += more;
  return more;
}

std::unique_ptr<Recovery> make_recovery(const Design& design, Bytes bytes_per_ack) {
  if (is_selective(design)) return std::make_unique<Selective>(bytes_per_ack);
  return std::make_unique<GoBackN>(design.settings.nack_interval);
}

}  // namespace weft::ethernet
