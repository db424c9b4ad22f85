#include "sim/flow/flow.hpp"

#include "platforms/topologies/servers.hpp"
#include "sim/events/throughput.hpp"
#include "sim/flow/max_min.hpp"
#include "sim/switching/class_counts.hpp"
#include "sim/switching/way_choice.hpp"

namespace weft {
namespace {

/// A flow that is this near to its end, as a share of its time so far, ends with one that is due. Otherwise rounding
/// would split flows that end together, and each would need a solution of its own.
constexpr Ratio end_slack = 1e-9;

struct Transfer {
  Delivery delivery;
  Bytes left;  ///< At `since`.
  Ticks since;
  Ticks end = end_of_time;  ///< Of its sending. `end_of_time` if its slot is free.
  Ticks lone = 0;           ///< The time that its sending would take alone.
  Ways ways{};              ///< Under UGAL.
};

/// What a bundle has carried.
struct Meter {
  Bytes carried = 0;  ///< Up to `since`.
  BytesPerSecond rate = 0;
  Ticks since = 0;
  double messages = 0;
};

std::vector<BytesPerSecond> capacities_of(const Fabric& fabric, const PathFinder& paths) {
  std::vector<BytesPerSecond> capacities;
  for (ChannelId id = 0; id < fabric.channels.size(); ++id) capacities.push_back(paths.capacity(id));
  return capacities;
}

class FlowSwitching final : public Switching {
 public:
  FlowSwitching(const Timing& timing, const FlowDesign& design)
      : timing_(&timing),
        scale_(timing.scale),
        design_(design),
        routing_(timing.fabric->routing.get()),
        paths_(*timing.fabric, design.switch_delay, design.sprays),
        shares_(capacities_of(*timing.fabric, paths_)),
        meters_(timing.channels.size()) {}

  void send(const Message& message, Ticks now) override {
    ++travelling_;
    place({.message = message, .birth = now}, message.size, now);
  }

  void follow(const LinkState& links, Throughput& throughput) override {
    links_ = &links;
    throughput_ = &throughput;
    links_changed(0);
  }

  /// Every flow takes its path anew, with the bytes that it has left.
  void links_changed(Ticks now) override {
    if (changed_at_) share_again(*std::exchange(changed_at_, std::nullopt));
    std::vector<Transfer> all = std::exchange(stalled_, {});
    for (Slot slot = 0; slot < transfers_.size(); ++slot) {
      Transfer& transfer = transfers_[slot];
      if (transfer.end == end_of_time) continue;
      transfer.left = std::max(0.0, transfer.left - shares_.rate(slot) * scale_.seconds(now - transfer.since));
      all.push_back(transfer);
      release(slot, now);
    }
    if (now == 0 || routing_ != links_->routing.get())
      paths_ = {*timing_->fabric, links_->routing, design_.switch_delay, design_.sprays, false};
    routing_ = links_->routing.get();
    flows_ = {*routing_, meters_.size()};
    for (ChannelId id = 0; id < meters_.size(); ++id)
      shares_.set_capacity(id, paths_.capacity(id) * links_->shares[id]);
    for (const Transfer& transfer : all) place(transfer.delivery, transfer.left, now);
  }

  [[nodiscard]] std::optional<Message> cut_off() const override {
    for (const Transfer& transfer : stalled_)
      if (transfer.delivery.message.job == 0 && links_->changes_to_come == 0) return transfer.delivery.message;
    return {};
  }

  void run_until(Ticks time) override {
    for (Ticks event = next_event(); event <= time && event < end_of_time; event = next_event()) {
      if (changed_at_)
        share_again(*std::exchange(changed_at_, std::nullopt));
      else
        end_flows(event);
    }
  }

  /// Rates are found a tick late, as of the instant before, so that all that happens in one instant needs one solution.
  [[nodiscard]] Ticks next_event() const override { return changed_at_ ? *changed_at_ + 1 : ends_.first_time(); }
  [[nodiscard]] std::size_t travelling() const override { return travelling_; }
  [[nodiscard]] bool can_block() const override { return false; }
  [[nodiscard]] bool slows_with_backlog() const override { return true; }

  [[nodiscard]] Usage usage(ChannelId channel, Ticks now) const override {
    const ChannelId bundle = paths_.bundle_of(channel);
    const Meter& meter = meters_[bundle];
    const Bytes carried = meter.carried + meter.rate * scale_.seconds(now - meter.since);
    const Ratio part = timing_->fabric->channels[channel].bandwidth / paths_.capacity(bundle);
    return {static_cast<Ticks>(carried / paths_.capacity(bundle) * scale_.per_second()),
            static_cast<std::uint64_t>(std::ceil(meter.messages * part))};
  }

 private:
  void place(Delivery delivery, Bytes left, Ticks now) {
    Header header = timing_->header_for(delivery.message);
    if (links_ != nullptr && !routing_->reaches(header)) return stalled_.push_back({delivery, left, now});
    const MessagePath& path = path_of(header);
    if (links_ != nullptr &&
        std::ranges::any_of(path.shares, [&](const Share& share) { return links_->shares[share.bundle] == 0; }))
      return stalled_.push_back({delivery, left, now});
    delivery.time = now;
    delivery.flight = scale_.ticks(path.latency);
    const BytesPerSecond lone_rate = paths_.lone_rate(path);
    if (left == 0 || lone_rate == infinity) return deliver(delivery);
    const Slot slot = shares_.add(path.shares, lone_rate);
    if (slot == transfers_.size()) transfers_.emplace_back();
    transfers_[slot] = {delivery, left, now, end_of_time, scale_.ticks(delivery.message.size / lone_rate), chosen_};
    for (const Way way : chosen_) flows_.add(way, 1);
    if (left == delivery.message.size)
      for (const auto& [bundle, weight] : path.shares) meters_[bundle].messages += weight;
    changed_at_ = now;
  }

  void release(Slot slot, Ticks now) {
    transfers_[slot].end = end_of_time;
    meter(slot, -shares_.rate(slot), now);
    shares_.remove(slot);
    for (const Way way : transfers_[slot].ways) flows_.add(way, -1);
    changed_at_ = now;
  }

  const MessagePath& path_of(const Header& header) {
    if (routing_->is_oblivious()) return paths_.path_of(header);
    chosen_.clear();
    return paths_.over_planes(header, [this](const Header& own) -> const MessagePath& { return path_by_load(own); });
  }

  /// A routing that looks at the load goes by the flows on each channel, once, at the message's birth.
  const MessagePath& path_by_load(Header header) {
    const Routing& routing = *routing_;
    const auto crowd = [&](ChannelId id) { return static_cast<std::int64_t>(shares_.flows_on(id)); };
    Route route;
    while (!routing.has_arrived(header)) {
      if (header.hops == routing.hops_to_topology())
        routing.choose_minimal_or_valiant(header, [&](Way way) { return static_cast<double>(flows_[way]); });
      const Ways ways = routing.ways_on(header);
      header = header.after(routing.choice() == Routing::Choice::by_room
                                ? *roomiest(ways, header, [&](Way way) { return no_slot - crowd(way.channel); })
                                : ways[header.pick(ways.size())]);
      route.push_back(header.arrived_by.channel);
      if (flows_.is_in_use()) chosen_.push_back(header.arrived_by);
    }
    return paths_.along(route);
  }

  void deliver(const Delivery& delivery) {
    depart(delivery.message, delivery.time);
    deliveries.push_back(delivery);
    --travelling_;
  }

  void meter(Slot slot, BytesPerSecond more, Ticks now) {
    for (const MaxMin::Use& use : shares_.uses(slot)) {
      Meter& meter = meters_[use.bundle];
      meter.carried += meter.rate * scale_.seconds(now - std::exchange(meter.since, now));
      meter.rate += use.weight * more;
    }
    if (throughput_ == nullptr || !design_.counts_throughput) return;
    const auto& servers = timing_->fabric->servers;
    const Message& message = transfers_[slot].delivery.message;
    if (servers && servers->server_of(message.from) == servers->server_of(message.to)) return;
    throughput_->add(std::max(0.0, total_.rate) * scale_.seconds(now - total_.since), total_.since, now);
    total_ = {.rate = total_.rate + more, .since = now};
  }

  void share_again(Ticks now) {
    for (const auto& [slot, old_rate] : design_.solves_plainly ? shares_.solve_plainly() : shares_.solve()) {
      Transfer& transfer = transfers_[slot];
      transfer.left =
          std::max(0.0, transfer.left - old_rate * scale_.seconds(now - std::exchange(transfer.since, now)));
      transfer.end = now + std::max<Ticks>(1, scale_.ticks(transfer.left / shares_.rate(slot)));
      if (transfer.end >= end_of_time) refuse("the workload outlasts the simulation's clock");
      ends_.push(transfer.end, slot);
      meter(slot, shares_.rate(slot) - old_rate, now);
    }
    // Ends that no longer hold stay in the queue until they are most of it.
    if (ends_.size() <= 4 * transfers_.size()) return;
    ends_ = {};
    for (Slot slot = 0; slot < transfers_.size(); ++slot)
      if (transfers_[slot].end < end_of_time) ends_.push(transfers_[slot].end, slot);
  }

  void end_flows(Ticks now) {
    for (; ends_.size() > 0; ends_.pop()) {
      const Slot slot = ends_.first();
      Transfer& transfer = transfers_[slot];
      if (transfer.end != ends_.first_time()) continue;
      const Ticks took = now - transfer.delivery.birth;
      if (static_cast<double>(transfer.end - now) > end_slack * static_cast<double>(took)) break;
      transfer.delivery.time = now;
      transfer.delivery.waits.blocking = std::max<Ticks>(0, took - transfer.lone);
      deliver(transfer.delivery);
      release(slot, now);
    }
  }

  const Timing* timing_;
  TickScale scale_;
  FlowDesign design_;
  const Routing* routing_;
  PathFinder paths_;
  MaxMin shares_;
  std::vector<Meter> meters_;        ///< By bundle.
  std::vector<Transfer> transfers_;  ///< By the slots of `shares_`.
  // For UGAL.
  ClassCounts flows_{*routing_, meters_.size()};
  Ways chosen_;  ///< By the last message.

  TimedQueue<Slot> ends_;
  std::optional<Ticks> changed_at_;  ///< When flows came or went, if the rates are not yet known.
  std::size_t travelling_ = 0;
  // For events.
  const LinkState* links_ = nullptr;
  Throughput* throughput_ = nullptr;
  Meter total_;
  std::vector<Transfer> stalled_;  ///< Those that have no way for now.
};

}  // namespace

std::unique_ptr<Switching> flow_switching(const Timing& timing, const FlowDesign& design) {
  return std::make_unique<FlowSwitching>(timing, design);
}

}  // namespace weft
