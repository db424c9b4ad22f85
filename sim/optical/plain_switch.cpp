#include "core/timer_queue.hpp"
#include "sim/optical/switch.hpp"

namespace weft::optical_switch {
namespace {

class PlainSwitch final : public Switch {
 public:
  using Switch::Switch;

  void expect(Ticks arrival, MessageId id, Slot packet) override {
    labels_.add(arrival, id, {.id = id, .packet = packet, .arrival = arrival, .now = arrival});
  }
  [[nodiscard]] Ticks next_event() const override { return labels_.empty() ? end_of_time : labels_.first_time(); }
  [[nodiscard]] std::size_t circling() const override { return circling_; }

  void control(const Turn& await_turn) override {
    while (const std::optional<Label> label = await_label(await_turn)) {
      Needs needs;
      rules().needs(label->packet, needs);
      const Ticks in_the_way = free_at(needs) - label->now;
      if (in_the_way <= 0)
        pass(*label, needs);
      else if (label->loops == rules().max_loops)
        lose(*label);
      else
        send_round(*label, line_that_outlasts(in_the_way));
    }
  }

 private:
  /// Of a packet that comes to the switch, from its fibre or from a delay line.
  struct Label {
    MessageId id;
    Slot packet;
    Ticks arrival;
    Ticks now;
    std::uint64_t loops = 0;
  };

  std::optional<Label> await_label(const Turn& await_turn) {
    while (next_event() >= horizon_) {
      const std::optional<Ticks> horizon = await_turn();
      if (!horizon) return {};
      horizon_ = *horizon;
    }
    const Label label = labels_.pop();
    if (label.loops > 0) --circling_;
    return label;
  }

  [[nodiscard]] Ticks line_that_outlasts(Ticks time) const {
    const std::vector<Ticks>& lines = rules().delay_lines;
    return *std::lower_bound(lines.begin(), lines.end() - 1, time);
  }

  void pass(const Label& label, const Needs& needs) {
    take(needs, label.now);
    rules().ended({label.packet, label.arrival, label.now, label.loops, false});
  }
  void lose(const Label& label) { rules().ended({label.packet, label.arrival, label.now, label.loops, true}); }
  void send_round(Label label, Ticks line) {
    label.now += line;
    ++label.loops;
    ++circling_;
    labels_.add(label.now, label.id, label);
  }

  TimerQueue<Ticks, Label> labels_;  ///< Of two at one instant, the older packet's comes first.
  Ticks horizon_ = 0;
  std::size_t circling_ = 0;
};

}  // namespace

std::unique_ptr<Switch> plain_switch(std::vector<Port> ports, Switch::Rules rules) {
  return std::make_unique<PlainSwitch>(std::move(ports), std::move(rules));
}

}  // namespace weft::optical_switch
