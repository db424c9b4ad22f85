// Buffers hold counts of flits, and only headers name their packets. Lists keep the buffers that can ask for a virtual
// channel or for the switch, and the clock jumps over cycles in which nothing can happen.

#include "sim/router/router.hpp"

#include <array>
#include <deque>

#include "sim/router/allocator.hpp"
#include "sim/router/clocks.hpp"
#include "sim/router/cycle_queue.hpp"
#include "sim/router/stages.hpp"
#include "sim/switching/class_counts.hpp"
#include "sim/switching/slot_pool.hpp"
#include "sim/switching/way_choice.hpp"

namespace weft {
namespace {

/// A virtual channel of a channel.
using LaneId = std::uint32_t;
/// Lane 0 is on no channel. It has no flits and no credits, so it can be looked at like any other.
constexpr LaneId no_lane = 0;
constexpr Step never = std::numeric_limits<Step>::max();

/// As `&&`, but with no branch.
template <class... Conditions>
bool all_of(Conditions... conditions) {
  return (static_cast<unsigned>(conditions) & ...) != 0;
}

struct alignas(64) Lane {
  ChannelId channel = 0;
  std::uint32_t switch_input = 0;

  // The buffer at its far end.
  Step ready = 0;  ///< The front flit waits at least until then.
  Slot first = no_slot;
  Slot last = no_slot;
  std::int32_t flits = 0;
  std::int32_t unsent = 0;  ///< Of the first packet.
  LaneId output = no_lane;  ///< Once that packet has one.
  std::uint32_t switch_output = 0;

  // What its near end knows.
  Step free_from = 0;
  std::int32_t credits = 0;
  LaneId owner = no_lane;  ///< The buffer whose packet has it.

  std::uint8_t vc = 0;
  bool wants_switch = false;  ///< It is in that list.
  bool holds_switch = false;
  bool sends_header = false;
  bool awaits_tail_credit = false;
};

struct Port {
  Wire wire;
  std::uint64_t packets = 0;
  std::int32_t credit_delay = 0;
  std::optional<bool> ends_at_host{};
  NodeId sender = ~NodeId{0};  ///< If it starts at a host.
};

struct Packet {
  Delivery delivery{};
  Header header{};
  Ways ways{};  ///< Empty until it is routed.
  Way asked{};
  Ticks arrived = 0;
  std::int32_t flits = 0;
  Slot behind = no_slot;  ///< In the queue or buffer that its tail is in.
};

/// A host's packets of one virtual network.
struct SourceQueue {
  Slot first = no_slot;
  Slot last = no_slot;
  std::uint32_t next_vc = 0;
};

struct Source {
  ChannelId channel = no_channel;
  std::uint32_t packets = 0;
  // Of the packet that it is sending.
  Slot sending = no_slot;
  LaneId lane = no_lane;
  std::int32_t unsent = 0;

  std::array<SourceQueue, most_virtual_networks> queues{};
  Ticks busy = 0;  ///< The cycles for which it has had a packet, less the cycle at which it got its present ones.
};

class Router final : public Switching {
 public:
  Router(const Timing& timing, const RouterDesign& design)
      : timing_(&timing),
        routing_(timing.fabric->routing.get()),
        rules_(design.settings),
        vcs_per_network_(design.virtual_channels),
        vcs_(vcs_per_network_ * timing.virtual_networks),
        buffer_(design.buffer),
        ranges_(*routing_, vcs_per_network_),
        clock_(rules_.internal_speedup),
        stages_(*timing.fabric, rules_),
        input_ports_(input_ports(*timing.fabric)),
        lanes_(timing.channels.size() * vcs_ + 1),
        sources_(timing.fabric->nodes.size()),
        vc_allocation_(rules_.vc_allocator, rules_.vc_passes, lanes_.size(), lanes_.size()),
        switch_allocation_(rules_.switch_allocator, rules_.switch_passes, timing.channels.size() * rules_.input_speedup,
                           timing.channels.size() * rules_.output_speedup),
        reach_(2 * std::ranges::max(timing.channels, {}, &ChannelTimes::delay).delay + rules_.credit_delay + 16),
        held_inputs_(rules_.holds_switch ? timing.channels.size() * rules_.input_speedup : 0),
        held_outputs_(rules_.holds_switch ? timing.channels.size() * rules_.output_speedup : 0) {
    for (const Wire& wire : wires_of(timing))
      ports_.push_back({.wire = wire, .credit_delay = static_cast<std::int32_t>(rules_.credit_delay)});
    for (ChannelId channel = 0; channel < ports_.size(); ++channel)
      for (std::uint32_t vc = 0; vc < vcs_; ++vc)
        lanes_[lane_of(channel, vc)] = {.channel = channel,
                                        .switch_input = channel * rules_.input_speedup + vc % rules_.input_speedup,
                                        .credits = buffer_,
                                        .vc = static_cast<std::uint8_t>(vc)};
  }

  void send(const Message& message, Ticks now) override {
    const Slot slot = packets_.add();
    Packet& packet = packets_[slot];
    packet.delivery = {.message = message, .birth = now};
    packet.header = timing_->header_for(message);
    packet.flits = timing_->flits_of(message.size);
    packet.behind = no_slot;

    Source& source = sources_[message.from];
    if (source.channel == no_channel) {
      source.channel = routing_->ways_on(packet.header).front().channel;
      ports_[source.channel].sender = message.from;
      ports_[source.channel].credit_delay = 1;
      stages_.add_source(message.from, source.channel);
    }
    packet.header = packet.header.after({source.channel, any_class});
    if (source.packets++ == 0) {
      sending_.push_back(message.from);
      source.busy -= now;
    }
    SourceQueue& queue = source.queues[message.virtual_network];
    (queue.first == no_slot ? queue.first : packets_[queue.last].behind) = slot;
    queue.last = slot;
    next_cycle_ = std::min(next_cycle_, now + 1);
  }

  void run_until(Ticks time) override {
    while (next_cycle_ <= time && next_cycle_ < end_of_time) run_cycle();
  }
  [[nodiscard]] Ticks next_event() const override { return next_cycle_; }
  [[nodiscard]] std::size_t travelling() const override { return packets_.size(); }

  [[nodiscard]] Usage usage(ChannelId channel, Ticks now) const override {
    const Port& port = ports_[channel];
    Usage usage{port.wire.held(), port.packets};
    if (port.sender < sources_.size()) {
      const Source& source = sources_[port.sender];
      usage.stalled = source.busy + (source.packets == 0 ? 0 : now) - usage.held;
    }
    return usage;
  }

 private:
  struct Arrival {
    LaneId lane;
    Slot slot;
  };

  [[nodiscard]] LaneId lane_of(ChannelId channel, std::uint32_t vc) const { return 1 + channel * vcs_ + vc; }
  [[nodiscard]] Way way_of(const Lane& lane) const { return {lane.channel, ranges_.class_of(lane.vc)}; }

  void run_cycle() {
    cycle_ = std::exchange(next_cycle_, end_of_time);
    const Step first_step = clock_.first_step(cycle_);
    const Step end_step = clock_.first_step(cycle_ + 1);
    headers_.take_all(cycle_, [&](Arrival header) { receive_header(header, first_step); });
    flits_.take_all(cycle_, [&](LaneId id) {
      ++lanes_[id].flits;
      wake(id);
    });
    credits_.take_all(cycle_, [&](LaneId id) { receive_credit(lanes_[id], first_step); });
    credits_due_.take_all(cycle_, [&](LaneId id) { overdue_.add(way_of(lanes_[id]), 1); });
    std::erase_if(sending_, [&](NodeId host) { return inject(sources_[host], first_step); });
    for (step_ = first_step; step_ < end_step; ++step_) {
      if (has_batches_) join_routing_batches();
      allocate_vcs();
      allocate_switches();
    }
    if (busy_until_ >= end_step) next_cycle_ = cycle_ + 1;
    next_cycle_ = credits_due_.next(credits_.next(flits_.next(next_cycle_)));
  }

  /// Nothing waits for a step without this, so that no such step is skipped.
  Step after(Step step, Step delay) {
    busy_until_ = std::max(busy_until_, step + delay);
    return step + delay;
  }

  void receive_header(Arrival header, Step step) {
    Lane& lane = lanes_[header.lane];
    packets_[header.slot].arrived = cycle_;
    const bool is_first = lane.first == no_slot;
    (is_first ? lane.first : packets_[lane.last].behind) = header.slot;
    lane.last = header.slot;
    if (is_first) start_routing(header.lane, std::max(step, lane.ready));
  }

  void start_routing(LaneId id, Step step) {
    lanes_[id].ready = after(step, has_batches_ ? 0 : rules_.routing);
    (has_batches_ ? want_route_ : want_vc_).push_back(id);
  }

  void join_routing_batches() {
    std::erase_if(want_route_, [&](LaneId id) {
      Lane& lane = lanes_[id];
      if (lane.ready > step_) return false;
      lane.ready = after(stages_.start(Stage::routing, lane.channel, step_), rules_.routing);
      want_vc_.push_back(id);
      return true;
    });
  }

  /// Whether the allocator's next batch starts now. A buffer with nothing to ask for is in it too, so no step is
  /// skipped.
  bool joins_batch(Stage allocator, const Lane& lane) {
    const Step start = stages_.start(allocator, lane.channel, step_);
    after(start, 1);
    return start == step_;
  }

  void receive_credit(Lane& lane, Step step) {
    ++lane.credits;
    if (weighs_detours_) overdue_.add(way_of(lane), -1);
    if (lane.awaits_tail_credit && lane.credits == buffer_) {
      lane.awaits_tail_credit = false;
      lane.free_from = step;
    }
    wake(lane.owner);
  }

  void wake(LaneId id) {
    Lane& lane = lanes_[id];
    const bool wakes = all_of(!lane.wants_switch, lane.output != no_lane, lane.flits > 0);
    lane.wants_switch = lane.wants_switch != wakes;
    want_switch_.push_if(wakes, id);
  }

  void release(Lane& lane, Step step) const {
    lane.owner = no_lane;
    lane.awaits_tail_credit = rules_.waits_for_tail_credit;
    if (!lane.awaits_tail_credit) lane.free_from = step;
  }

  /// A host's flit is sent a cycle before the routers see it, so this is that host's previous cycle. Returns whether it
  /// has nothing more to send.
  bool inject(Source& source, Step step) {
    Port& port = ports_[source.channel];
    if (port.wire.free_cycle() > cycle_) {
      next_cycle_ = std::min(next_cycle_, port.wire.free_cycle());
      return false;
    }
    const bool is_header = source.lane == no_lane;
    if (is_header ? !start_packet(source) : lanes_[source.lane].credits == 0) return false;
    Packet& packet = packets_[source.sending];
    const Ticks arrival = port.wire.carry_flit(cycle_) - 1;
    if (is_header) {
      source.unsent = packet.flits;
      packet.delivery.waits.source = cycle_ - 1 - packet.delivery.birth;
      headers_.push(arrival, {source.lane, source.sending});
      ++port.packets;
    }
    flits_.push(arrival, source.lane);
    --lanes_[source.lane].credits;
    next_cycle_ = cycle_ + 1;
    if (--source.unsent > 0) return false;
    depart(packet.delivery.message, cycle_);
    release(lanes_[std::exchange(source.lane, no_lane)], step);
    if (--source.packets == 0) source.busy += cycle_;
    return source.packets == 0;
  }

  /// Takes the first packet of the highest virtual network that has a virtual channel for it.
  bool start_packet(Source& source) {
    for (std::uint32_t network = timing_->virtual_networks; network-- > 0;) {
      SourceQueue& queue = source.queues[network];
      if (queue.first == no_slot) continue;
      source.lane = take_vc_in_turn(lane_of(source.channel, network * vcs_per_network_), queue.next_vc);
      if (source.lane == no_lane) continue;
      source.sending = queue.first;
      queue.first = std::exchange(packets_[queue.first].behind, no_slot);
      return true;
    }
    return false;
  }

  LaneId take_vc_in_turn(LaneId first, std::uint32_t& next_vc) {
    for (std::uint32_t left = vcs_per_network_, vc = next_vc; left > 0; --left) {
      const LaneId id = first + vc;
      vc = vc + 1 == vcs_per_network_ ? 0 : vc + 1;
      if (lanes_[id].free_from == never || lanes_[id].credits == 0) continue;
      lanes_[id].free_from = never;
      next_vc = vc;
      return id;
    }
    return no_lane;
  }

  void route(Packet& packet) {
    const auto queue = [&](Way way) {
      return static_cast<double>(waiting_[way] + std::max<std::int64_t>(0, overdue_[way])) / timing_->flits;
    };
    find_ways(*routing_, choice_, packet.header, queue, packet.ways);
    if (weighs_detours_) newly_routed_.push_back(&packet);
  }

  /// Calls `visit` with each virtual channel of this way that the packet may take now.
  template <class Visit>
  void for_each_open(const Packet& packet, Way way, const Visit& visit) const {
    const bool needs_room = has_escapes_ && !way.is_escape && way.vc_class != any_class;
    const std::int32_t least_credits = needs_room ? std::min(packet.flits, buffer_) : 0;
    const auto [first_vc, count] = ranges_[way];
    const LaneId first = lane_of(way.channel, first_vc);
    for (LaneId id = first; id < first + count; ++id)
      if (lanes_[id].free_from <= step_ && lanes_[id].credits >= least_credits) visit(id);
  }

  void ask_for_vc(LaneId id) {
    Lane& lane = lanes_[id];
    Packet& packet = packets_[lane.first];
    if (packet.ways.empty()) route(packet);
    if (has_batches_ && !joins_batch(Stage::vc_allocation, lane)) return;
    const Way* way =
        packet.ways.size() == 1 ? packet.ways.data() : roomiest(packet.ways, packet.header, [&](Way option) {
          std::int64_t room = -1;
          for_each_open(packet, option, [&](LaneId open) { room += 1 + lanes_[open].credits; });
          return room;
        });
    if (way == nullptr) return;
    for_each_open(packet, *way, [&](LaneId open) {
      requests_.push({id, open, 0, id});
      lane.ready = after(step_, rules_.vc_allocation);
      packet.asked = *way;
    });
  }

  void allocate_vcs() {
    if (want_vc_.empty()) return;
    for (const LaneId id : want_vc_)
      if (lanes_[id].ready <= step_) ask_for_vc(id);
    for (const Packet* packet : newly_routed_) waiting_.add(packet->ways.front(), packet->flits);
    newly_routed_.clear();
    vc_allocation_.allocate(requests_);
    for (const auto& winner : requests_) grant_vc(winner.input, winner.output);
    requests_.clear();
    std::erase_if(want_vc_, [&](LaneId id) { return lanes_[id].output != no_lane; });
  }

  void grant_vc(LaneId id, LaneId output) {
    Lane& lane = lanes_[id];
    Packet& packet = packets_[lane.first];
    packet.header = packet.header.after(packet.asked);
    packet.ways.clear();
    const ChannelId channel = packet.asked.channel;
    if (!ports_[channel].ends_at_host) ports_[channel].ends_at_host = routing_->has_arrived(packet.header);
    lanes_[output].free_from = never;
    lanes_[output].owner = id;
    lane.output = output;
    lane.switch_output = rules_.output_speedup == 1
                             ? channel
                             : channel * rules_.output_speedup + input_ports_[lane.channel] % rules_.output_speedup;
    lane.unsent = packet.flits;
    lane.sends_header = true;
    wake(id);
  }

  void ask_for_switches() {
    want_switch_.keep_if([&, step = step_, lanes = lanes_.data()](LaneId id) {
      Lane& lane = lanes[id];
      const bool wants = all_of(lane.flits > 0, lanes[lane.output].credits > 0);
      lane.wants_switch = wants;
      requests_.push_if(all_of(wants, lane.ready <= step), {lane.switch_input, lane.switch_output, lane.vc, id});
      return wants;
    });
  }

  void ask_for_switches_in_batches() {
    want_switch_.keep_if([&](LaneId id) {
      Lane& lane = lanes_[id];
      lane.wants_switch = lane.flits > 0 && lane.output != no_lane;
      const bool is_waiting = lane.wants_switch && !lane.holds_switch && lane.ready <= step_;
      if (is_waiting && joins_batch(Stage::switch_allocation, lane) && lanes_[lane.output].credits > 0)
        requests_.push({lane.switch_input, lane.switch_output, lane.vc, id});
      return lane.wants_switch;
    });
  }

  void allocate_switches() {
    exit_cycle_ = clock_.cycle_of(step_ + stage_left_ + rules_.traversal - 1);
    credit_cycle_ = clock_.cycle_of(step_ + stage_left_ - 1);
    if (!want_switch_.empty()) after(step_, rules_.switch_allocation);
    if (has_batches_)
      ask_for_switches_in_batches();
    else
      ask_for_switches();
    if (rules_.holds_switch) serve_holders();
    if (rules_.switch_allocation > 1)
      for (const auto& request : requests_) lanes_[request.owner].ready = step_ + rules_.switch_allocation;
    switch_allocation_.allocate(requests_);
    // Flits that reach one output in one step queue for its link in the order of their lanes.
    if (rules_.output_speedup > 1) std::ranges::sort(requests_, {}, &Allocation::Request::owner);
    if (grant_delay_ > 0)
      pass_flits_when_granted();
    else
      for (const auto& winner : requests_) pass_flit(winner.owner);
    requests_.clear();
  }

  void pass_flits_when_granted() {
    for (const auto& winner : requests_) grants_.emplace_back(step_ + grant_delay_, winner.owner);
    for (; !grants_.empty() && grants_.front().first == step_; grants_.pop_front()) pass_flit(grants_.front().second);
  }

  void serve_holders() {
    requests_.keep_if(
        [&](const auto& request) { return !held_inputs_[request.input] && !held_outputs_[request.output]; });
    if (rules_.output_speedup > 1) std::ranges::sort(holders_);
    for (const LaneId id : std::exchange(holders_, {})) {
      if (lanes_[lanes_[id].output].credits > 0)
        pass_flit(id);
      else
        hold_switch(id, false);
    }
  }

  void hold_switch(LaneId id, bool holds) {
    Lane& lane = lanes_[id];
    if (holds) holders_.push_back(id);
    lane.holds_switch = holds;
    held_inputs_[lane.switch_input] = holds;
    held_outputs_[lane.switch_output] = holds;
    lane.ready = step_ + (holds ? 1 : stage_left_);
  }

  Ticks exit_cycle_of_batch(const Lane& lane) {
    const Step start = stages_.start(Stage::traversal, lane.channel, step_ + stage_left_);
    return clock_.cycle_of(start + rules_.traversal - 1);
  }

  [[gnu::always_inline]] void pass_flit(LaneId id) {
    Lane& lane = lanes_[id];
    Lane& output = lanes_[lane.output];
    Port& behind = ports_[lane.channel];
    Port& ahead = ports_[output.channel];
    --lane.flits;
    --lane.unsent;
    --output.credits;
    credits_.push(behind.wire.carry_credit(credit_cycle_, step_) + behind.credit_delay, id);
    const Ticks arrival = ahead.wire.carry_flit(has_batches_ ? exit_cycle_of_batch(lane) : exit_cycle_);
    const Ticks way_back = ahead.wire.latency() + ahead.credit_delay;
    if (*ahead.ends_at_host)
      credits_.push(arrival + 1 + way_back, lane.output);
    else
      flits_.push(arrival, lane.output);
    if (weighs_detours_) {
      waiting_.add(way_of(output), -1);
      credits_due_.push(arrival + rules_.pipeline() + way_back, lane.output);
    }
    if (rules_.holds_switch) hold_switch(id, lane.flits > 0 && lane.unsent > 0);
    if (lane.sends_header) pass_header(lane, ahead, arrival);
    if (lane.unsent == 0) pass_tail(id, *ahead.ends_at_host, arrival);
  }

  [[gnu::noinline]] void pass_header(Lane& lane, Port& ahead, Ticks arrival) {
    Packet& packet = packets_[lane.first];
    lane.sends_header = false;
    packet.delivery.waits.blocking += cycle_ - clock_.cycle_of(clock_.first_step(packet.arrived) + rules_.routing +
                                                               rules_.vc_allocation + grant_delay_);
    ++ahead.packets;
    if (!*ahead.ends_at_host) headers_.push(arrival, {lane.output, lane.first});
  }

  [[gnu::noinline]] void pass_tail(LaneId id, bool is_delivered, Ticks arrival) {
    Lane& lane = lanes_[id];
    Packet& packet = packets_[lane.first];
    lane.ready = step_ + stage_left_;
    release(lanes_[std::exchange(lane.output, no_lane)], lane.ready);
    if (is_delivered) {
      packet.delivery.time = arrival;
      deliveries.push_back(packet.delivery);
      packets_.remove(lane.first);
    }
    lane.first = std::exchange(packet.behind, no_slot);
    if (lane.first != no_slot) start_routing(id, lane.ready);
  }

  const Timing* timing_;
  const Routing* routing_;
  Routing::Choice choice_ = routing_->choice();
  bool weighs_detours_ = routing_->choice() == Routing::Choice::by_detour;
  bool has_escapes_ = routing_->has_escapes();
  RouterSettings rules_;
  std::uint32_t vcs_per_network_;
  std::uint32_t vcs_;
  std::int32_t buffer_;
  VcRanges ranges_;
  bool has_batches_ = rules_.has_batches();
  Step grant_delay_ = grant_delay(rules_);
  Step stage_left_ = rules_.switch_allocation - grant_delay_;  ///< Of switch allocation, when a flit passes.
  StepClock clock_;
  Stages stages_;
  std::vector<std::uint32_t> input_ports_;

  std::vector<Port> ports_;  ///< By channel.
  std::vector<Lane> lanes_;
  std::vector<Source> sources_;
  SlotPool<Packet> packets_;

  std::vector<NodeId> sending_;
  std::vector<LaneId> want_vc_;
  WorkList<LaneId> want_switch_;
  WorkList<Allocation::Request> requests_;
  Allocation vc_allocation_;
  Allocation switch_allocation_;

  Ticks reach_;
  CycleQueue<Arrival> headers_{reach_};
  CycleQueue<LaneId> flits_{reach_};
  CycleQueue<LaneId> credits_{reach_};

  // For batched stages.
  std::vector<LaneId> want_route_;
  std::deque<std::pair<Step, LaneId>> grants_;

  // For UGAL, in flits.
  ClassCounts waiting_{*timing_->fabric};  ///< In the router before the channel.
  /// Credits that would be back if their flits had not waited. Early ones count less.
  ClassCounts overdue_{*timing_->fabric};
  CycleQueue<LaneId> credits_due_{weighs_detours_ ? reach_ : 0};
  std::vector<const Packet*> newly_routed_;

  // For `hold_switch`.
  std::vector<bool> held_inputs_;
  std::vector<bool> held_outputs_;
  std::vector<LaneId> holders_;

  Ticks cycle_ = 0;
  Ticks next_cycle_ = end_of_time;
  Step step_ = 0;
  Step busy_until_ = 0;
  // Of what wins the switch in this step.
  Ticks exit_cycle_ = 0;
  Ticks credit_cycle_ = 0;
};

}  // namespace

std::unique_ptr<Switching> router(const Timing& timing, const RouterDesign& design) {
  return std::make_unique<Router>(timing, design);
}

}  // namespace weft
