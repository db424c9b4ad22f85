// The router as its rules read. It is the check of the fast path, so it keeps no lists and skips no cycle.

#include <deque>
#include <map>
#include <set>
#include <stdexcept>

#include "sim/router/clocks.hpp"
#include "sim/router/router.hpp"
#include "sim/router/stages.hpp"
#include "sim/switching/class_counts.hpp"
#include "sim/switching/way_choice.hpp"

namespace weft {
namespace {

/// A virtual channel, numbered by channel and then by its own number.
using LaneId = std::uint32_t;

/// Two stages of round-robin arbiters. With the outputs first, it is iSLIP.
class SeparableAllocator {
 public:
  struct Request {
    std::uint32_t input;
    std::uint32_t output;
    LaneId lane;
  };
  using Requests = std::vector<Request>;

  SeparableAllocator(Allocator kind, std::size_t passes) : kind_(kind), passes_(passes) {}

  Requests winners(Requests requests) {
    Requests all;
    for (std::size_t pass = 0; pass < passes_; ++pass)
      for (const Request& won :
           kind_ == Allocator::islip ? at_inputs(at_outputs(requests)) : at_outputs(at_inputs(requests))) {
        all.push_back(won);
        last_lane_[won.input] = won.lane;
        if (pass == 0) std::tie(last_output_[won.input], last_input_[won.output]) = std::pair(won.output, won.input);
        if (pass + 1 < passes_)
          std::erase_if(requests,
                        [&](const Request& other) { return other.input == won.input || other.output == won.output; });
      }
    std::ranges::sort(all, {}, &Request::lane);
    return all;
  }

 private:
  using Number = std::uint32_t Request::*;
  using Memory = std::map<std::uint32_t, std::uint32_t>;

  /// Each arbiter keeps the requests of the next candidate after the one that it served last.
  static Requests arbitrate(Requests requests, Number arbiter, Number candidate, const Memory& served_last) {
    std::map<std::uint32_t, std::set<std::uint32_t>> candidates;
    for (const Request& request : requests) candidates[request.*arbiter].insert(request.*candidate);
    std::erase_if(requests, [&](const Request& request) {
      const std::set<std::uint32_t>& all = candidates[request.*arbiter];
      const auto last = served_last.find(request.*arbiter);
      const auto next = last == served_last.end() ? all.begin() : all.upper_bound(last->second);
      return request.*candidate != (next == all.end() ? *all.begin() : *next);
    });
    return requests;
  }
  [[nodiscard]] Requests at_outputs(const Requests& requests) const {
    return arbitrate(requests, &Request::output, &Request::input, last_input_);
  }
  [[nodiscard]] Requests at_inputs(const Requests& requests) const {
    return arbitrate(arbitrate(requests, &Request::input, &Request::output, last_output_), &Request::input,
                     &Request::lane, last_lane_);
  }

  Allocator kind_;
  std::size_t passes_;
  Memory last_output_;
  Memory last_lane_;
  Memory last_input_;
};

struct Packet {
  Delivery delivery;
  Header header;
  std::int32_t flits;
  std::int32_t sent = 0;      ///< By its host.
  std::int32_t received = 0;  ///< Sent into the channel of its destination.
};

struct Flit {
  std::shared_ptr<Packet> packet;
  std::int32_t number;
  Ticks arrival = 0;

  [[nodiscard]] bool is_tail() const { return number + 1 == packet->flits; }
};

struct InputVc {
  enum class State { idle, routing, routed, active };

  std::deque<Flit> buffer;
  State state = State::idle;
  Step ready = 0;
  Step passes_at = -1;  ///< For the flit that last won the switch.
  Ways ways;
  Way asked;
  LaneId output = 0;
  bool ends_at_host = false;
  bool holds_switch = false;
};

struct OutputVc {
  std::int32_t credits = 0;
  bool is_taken = false;
  Step tail_passed = 0;
};

struct HostQueue {
  std::deque<std::shared_ptr<Packet>> packets;
  std::uint32_t next_vc = 0;
};

struct Host {
  std::map<VirtualNetwork, HostQueue, std::greater<>> queues;
  std::size_t packets = 0;
  std::shared_ptr<Packet> sending;
  std::optional<LaneId> lane;
  Ticks busy = 0;
};

class PlainRouter final : public Switching {
 public:
  PlainRouter(const Timing& timing, const RouterDesign& design)
      : timing_(&timing),
        routing_(timing.fabric->routing.get()),
        rules_(design.settings),
        ranges_(*routing_, design.virtual_channels),
        vcs_(design.virtual_channels * timing.virtual_networks),
        buffer_(design.buffer),
        clock_(rules_.internal_speedup),
        stages_(*timing.fabric, rules_),
        wires_(wires_of(timing)),
        input_ports_(input_ports(*timing.fabric)),
        packets_(wires_.size()),
        inputs_(wires_.size() * vcs_),
        outputs_(inputs_.size(), {.credits = buffer_}),
        vc_allocator_(rules_.vc_allocator, rules_.vc_passes),
        switch_allocator_(rules_.switch_allocator, rules_.switch_passes) {}

  void send(const Message& message, Ticks now) override {
    if (is_at_rest()) cycle_ = now;
    const Header header = timing_->header_for(message);
    const ChannelId channel = routing_->ways_on(header).front().channel;
    stages_.add_source(message.from, channel);
    ++hosts_[channel].packets;
    hosts_[channel].queues[message.virtual_network].packets.push_back(std::make_shared<Packet>(Packet{
        {.message = message, .birth = now}, header.after({channel, any_class}), timing_->flits_of(message.size)}));
    ++travelling_;
  }

  void run_until(Ticks time) override {
    while (cycle_ < time && !is_at_rest()) run_cycle();
  }
  [[nodiscard]] Ticks next_event() const override { return is_at_rest() ? end_of_time : cycle_ + 1; }
  [[nodiscard]] std::size_t travelling() const override { return travelling_; }
  [[nodiscard]] Usage usage(ChannelId channel, Ticks /*now*/) const override {
    const Ticks held = wires_[channel].held();
    return {held, packets_[channel], hosts_.contains(channel) ? hosts_.at(channel).busy - held : 0};
  }

 private:
  using State = InputVc::State;

  [[nodiscard]] bool is_at_rest() const { return travelling_ == 0 && in_flight_.empty(); }

  void run_cycle() {
    ++cycle_;
    step_ = clock_.first_step(cycle_);
    for (; !in_flight_.empty() && in_flight_.begin()->first == cycle_; in_flight_.erase(in_flight_.begin()))
      in_flight_.begin()->second();
    for (auto& [channel, host] : hosts_)
      if (host.packets > 0) inject(channel, host);
    for (; step_ < clock_.first_step(cycle_ + 1); ++step_) {
      route();
      allocate_vcs();
      allocate_switches();
    }
  }

  [[nodiscard]] bool is_free(LaneId lane) const {
    const OutputVc& vc = outputs_[lane];
    return !vc.is_taken && (rules_.waits_for_tail_credit ? vc.credits == buffer_ : vc.tail_passed <= step_);
  }

  void send_flit(LaneId lane, Flit flit, Ticks arrival) {
    flit.arrival = arrival;
    in_flight_.emplace(arrival, [this, lane, flit] {
      std::deque<Flit>& buffer = inputs_[lane].buffer;
      if (std::ssize(buffer) == buffer_) throw std::logic_error("a buffer overflows");
      if (!buffer.empty() && flit.number != (buffer.back().is_tail() ? 0 : buffer.back().number + 1))
        throw std::logic_error("a flit is out of order in a buffer");
      buffer.push_back(flit);
    });
  }

  void send_credit(LaneId lane, Ticks arrival) {
    // A host acts a cycle ahead of the routers, so by their clock it sees a credit a cycle later.
    in_flight_.emplace(arrival + (hosts_.contains(lane / vcs_) ? 1 : rules_.credit_delay), [this, lane] {
      ++outputs_[lane].credits;
      credits_overdue_.add(way_of(lane), -1);
    });
  }

  void start_packet(ChannelId channel, Host& host) {
    for (auto& [network, queue] : host.queues) {
      const VcRange range = ranges_[{channel, any_class, false, network}];
      for (std::uint32_t i = 0; i < range.count && !queue.packets.empty(); ++i) {
        const std::uint32_t vc = (queue.next_vc + i) % range.count;
        const LaneId lane = channel * vcs_ + range.first + vc;
        if (!is_free(lane) || outputs_[lane].credits == 0) continue;
        host.lane = lane;
        host.sending = queue.packets.front();
        host.sending->delivery.waits.source = cycle_ - 1 - host.sending->delivery.birth;
        queue.packets.pop_front();
        queue.next_vc = vc + 1;
        ++packets_[channel];
        return;
      }
    }
  }

  void inject(ChannelId channel, Host& host) {
    ++host.busy;
    if (wires_[channel].free_cycle() > cycle_) return;
    if (!host.lane) start_packet(channel, host);
    const auto packet = host.sending;
    if (!host.lane || outputs_[*host.lane].credits == 0) return;
    --outputs_[*host.lane].credits;
    send_flit(*host.lane, {packet, packet->sent++}, wires_[channel].carry_flit(cycle_) - 1);
    if (packet->sent < packet->flits) return;
    depart(packet->delivery.message, cycle_);
    host.lane.reset();
    --host.packets;
  }

  [[nodiscard]] Way way_of(LaneId lane) const { return {lane / vcs_, ranges_.class_of(lane % vcs_)}; }

  [[nodiscard]] double queue_for(Way way) const {
    return static_cast<double>(flits_waiting_[way] + std::max<std::int64_t>(0, credits_overdue_[way])) / timing_->flits;
  }

  /// Whether the buffer's last stage has ended, and this one takes it on now.
  bool enters(Stage stage, LaneId lane) {
    return inputs_[lane].ready <= step_ && stages_.start(stage, lane / vcs_, step_) == step_;
  }

  void route() {
    std::vector<const InputVc*> routed;
    for (LaneId lane = 0; lane < inputs_.size(); ++lane) {
      InputVc& vc = inputs_[lane];
      if (vc.state == State::idle && !vc.buffer.empty() && enters(Stage::routing, lane)) {
        vc.state = State::routing;
        vc.ready = step_ + rules_.routing;
      }
      if (vc.state != State::routing || vc.ready > step_) continue;
      find_ways(
          *routing_, routing_->choice(), vc.buffer.front().packet->header, [this](Way way) { return queue_for(way); },
          vc.ways);
      vc.state = State::routed;
      routed.push_back(&vc);
    }
    for (const InputVc* vc : routed) flits_waiting_.add(vc->ways.front(), vc->buffer.front().packet->flits);
  }

  [[nodiscard]] std::vector<LaneId> open_lanes(Way way, const Packet& packet) const {
    const bool needs_room = routing_->has_escapes() && !way.is_escape && way.vc_class != any_class;
    const VcRange range = ranges_[way];
    std::vector<LaneId> open;
    for (std::uint32_t vc = range.first; vc < range.first + range.count; ++vc)
      if (const LaneId lane = way.channel * vcs_ + vc;
          is_free(lane) && (!needs_room || outputs_[lane].credits >= std::min(packet.flits, buffer_)))
        open.push_back(lane);
    return open;
  }

  void allocate_vcs() {
    SeparableAllocator::Requests requests;
    for (LaneId lane = 0; lane < inputs_.size(); ++lane) {
      InputVc& vc = inputs_[lane];
      if (vc.state != State::routed || !enters(Stage::vc_allocation, lane)) continue;
      const Packet& packet = *vc.buffer.front().packet;
      const Way* way = roomiest(vc.ways, packet.header, [&](Way option) {
        std::int64_t room = -1;
        for (const LaneId open : open_lanes(option, packet)) room += 1 + outputs_[open].credits;
        return room;
      });
      if (way == nullptr) continue;
      vc.asked = *way;
      vc.ready = step_ + rules_.vc_allocation;
      for (const LaneId open : open_lanes(*way, packet)) requests.push_back({lane, open, lane});
    }
    for (const auto& request : vc_allocator_.winners(requests)) {
      InputVc& vc = inputs_[request.lane];
      Header& header = vc.buffer.front().packet->header;
      header = header.after(vc.asked);
      vc.state = State::active;
      vc.output = request.output;
      vc.ends_at_host = routing_->has_arrived(header);
      outputs_[vc.output].is_taken = true;
    }
  }

  [[nodiscard]] SeparableAllocator::Request switch_request(LaneId lane) const {
    const ChannelId from = lane / vcs_;
    return {from * rules_.input_speedup + lane % vcs_ % rules_.input_speedup,
            inputs_[lane].output / vcs_ * rules_.output_speedup + input_ports_[from] % rules_.output_speedup, lane};
  }

  void allocate_switches() {
    SeparableAllocator::Requests holds;
    SeparableAllocator::Requests requests;
    for (LaneId lane = 0; lane < inputs_.size(); ++lane) {
      const InputVc& vc = inputs_[lane];
      if (vc.holds_switch)
        holds.push_back(switch_request(lane));
      else if (vc.state == State::active && !vc.buffer.empty() && enters(Stage::switch_allocation, lane) &&
               outputs_[vc.output].credits > 0)
        requests.push_back(switch_request(lane));
    }
    for (const auto& hold : holds) {
      std::erase_if(requests,
                    [&](const auto& request) { return request.input == hold.input || request.output == hold.output; });
      InputVc& vc = inputs_[hold.lane];
      vc.holds_switch = false;
      vc.ready = step_ + rules_.switch_allocation - grant_delay(rules_);
      if (outputs_[vc.output].credits > 0) pass_flit(hold.lane);
    }
    for (const auto& request : requests) inputs_[request.lane].ready = step_ + rules_.switch_allocation;
    for (const auto& request : switch_allocator_.winners(requests))
      inputs_[request.lane].passes_at = step_ + grant_delay(rules_);
    for (LaneId lane = 0; lane < inputs_.size(); ++lane)
      if (inputs_[lane].passes_at == step_) pass_flit(lane);
  }

  void pass_flit(LaneId lane) {
    InputVc& vc = inputs_[lane];
    const Flit flit = vc.buffer.front();
    vc.buffer.pop_front();
    const ChannelId channel = vc.output / vcs_;
    const Step allocated = step_ + rules_.switch_allocation - grant_delay(rules_) - 1;
    send_credit(lane, wires_[lane / vcs_].carry_credit(clock_.cycle_of(allocated), step_));
    const Step crossed = stages_.start(Stage::traversal, lane / vcs_, allocated + 1) + rules_.traversal - 1;
    const Ticks arrival = wires_[channel].carry_flit(clock_.cycle_of(crossed));
    --outputs_[vc.output].credits;
    flits_waiting_.add(way_of(vc.output), -1);
    in_flight_.emplace(arrival + rules_.pipeline() + wires_[channel].latency() + rules_.credit_delay,
                       [this, way = way_of(vc.output)] { credits_overdue_.add(way, 1); });
    if (flit.number == 0) {
      ++packets_[channel];
      const Step earliest =
          clock_.first_step(flit.arrival) + rules_.routing + rules_.vc_allocation + grant_delay(rules_);
      flit.packet->delivery.waits.blocking += cycle_ - clock_.cycle_of(earliest);
    }
    if (vc.ends_at_host)
      eject(vc.output, flit, arrival);
    else
      send_flit(vc.output, flit, arrival);

    vc.holds_switch = rules_.holds_switch && !flit.is_tail() && !vc.buffer.empty();
    if (!flit.is_tail()) return;
    vc.state = State::idle;
    outputs_[vc.output].is_taken = false;
    outputs_[vc.output].tail_passed = allocated + 1;
  }

  void eject(LaneId lane, const Flit& flit, Ticks arrival) {
    if (flit.number != flit.packet->received++) throw std::logic_error("a flit is lost, or out of order");
    send_credit(lane, arrival + 1 + wires_[lane / vcs_].latency());
    if (!flit.is_tail()) return;
    flit.packet->delivery.time = arrival;
    deliveries.push_back(flit.packet->delivery);
    --travelling_;
  }

  const Timing* timing_;
  const Routing* routing_;
  RouterSettings rules_;
  VcRanges ranges_;
  std::uint32_t vcs_;
  std::int32_t buffer_;
  StepClock clock_;
  Stages stages_;
  // By channel.
  std::vector<Wire> wires_;
  std::vector<std::uint32_t> input_ports_;
  std::vector<std::uint64_t> packets_;  ///< By channel.
  ClassCounts flits_waiting_{*timing_->fabric};
  ClassCounts credits_overdue_{*timing_->fabric};
  std::map<ChannelId, Host> hosts_;
  // By lane.
  std::vector<InputVc> inputs_;
  std::vector<OutputVc> outputs_;

  SeparableAllocator vc_allocator_;
  SeparableAllocator switch_allocator_;
  std::multimap<Ticks, std::function<void()>> in_flight_;
  std::size_t travelling_ = 0;
  Ticks cycle_ = 0;
  Step step_ = 0;
};

}  // namespace

std::unique_ptr<Switching> plain_router(const Timing& timing, const RouterDesign& design) {
  return std::make_unique<PlainRouter>(timing, design);
}

}  // namespace weft
