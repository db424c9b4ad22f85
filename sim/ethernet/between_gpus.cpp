#include <unordered_map>

#include "platforms/topologies/servers.hpp"
#include "sim/ethernet/ethernet.hpp"
#include "sim/flow/flow.hpp"

namespace weft::ethernet {
namespace {

/// Only the links inside the servers take any time to send.
Fabric servers_alone(Fabric fabric) {
  for (ChannelId id = fabric.servers->first_channel(0); id < fabric.channels.size(); ++id)
    fabric.channels[id] = {.bandwidth = boundless_bandwidth, .is_fat_pipe = true};
  return fabric;
}

class BetweenGpus final : public Switching {
 public:
  BetweenGpus(const Timing& timing, const Design& design)
      : fabric_(servers_alone(*timing.fabric)),
        timing_(timing),
        inside_time_(2 * timing.scale.ticks(fabric_.servers->link.latency + design.switch_delay)),
        between_(between_nics(timing, design)) {
    timing_.fabric = &fabric_;
    inside_ = flow_switching(
        timing_,
        {.switch_delay = design.switch_delay, .sprays = false, .solves_plainly = false, .counts_throughput = false});
    between_->on_acknowledged = [this](const Message& message, Ticks time) {
      if (on_acknowledged) on_acknowledged(message, time + inside_time_);
    };
  }

  void send(const Message& message, Ticks now) override {
    inside_->tells_departures = between_->tells_departures = tells_departures;
    inside_->send(message, now);
    if (acknowledges(message)) between_->send(message, now);
    ++travelling_;
    collect();
  }

  void run_until(Ticks time) override {
    inside_->run_until(time);
    between_->run_until(time);
    collect();
  }

  void follow(const LinkState& links, Throughput& throughput) override {
    inside_->follow(links, throughput);
    between_->follow(links, throughput);
  }

  void links_changed(Ticks now) override {
    inside_->links_changed(now);
    between_->links_changed(now);
    collect();
  }

  [[nodiscard]] std::optional<Message> cut_off() const override {
    return inside_->cut_off() ? inside_->cut_off() : between_->cut_off();
  }

  [[nodiscard]] Ticks next_event() const override { return std::min(inside_->next_event(), between_->next_event()); }
  [[nodiscard]] std::size_t travelling() const override { return travelling_; }
  [[nodiscard]] Usage usage(ChannelId channel, Ticks now) const override {
    return (fabric_.servers->is_inside(channel) ? inside_ : between_)->usage(channel, now);
  }
  [[nodiscard]] bool slows_with_backlog() const override { return true; }
  [[nodiscard]] bool has_drawn() const override { return between_->has_drawn(); }
  [[nodiscard]] bool acknowledges(const Message& message) const override {
    return fabric_.servers->server_of(message.from) != fabric_.servers->server_of(message.to);
  }
  [[nodiscard]] CongestionMeter* congestion() override { return between_->congestion(); }
  [[nodiscard]] Route deadlock() const override { return between_->deadlock(); }
  [[nodiscard]] std::string deadlock_in_words(const Fabric& fabric) const override {
    return between_->deadlock_in_words(fabric);
  }

 private:
  void collect() {
    for (Delivery& delivery : between_->deliveries) delivery.flight = delivery.is_departure ? 0 : inside_time_;
    for (Switching* part : {inside_.get(), between_.get()}) {
      for (const Delivery& delivery : part->deliveries) join(delivery);
      part->deliveries.clear();
    }
  }

  void join(Delivery delivery) {
    if (acknowledges(delivery.message)) {
      const auto [other, is_first] =
          halves_.emplace(2 * delivery.message.id + (delivery.is_departure ? 1 : 0), delivery);
      if (is_first) return;
      if (other->second.arrival() > delivery.arrival()) delivery = other->second;
      halves_.erase(other);
    }
    if (!delivery.is_departure) --travelling_;
    deliveries.push_back(delivery);
  }

  Fabric fabric_;
  Timing timing_;
  Ticks inside_time_;  ///< To the first NIC, and from the second.
  std::unique_ptr<Switching> between_;
  std::unique_ptr<Switching> inside_;
  std::unordered_map<std::uint64_t, Delivery> halves_;  ///< What only one of the two has told of.
  std::size_t travelling_ = 0;
};

}  // namespace

std::unique_ptr<Switching> between_gpus(const Timing& timing, const Design& design) {
  return std::make_unique<BetweenGpus>(timing, design);
}

}  // namespace weft::ethernet
