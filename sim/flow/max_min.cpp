// Progressive filling raises all rates together, and freezes the flows of each bundle as it fills. `solve` repeats the
// last filling, but only where it can differ. A new flow is taken to have run at its ceiling. A bundle is opened once
// it may be overfull, or once it leaves more room to the flows that it held back. Until then its flows freeze as they
// did, and cost nothing.

#include "sim/flow/max_min.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

/// Rates that differ by less are the same but for rounding.
constexpr Ratio rounding = 1e-11;

}  // namespace

MaxMin::MaxMin(const std::vector<BytesPerSecond>& capacities) : bundles_(capacities.size()) {
  for (std::size_t id = 0; id < capacities.size(); ++id) bundles_[id].capacity = capacities[id];
}

Slot MaxMin::add(std::span<const Share> shares, BytesPerSecond lone_rate) {
  const Slot slot = flows_.add();
  Flow& flow = flows_[slot];
  flow.rate = flow.ceiling = lone_rate;
  flow.is_new = true;
  flow.uses.clear();
  for (const auto& [id, weight] : shares) {
    bundles_[id].load += weight * lone_rate;
    auto& members = bundles_[id].members;
    members.push_back({slot, static_cast<std::uint32_t>(flow.uses.size())});
    flow.uses.push_back({id, static_cast<std::uint32_t>(members.size() - 1), weight});
  }
  added_.push_back(slot);
  return slot;
}

void MaxMin::remove(Slot slot) {
  Flow& flow = flows_[slot];
  set_bottleneck(flow, no_channel);
  for (const Use& use : flow.uses) {
    Bundle& bundle = bundles_[use.bundle];
    const Member last = bundle.members.back();
    bundle.members[use.place] = last;
    flows_[last.flow].uses[last.use].place = use.place;
    bundle.members.pop_back();
    bundle.load = bundle.members.empty() ? 0 : bundle.load - use.weight * flow.rate;
    if (bundle.bottlenecked > 0) relieved_.push_back(use.bundle);
  }
  flows_.remove(slot);
}

void MaxMin::set_bottleneck(Flow& flow, ChannelId bottleneck) {
  if (flow.bottleneck != no_channel) --bundles_[flow.bottleneck].bottlenecked;
  if (bottleneck != no_channel) ++bundles_[bottleneck].bottlenecked;
  flow.bottleneck = bottleneck;
}

const std::vector<MaxMin::Change>& MaxMin::solve() {
  ++round_;
  level_ = 0;
  changes_.clear();
  for (const Slot slot : added_) open_if_overfull(flows_[slot]);
  for (const ChannelId id : relieved_)
    if (bundles_[id].bottlenecked > 0) open(id);
  relieved_.clear();

  while (!events_.empty()) {
    const Event event = events_.top();
    events_.pop();
    level_ = std::max(level_, event.level);
    if (event.is_bundle)
      fill(event.index);
    else
      reach(event.index);
  }
  for (const Slot slot : added_) {
    flows_[slot].is_new = false;
    changes_.push_back({slot, 0});
  }
  added_.clear();
  return changes_;
}

void MaxMin::add_load(const Flow& flow, BytesPerSecond more) {
  for (const Use& use : flow.uses) bundles_[use.bundle].load += use.weight * more;
}

void MaxMin::open_if_overfull(const Flow& flow) {
  for (const Use& use : flow.uses)
    if (const Bundle& bundle = bundles_[use.bundle]; bundle.load > bundle.capacity * (1 + 100 * rounding))
      open(use.bundle);
}

void MaxMin::open(ChannelId id) {
  Bundle& bundle = bundles_[id];
  if (std::exchange(bundle.round, round_) == round_) return;
  bundle.left = bundle.capacity;
  bundle.weight = 0;
  bundle.unfrozen = 0;
  for (const Member& member : bundle.members) {
    Flow& flow = flows_[member.flow];
    if (std::exchange(flow.round, round_) != round_) {
      flow.state = flow.rate < level_ ? State::frozen : State::watched;
      // Just after any bundle that fills at that same rate.
      if (flow.state == State::watched) events_.push({flow.rate * (1 + rounding), member.flow, false});
    }
    const double weight = flow.uses[member.use].weight;
    if (flow.state == State::frozen) {
      bundle.left -= weight * flow.rate;
    } else {
      bundle.weight += weight;
      ++bundle.unfrozen;
    }
  }
  if (bundle.unfrozen > 0) events_.push({bundle.fair_rate(), id, true});
}

void MaxMin::raise(Slot slot) {
  Flow& flow = flows_[slot];
  flow.state = State::rising;
  add_load(flow, flow.ceiling - flow.rate);
  open_if_overfull(flow);
  events_.push({flow.ceiling, slot, false});
}

void MaxMin::reach(Slot slot) {
  const Flow& flow = flows_[slot];
  if (flow.state == State::frozen) return;
  if (flow.state == State::rising) return freeze(slot, flow.ceiling, no_channel);
  if (flow.bottleneck != no_channel && bundles_[flow.bottleneck].round == round_) return raise(slot);
  freeze(slot, flow.rate, flow.bottleneck);
}

void MaxMin::fill(ChannelId id) {
  const Bundle& bundle = bundles_[id];
  if (bundle.unfrozen == 0) return;
  // Flows that have frozen elsewhere meanwhile leave more to the others.
  const BytesPerSecond rate = bundle.fair_rate();
  if (rate > level_) return events_.push({rate, id, true});
  for (const Member& member : bundle.members)
    if (!is_frozen(flows_[member.flow])) freeze(member.flow, level_, id);
}

void MaxMin::freeze(Slot slot, BytesPerSecond rate, ChannelId bottleneck) {
  Flow& flow = flows_[slot];
  const BytesPerSecond old_rate = flow.rate;
  const bool has_changed = std::abs(rate - old_rate) > 4 * rounding * rate;
  if (has_changed) flow.rate = rate;
  if (has_changed && !flow.is_new) changes_.push_back({slot, old_rate});
  if (has_changed || flow.state == State::rising)
    add_load(flow, flow.rate - (flow.state == State::rising ? flow.ceiling : old_rate));
  flow.state = State::frozen;
  set_bottleneck(flow, bottleneck);
  for (const Use& use : flow.uses) {
    Bundle& bundle = bundles_[use.bundle];
    if (bundle.round != round_) continue;
    bundle.left -= use.weight * flow.rate;
    bundle.weight -= use.weight;
    --bundle.unfrozen;
  }
  if (flow.rate >= old_rate) return;
  for (const Use& use : flow.uses)
    if (bundles_[use.bundle].bottlenecked > 0) open(use.bundle);
}

std::map<Slot, BytesPerSecond> MaxMin::offers_beside(const std::map<Slot, BytesPerSecond>& rates) const {
  std::vector<Bundle> sums(bundles_.size());
  for (std::size_t id = 0; id < sums.size(); ++id) sums[id].left = bundles_[id].capacity;
  for (const auto& [slot, rate] : rates) {
    for (const Use& use : flows_[slot].uses) {
      sums[use.bundle].left -= use.weight * rate;
      sums[use.bundle].weight += rate == 0 ? use.weight : 0;
    }
  }
  std::map<Slot, BytesPerSecond> offers;
  for (const auto& [slot, rate] : rates) {
    if (rate > 0) continue;
    BytesPerSecond& offer = offers[slot] = flows_[slot].ceiling;
    for (const Use& use : flows_[slot].uses) offer = std::min(offer, sums[use.bundle].fair_rate());
  }
  return offers;
}

const std::vector<MaxMin::Change>& MaxMin::solve_plainly() {
  std::map<Slot, BytesPerSecond> rates;
  for (const Slot slot : std::exchange(added_, {})) rates[slot] = flows_[slot].rate = 0;
  for (const Bundle& bundle : bundles_)
    for (const Member& member : bundle.members) rates[member.flow] = 0;

  for (auto offers = offers_beside(rates); !offers.empty(); offers = offers_beside(rates)) {
    BytesPerSecond least = infinity;
    for (const auto& entry : offers) least = std::min(least, entry.second);
    for (const auto& [slot, offer] : offers)
      if (offer <= least * (1 + rounding)) rates[slot] = offer;
  }

  changes_.clear();
  for (const auto& [slot, rate] : rates) changes_.push_back({slot, std::exchange(flows_[slot].rate, rate)});
  return changes_;
}

}  // namespace weft
