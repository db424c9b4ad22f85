#include "sim/optical/machine.hpp"

#include <algorithm>
#include <utility>

namespace weft::optical_switch {
namespace {

constexpr std::size_t births_per_round = 256;
/// Keeps a saturated master busy in bounded memory, while the slaves are measured.
constexpr std::size_t kept_at_master = 256;
constexpr std::uint16_t tuner = 0;

}  // namespace

Machine::Machine(const Parameters& parameters, const Fabric& fabric, std::size_t slaves, Reach reach, Client& client)
    : parameters_(parameters),
      hosts_(fabric.nodes),
      slaves_(slaves),
      reach_(reach),
      client_(&client),
      scale_(scale_of(parameters)),
      tuning_(scale_.ticks(parameters.tuning_time)),
      unit_wires_(wires_of(unit_links(parameters, fabric).first(slaves * parameters.units))),
      trunks_(wires_of(trunks(parameters, fabric).first(slaves))),
      units_(unit_durations(), parameters.cpus, packets_, [this](Slot slot, Ticks time) { transmit(slot, time); }),
      sent_(unit_wires_.size()) {
  hosts_[master()] = fabric.nodes.back();
  // Refuses a stay in the delay line that outlasts the clock.
  static_cast<void>(scale_.ticks(parameters.longest_loop() * static_cast<double>(parameters.max_loops.value_or(1))));
  std::vector<Ticks> lines;
  for (const Seconds line : parameters.delay_lines) lines.push_back(scale_.ticks(line));
  for (std::size_t node = 0; node <= master(); ++node) {
    const Switch::Rules rules{lines, parameters.max_loops,
                              [this, node](Slot slot, Needs& ports) { needs(node, slot, ports); },
                              [this, node](const Switch::Passage& passage) {
                                node == master() ? leave_master(passage) : leave_slave(node, passage);
                              }};
    switches_.push_back((is_plain_ ? plain_switch : one_line_switch)(ports_of(node), rules));
  }
  if (parameters.remote_share > 0 && reach != Reach::units)
    lookahead_ = tuning_ + std::ranges::min(trunks_, {}, &Wire::delay).delay;
}

std::vector<Machine::Wire> Machine::wires_of(std::span<const Channel> links) const {
  std::vector<Wire> wires;
  for (const Channel& link : links)
    wires.push_back(
        {std::max<Ticks>(1, scale_.ticks(link.occupancy(parameters_.packet_size))), scale_.ticks(link.delay)});
  return wires;
}

std::vector<Ticks> Machine::unit_durations() const {
  std::vector<Ticks> durations;
  for (const Wire& unit : unit_wires_) durations.push_back(unit.duration);
  return durations;
}

// Port 0 is the tuner. A slave's next is its trunk, and then come its units. The master's are the trunks.
std::vector<Port> Machine::ports_of(std::size_t node) const {
  const bool shared = parameters_.contention == Contention::whole_switch;
  std::vector<Port> ports{Port(tuning_)};
  for (const Wire& trunk : node == master() ? std::span(trunks_) : std::span(trunks_).subspan(node, 1))
    ports.emplace_back(shared ? 0 : tuning_, parameters_.wavelengths, trunk.duration);
  if (node != master() && !shared) ports.insert(ports.end(), parameters_.units, Port(tuning_));
  return ports;
}

void Machine::needs(std::size_t node, Slot slot, Needs& ports) {
  const Packet& packet = packets_[slot];
  const bool shared = parameters_.contention == Contention::whole_switch;
  if (shared) ports.push_back(tuner);
  // Behind one tuner, a trunk with wavelengths enough is never in the way.
  const auto add_trunk = [&](std::size_t port, std::size_t slave) {
    if (!shared || trunks_[slave].duration / static_cast<Ticks>(parameters_.wavelengths) >= tuning_)
      ports.push_back(static_cast<std::uint16_t>(port));
  };
  for (const auto& [slave, unit] : packet.destinations) {
    if (node == master()) {
      if (slave != packet.source.slave) add_trunk(1U + slave, slave);
    } else if (slave == node) {
      if (!shared) ports.push_back(static_cast<std::uint16_t>(2 + unit));
    } else if (node == packet.source.slave) {
      add_trunk(1, node);
    }
  }
  if (ports.size() > 1) {
    std::ranges::sort(ports);
    ports.erase(std::ranges::unique(ports).begin(), ports.end());
  }
}

void Machine::transmit(Slot slot, Ticks time) {
  Packet& packet = packets_[slot];
  packet.scheduler_wait = time - packet.birth;
  ++sent_[packet.source.slave * parameters_.units + packet.source.unit];
  if (reach_ == Reach::units) return close_copies(slot, packet.open_copies, time);
  switches_[packet.source.slave]->expect(time + wire(packet.source).delay, packet.id, slot);
}

void Machine::leave_slave(std::size_t slave, const Switch::Passage& passage) {
  Packet& packet = packets_[passage.packet];
  const bool is_own = slave == packet.source.slave;
  const Ticks wait = passage.end - passage.arrival;
  if (is_own) packet.own_wait = wait;
  client_->looped(packet, passage.loops, false);
  Ticks duration = wire(packet.source).duration;
  if (!is_own) duration = std::max({duration, trunks_[packet.source.slave].duration, trunks_[slave].duration});
  std::size_t here = 0;
  for (const Address& destination : packet.destinations) {
    if (destination.slave != slave) continue;
    ++here;
    const Ticks last_bit =
        passage.end + tuning_ + wire(destination).delay + std::max(duration, wire(destination).duration);
    if (!passage.lost) client_->delivered(packet, destination, last_bit, is_own ? 0 : wait);
  }
  if (is_own && here < packet.open_copies) {
    if (passage.lost || (reach_ == Reach::own_slave && switches_[master()]->circling() > kept_at_master))
      here = packet.open_copies;
    else
      switches_[master()]->expect(passage.end + tuning_ + trunks_[slave].delay, packet.id, passage.packet);
  }
  close_copies(passage.packet, here, passage.end);
}

void Machine::leave_master(const Switch::Passage& passage) {
  Packet& packet = packets_[passage.packet];
  packet.master_wait = passage.end - passage.arrival;
  client_->looped(packet, passage.loops, true);
  if (passage.lost) return close_copies(passage.packet, packet.open_copies, passage.end);
  const auto& all = packet.destinations;
  for (auto destination = all.begin(); destination != all.end(); ++destination) {
    const std::size_t slave = destination->slave;
    if (slave != packet.source.slave &&
        std::ranges::find(all.begin(), destination, slave, &Address::slave) == destination)
      switches_[slave]->expect(passage.end + tuning_ + trunks_[slave].delay, packet.id, passage.packet);
  }
}

void Machine::close_copies(Slot slot, std::size_t count, Ticks time) {
  Packet& packet = packets_[slot];
  packet.open_copies -= static_cast<std::uint32_t>(count);
  if (packet.open_copies > 0) return;
  client_->ended(packet, time);
  packets_.remove(slot);
}

void Machine::run(Engine& engine) {
  controllers_.resize(switches_.size());
  for (std::size_t node = 0; node <= master(); ++node)
    engine.spawn(hosts_[node], [this, node] {
      switches_[node]->control([this, node] {
        controllers_[node].wait();
        return finished_ ? std::nullopt : std::optional(horizon_);
      });
    });
  engine.run(*this);
}

bool Machine::is_crowded() const {
  constexpr std::size_t crowd = 1000;
  return is_plain_ && std::ranges::any_of(switches_, [](const auto& each) { return each->circling() > crowd; });
}

// In a round, the master runs for one lookahead. The slaves then run for two, as nothing that they send can come back
// sooner.
std::optional<Seconds> Machine::advance() {
  if (finished_) return {};
  while (due_.empty()) {
    if (std::exchange(masters_turn_, !masters_turn_)) {
      finished_ = !begin_round();
      for (std::size_t node = 0; finished_ && node <= master(); ++node) due_.push_back(node);
      if (!finished_ && switches_[master()]->next_event() < horizon_) due_.push_back(master());
      continue;
    }
    horizon_ = lookahead_ == end_of_time ? end_of_time : round_start_ + 2 * lookahead_;
    for (std::size_t i = 0; i < births_per_round && client_->next_birth() < horizon_ && !client_->done(); ++i) {
      Packet packet = client_->bear();
      const std::size_t unit = packet.source.slave * parameters_.units + packet.source.unit;
      packet.open_copies = static_cast<std::uint32_t>(packet.destinations.size());
      units_.add(packets_.add(packet), unit, packet.cpu);
    }
    horizon_ = std::min(horizon_, client_->next_birth());
    units_.run_until(horizon_ - 1);
    for (std::size_t slave = 0; slave < slaves_; ++slave)
      if (switches_[slave]->next_event() < horizon_) due_.push_back(slave);
  }
  return scale_.seconds(round_start_);
}

bool Machine::begin_round() {
  Ticks first = std::min(client_->next_birth(), units_.next_event());
  for (const auto& node : switches_) first = std::min(first, node->next_event());
  if (client_->done() || first == end_of_time) return false;
  round_start_ = first;
  horizon_ = first + std::min(lookahead_, end_of_time - first);
  return true;
}

void Machine::caught_up() {
  for (const std::size_t node : due_) controllers_[node].open();
  due_.clear();
}

std::vector<Detail> Machine::utilisations(Seconds elapsed) const {
  std::map<std::string, std::pair<double, double>> by_class;
  const auto add = [&](const std::string& name, std::uint64_t packets, double spacing) {
    by_class[name].first += static_cast<double>(packets) * spacing / scale_.per_second() / elapsed;
    ++by_class[name].second;
  };
  for (std::size_t unit = 0; unit < sent_.size(); ++unit)
    add("scheduling unit", sent_[unit], static_cast<double>(unit_wires_[unit].duration));
  for (std::size_t node = 0; node <= master(); ++node) {
    const auto& ports = switches_[node]->ports();
    for (std::size_t port = 0; port < ports.size(); ++port) {
      const std::array names = node == master() ? std::array{"master's switch", "trunk down", "trunk down"}
                                                : std::array{"slave's switch", "trunk up", "slave's output"};
      add(names.at(std::min<std::size_t>(port, 2)), ports[port].packets(), ports[port].spacing());
    }
  }
  std::vector<Detail> details;
  for (const auto& [name, sums] : by_class)
    if (sums.first > 0)
      details.push_back({tables::channels, name, "utilisation", Unit::ratio, std::min(1.0, sums.first / sums.second)});
  return with_bottleneck(details);
}

}  // namespace weft::optical_switch
