// docs/papers/optical-switch.md has the derivation.

#include "analytic/optical/optical_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "analytic/optical/delay_line.hpp"
#include "analytic/theory/bisection.hpp"
#include "analytic/theory/queueing.hpp"
#include "platforms/systems/optical_switch.hpp"

namespace weft::optical_switch {
namespace {

constexpr Ratio share_precision = 1e-12;
constexpr int most_rounds = 200;
constexpr Ratio settled = 1e-9;
constexpr Ratio nearly_full = 1 - 1e-6;

struct Wires {
  Wires(std::span<const Channel> links, Bytes packet_size) {
    const Ratio each = 1 / static_cast<double>(links.size());
    for (const Channel& link : links) {
      shares[link.occupancy(packet_size)] += each;
      duration += each * link.occupancy(packet_size);
      delay += each * link.delay;
    }
  }

  std::map<Seconds, Ratio> shares;  ///< By how long a packet lasts.
  Seconds duration = 0;
  Seconds delay = 0;
};

/// The packets with so many of their destinations in other slaves.
struct Kind {
  Ratio share;
  double local;
  double remote;
  double slaves;  ///< That its remote copies go to.
};

std::vector<Kind> kinds_of(const Parameters& parameters) {
  const auto fanout = static_cast<double>(parameters.fanout);
  const auto others = static_cast<double>(parameters.slaves - 1);
  std::vector<Kind> kinds;
  double ways = 1;
  for (std::size_t count = 0; count <= parameters.fanout; ++count) {
    const auto remote = static_cast<double>(count);
    const Ratio share =
        ways * std::pow(parameters.remote_share, remote) * std::pow(1 - parameters.remote_share, fanout - remote);
    if (share > 0)
      kinds.push_back(
          {share, fanout - remote, remote, count == 0 ? 0 : others * (1 - std::pow(1 - 1 / others, remote))});
    ways *= (fanout - remote) / (remote + 1);
  }
  return kinds;
}

/// How many independent ports `needed` of `all` are worth, since one packet takes `taken` of them together.
double independent(double needed, double taken, double all) {
  const Ratio each = std::min(1.0, taken / all);
  return each > 0 ? (1 - std::pow(1 - each, needed)) / each : needed;
}

/// Finds the share of a stage's packets that gets through, given the loss at each share.
template <class Loss>
Ratio surviving(const Loss& loss) {
  const auto surplus = [&](Ratio share) { return 1 - loss(share) - share; };
  return bracket_of_root(surplus, 0, 1, share_precision).first;
}

class Stages {
 public:
  Stages(const Parameters& parameters, const Wires& units, const Wires& trunks, PerSecond rate)
      : p_(parameters),
        units_(&units),
        trunks_(&trunks),
        line_(parameters.tuning_time, parameters.delay_lines, parameters.max_loops),
        kinds_(kinds_of(parameters)),
        unit_rate_(rate * static_cast<double>(parameters.cpus)) {
    for (int round = 0; !has_settled_ && round < most_rounds; ++round) has_settled_ = update_survivors() <= settled;
    // A saturated master still sends what it can.
    if (!p_.max_loops && going_up_ > 0)
      sent_down_ = std::min(1.0, nearly_full / std::max(master_load(), trunk_load(down_rate())));
  }

  [[nodiscard]] Prediction prediction(PerSecond rate) const {
    if (!has_settled_) return {.refusal = fmt::format("its iteration does not settle in {} rounds", most_rounds)};
    Seconds scheduler = 0;
    for (const auto& [duration, share] : units_->shares) scheduler += share * md1_wait(unit_rate_, duration);
    const auto unless_saturated = [&](Seconds value, Seconds before) { return std::isinf(before) ? infinity : value; };
    const Seconds own_wait = unless_saturated(mean([&](const Kind& kind) { return own(kind).wait; }), scheduler);
    Prediction result{.metrics = {{"scheduler_wait", scheduler}, {"delay_line_wait", own_wait}}};
    add_doubts(result, own_wait);
    Seconds circling = own_wait;
    if (going_up_ > 0) {
      const Seconds master_wait = result.metrics["master_wait"] =
          unless_saturated(mean_up([&](const Kind& kind) { return master(kind).wait; }), own_wait);
      if (passed_own_ > 0)
        circling += passed_own_ * (going_up_ * master_wait + passed_master_ * copies_down_ * far().wait);
    }
    result.metrics["loops"] = circling / line_.loop_in(own_wait);
    if (std::isinf(circling))
      result.metrics["latency"] = infinity;
    else
      add_copies(result, scheduler, rate);
    return result;
  }

 private:
  void add_doubts(Prediction& result, Seconds own_wait) const {
    if (const Seconds loop = line_.loop_in(0); loop > p_.tuning_time && own_wait > loop)
      result.add_note("delay_line_wait",
                      "packets that go round a long loop many times bunch, which is followed only roughly");
    if (p_.fanout > 1 && !shared_ && own_wait > p_.tuning_time)
      result.add_note("delay_line_wait",
                      "a multicast packet's outputs are taken as independent, so a long wait is too low");
    if (p_.delay_lines.size() > 1 && p_.remote_share > 0 && p_.wavelengths < p_.units)
      result.add_note("delay_line_wait",
                      "a packet that waits for a wavelength is given the line that it would take for an output, so the "
                      "wait may be far too low");
    if (p_.max_loops > 1)
      result.add_note("loss", "every further loop is taken as equally likely, so the loss is too high");
  }

  /// Solves each stage's surviving share in turn, given the others. Returns the largest change.
  Ratio update_survivors() {
    Ratio change = 0;
    const auto update = [&](Ratio& passed, const auto& loss) {
      const Ratio before = passed;
      passed = surviving([&](Ratio share) {
        passed = share;
        return loss();
      });
      change = std::max(change, std::abs(passed - before));
    };
    update(passed_own_, [&] { return mean([&](const Kind& kind) { return own(kind).loss; }); });
    if (going_up_ == 0) return change;
    update(passed_master_, [&] { return mean_up([&](const Kind& kind) { return master(kind).loss; }); });
    update(passed_far_, [&] { return far().loss; });
    return change;
  }

  template <class Value>
  [[nodiscard]] double mean(const Value& value) const {
    double sum = 0;
    for (const Kind& kind : kinds_) sum += kind.share * value(kind);
    return sum;
  }

  /// Over the packets that go to the master.
  template <class Value>
  [[nodiscard]] double mean_up(const Value& value) const {
    return mean([&](const Kind& kind) { return kind.remote > 0 ? value(kind) / going_up_ : 0; });
  }

  // Packets per second that get through, at one slave.
  [[nodiscard]] PerSecond own_rate() const { return unit_rate_ * units_per_slave_ * passed_own_; }
  [[nodiscard]] PerSecond up_rate() const { return own_rate() * going_up_; }
  [[nodiscard]] PerSecond down_rate() const { return own_rate() * copies_down_ * passed_master_ * sent_down_; }
  [[nodiscard]] Ratio trunk_load(PerSecond packets) const {
    return packets * trunks_->duration / static_cast<double>(p_.wavelengths);
  }
  [[nodiscard]] Ratio master_load() const {
    return p_.tuning_time * (shared_ ? up_rate() * (others_ + 1) * passed_master_ : down_rate() / sent_down_);
  }

  /// The load on a slave's tuner or on one of its outputs, from its own units and from its trunk.
  [[nodiscard]] std::pair<Ratio, Ratio> slave_loads() const {
    const Ratio from_trunk = p_.tuning_time * down_rate() * passed_far_;
    if (shared_) return {p_.tuning_time * own_rate(), from_trunk};
    return {p_.tuning_time * own_rate() * local_copies_ / units_per_slave_,
            from_trunk * per_far_slave_ / units_per_slave_};
  }

  [[nodiscard]] std::pair<Obstacle, Obstacle> slave_port() const {
    const auto [from_units, from_trunk] = slave_loads();
    const Ratio load = from_units + from_trunk;
    return line_.port_below_trunk(load, from_trunk > 0 ? from_trunk / load : 0, units_per_slave_, units_->duration);
  }

  [[nodiscard]] Obstacle wavelengths(PerSecond packets) const {
    return line_.wavelengths(packets * trunks_->duration, p_.wavelengths, trunks_->duration);
  }

  [[nodiscard]] Fate own(const Kind& kind) const {
    Obstacle obstacle = slave_port().first;
    if (!shared_) obstacle = line_.any_of(independent(kind.local, local_together_, units_per_slave_), obstacle);
    if (kind.remote == 0) return line_.fate(obstacle);
    if (!shared_) {
      const Obstacle trunk = line_.port(up_rate() * p_.tuning_time, units_per_slave_, units_->duration);
      // Some of the packets that hold its outputs hold the trunk too, and count once.
      obstacle = line_.any_of(1 - local_going_up_, obstacle).with(trunk);
    }
    return line_.fate(obstacle.with(wavelengths(up_rate())));
  }

  [[nodiscard]] Fate master(const Kind& kind) const {
    const double ports = independent(kind.slaves, slaves_together_, others_);
    const Obstacle trunk = wavelengths(down_rate() / sent_down_);
    const Obstacle port = line_.port_above_trunks(master_load(), shared_ ? others_ + 1 : others_);
    return line_.fate(shared_ ? port.with(line_.any_of(ports, trunk)) : line_.any_of(ports, port.with(trunk)));
  }

  [[nodiscard]] Fate far() const { return line_.fate(line_.any_of(shared_ ? 1 : per_far_slave_, slave_port().second)); }

  void add_copies(Prediction& result, Seconds scheduler, PerSecond rate) const {
    const Fate at_far = going_up_ > 0 ? far() : Fate{};
    const auto near_copies = [&](const Kind& kind) { return kind.local * (1 - own(kind).loss); };
    const auto far_copies = [&](const Kind& kind) {
      return kind.remote > 0 ? kind.remote * (1 - own(kind).loss) * (1 - master(kind).loss) * (1 - at_far.loss) : 0;
    };
    const double copies = mean(near_copies) + mean(far_copies);
    const Ratio remote = mean(far_copies) / copies;
    const Seconds far_transfer =
        2 * (p_.tuning_time + trunks_->delay) + std::max(0.0, trunks_->duration - units_->duration);
    result.details = {
        term("scheduler wait", scheduler),
        term("own delay line", mean([&](const Kind& kind) {
                                 return (near_copies(kind) + far_copies(kind)) * own(kind).survivors_wait;
                               }) / copies),
        term("master's delay line", mean([&](const Kind& kind) {
                                      return kind.remote > 0 ? far_copies(kind) * master(kind).survivors_wait : 0;
                                    }) / copies),
        term("far delay line", remote * at_far.survivors_wait),
        term("transfer", units_->duration + 2 * units_->delay + p_.tuning_time + remote * far_transfer)};
    for (const Detail& part : result.details) result.metrics["latency"] += part.value;
    const Ratio delivered = p_.max_loops ? std::min(copies / static_cast<double>(p_.fanout), 1.0) : 1;
    result.metrics.insert({{"loss", 1 - delivered}, {"throughput", rate * delivered}});
    std::ranges::copy(utilisations(), std::back_inserter(result.details));
  }

  [[nodiscard]] std::vector<Detail> utilisations() const {
    const auto on_trunk = [&](PerSecond packets) {
      return std::max(trunk_load(packets), shared_ ? 0 : packets * p_.tuning_time);
    };
    std::vector<Detail> rows;
    for (const auto& [name, load] :
         {std::pair{"scheduling unit", unit_rate_ * units_->duration},
          {shared_ ? "slave's switch" : "slave's output", slave_loads().first + slave_loads().second},
          {"trunk up", on_trunk(up_rate())},
          {"master's switch", shared_ ? master_load() : 0},
          {"trunk down", on_trunk(down_rate())}})
      if (load > 0) rows.push_back({tables::channels, name, "utilisation", Unit::ratio, load});
    return with_bottleneck(rows);
  }

  static double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

  Parameters p_;
  const Wires* units_;
  const Wires* trunks_;
  DelayLine line_;
  std::vector<Kind> kinds_;
  PerSecond unit_rate_;
  bool shared_ = p_.contention == Contention::whole_switch;
  double units_per_slave_ = static_cast<double>(p_.units);
  double others_ = static_cast<double>(p_.slaves - 1);

  // Per packet.
  Ratio going_up_ = mean([](const Kind& kind) { return kind.remote > 0 ? 1 : 0; });
  double local_copies_ = mean([](const Kind& kind) { return kind.local; });
  double copies_down_ = mean([](const Kind& kind) { return kind.slaves; });
  double per_far_slave_ = ratio(mean([](const Kind& kind) { return kind.remote; }), copies_down_);
  // Of the packet that holds a given port.
  double local_together_ = ratio(mean([](const Kind& kind) { return kind.local * kind.local; }), local_copies_);
  double slaves_together_ = ratio(mean([](const Kind& kind) { return kind.slaves * kind.slaves; }), copies_down_);
  Ratio local_going_up_ =
      mean([](const Kind& kind) { return kind.remote > 0 ? kind.local : 0; }) / static_cast<double>(p_.fanout);

  Ratio passed_own_ = 1;
  Ratio passed_master_ = 1;
  Ratio passed_far_ = 1;
  Ratio sent_down_ = 1;
  bool has_settled_ = !p_.max_loops;  ///< Without loss there is nothing to iterate.
};

}  // namespace

Curve refined(const Parameters& parameters, const Fabric& fabric) {
  return [parameters, units = Wires(unit_links(parameters, fabric), parameters.packet_size),
          up = Wires(trunks(parameters, fabric), parameters.packet_size)](PerSecond rate) {
    return Stages(parameters, units, up, rate).prediction(rate);
  };
}

}  // namespace weft::optical_switch
