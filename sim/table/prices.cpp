#include "sim/table/prices.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace weft::dynamic_table {
namespace {

/// What one machine sends and receives in a reshuffle.
struct Handover {
  Bytes gives = 0;
  Bytes takes = 0;
};

/// By seat.
std::vector<Handover> handovers_of(const Parameters& parameters, std::size_t seats, const Mapping& before,
                                   const Mapping& after) {
  const Bytes shard = parameters.shard_size();
  const Bytes table = shard * static_cast<double>(before.size());
  // A machine that is in both mappings keeps one key in so many of the whole table.
  const std::size_t one_in = parameters.placement == Placement::modulo ? std::lcm(before.size(), after.size())
                                                                       : std::max(before.size(), after.size());
  const Bytes kept = table / static_cast<double>(one_in);

  std::vector<Handover> handovers(seats);
  for (const Seat seat : before) handovers[seat].gives = shard;
  for (const Seat seat : after) {
    Handover& handover = handovers[seat];
    const bool stays = handover.gives > 0;
    handover.takes = table / static_cast<double>(after.size());
    if (stays) handover = {handover.gives - kept, handover.takes - kept};
  }
  return handovers;
}

}  // namespace

Seconds Prices::copy(Seat from, Seat to) const {
  if (parameters_->costs != Costs::network) return parameters_->stated_copy_time();
  return machines_->order(from, {{fabric_->nodes[from], fabric_->nodes[to], parameters_->shard_size()}});
}

// The coordinator sends the map to one machine after another, and waits until each has acknowledged it.
Seconds Prices::new_map(const Mapping& mapping) const {
  if (parameters_->map == MapKind::single) return 0;
  const std::string& hub = fabric_->nodes.back();
  std::map<std::pair<BytesPerSecond, Seconds>, Seconds> by_kind_of_link;
  Seconds sum = 0;
  for (const Seat seat : mapping) {
    const Channel& link = fabric_->channels[seat];
    const auto [timed, is_new] = by_kind_of_link.try_emplace({link.bandwidth, link.delay});
    if (is_new) {
      timed->second = machines_->order(seat, {{hub, fabric_->nodes[seat], parameters_->map_size(mapping.size())}});
      timed->second += machines_->order(seat, {{fabric_->nodes[seat], hub, parameters_->control_size}});
    }
    sum += timed->second;
  }
  return sum;
}

Seconds Prices::lookup(Seat asker, Seat owner) const {
  const Channel& own = fabric_->channels[asker];
  const Channel& other = fabric_->channels[owner];
  const Bytes question = parameters_->control_size;
  const auto between = [&](Bytes size) {
    return own.delay + other.delay + std::max(own.sending_time(size), other.sending_time(size));
  };
  const Seconds for_map = parameters_->map == MapKind::single ? 2 * own.passage(question) : 0;
  return for_map + (asker == owner ? 0 : between(question) + between(question + parameters_->entry_size));
}

Entries::Ask Prices::asking_machines() const {
  if (parameters_->detail == Method::fast) return {};
  return [machines = machines_](Seat seat, const std::function<void()>& task) { machines->ask(seat, task); };
}

Seconds Prices::typical_copy() const {
  if (parameters_->costs != Costs::network) return parameters_->stated_copy_time();
  const Channel slowest = std::ranges::min(fabric_->channels, {}, &Channel::bandwidth);
  return 2 * slowest.delay + slowest.occupancy(parameters_->shard_size());
}

Seconds Prices::typical_reshuffle() const {
  return parameters_->costs == Costs::network ? typical_copy() : parameters_->stated_reshuffle_time();
}

// Every machine is full, and streams what it gives and takes through the switch at once.
Seconds Prices::reshuffle(const Mapping& before, const Mapping& after) const {
  if (parameters_->costs != Costs::network) return parameters_->stated_reshuffle_time();
  if (before.empty() || after.empty()) return 0;
  const std::vector<Handover> handovers = handovers_of(*parameters_, fabric_->channels.size(), before, after);
  const std::string& hub = fabric_->nodes.back();

  // No two machines share a link, so each is timed alone, and one stands for all with its handover and kind of link.
  std::set<std::tuple<Bytes, Bytes, BytesPerSecond, Seconds>> timed;
  Seconds longest = 0;
  for (Seat seat = 0; seat < handovers.size(); ++seat) {
    const auto [gives, takes] = handovers[seat];
    if (gives < 1 && takes < 1) continue;
    const Channel& link = fabric_->channels[seat];
    if (!timed.insert({gives, takes, link.bandwidth, link.delay}).second) continue;
    std::vector<Engine::Transfer> transfers;
    if (gives >= 1) transfers.push_back({fabric_->nodes[seat], hub, gives});
    if (takes >= 1) transfers.push_back({hub, fabric_->nodes[seat], takes});
    longest = std::max(longest, machines_->order(seat, transfers));
  }
  return longest;
}

}  // namespace weft::dynamic_table
