#include "sim/systems/optical_switch.hpp"

#include <algorithm>
#include <cstdint>

#include "core/random.hpp"
#include "sim/optical/census.hpp"
#include "sim/optical/machine.hpp"
#include "sim/stats/open_loop.hpp"

namespace weft::optical_switch {
namespace {

constexpr double most_in_fibres = 1e6;

enum Columns : Column {
  scheduler_wait,
  own_wait,
  master_wait,
  reached_master,
  loops_as_time,  ///< Each as one of the longest line.
  first_latency,
  // By share of the packet's copies.
  delivered_share,
  lost_share,
  latency,
  by_scheduler,
  by_own_slave,
  by_master,
  by_far_slave,
  column_count
};

/// Slaves that are built alike and exchange no traffic are samples of one another, so one of them is run for longer.
std::size_t slaves_to_simulate(const Parameters& parameters, const Fabric& fabric) {
  const auto links = unit_links(parameters, fabric);
  const auto alike = [&](const Channel& link) {
    return link.bandwidth == links[0].bandwidth && link.delay == links[0].delay;
  };
  return parameters.remote_share == 0 && std::ranges::all_of(links, alike) ? 1 : parameters.slaves;
}

Seconds longest_delay(const Fabric& fabric) { return std::ranges::max(fabric.channels, {}, &Channel::delay).delay; }

/// Sends Poisson packets, and measures them.
class Run : public Client {
 public:
  Run(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Reach reach)
      : parameters_(parameters),
        slaves_(slaves_to_simulate(parameters, fabric)),
        cpus_(slaves_ * parameters.units * parameters.cpus),
        scale_(Machine::scale_of(parameters)),
        random_(settings.seed),
        clock_(scale_),
        loop_(settings, plan(parameters, reach), take_census(parameters, fabric, slaves_, reach)),
        machine_(parameters, fabric, slaves_, reach, *this) {
    if (loop_.has_means()) refuse_crowded_fibres(fabric);
    const Seconds slowest =
        std::ranges::min(fabric.channels, {}, &Channel::bandwidth).occupancy(parameters.packet_size);
    slowest_trip_ = 4 * scale_.per_second() *
                    (slowest + longest_delay(fabric) + parameters.tuning_time + parameters.longest_loop());
    draw_gap();
  }

  Estimates measure(Engine& engine) {
    machine_.run(engine);
    Estimates result = loop_.flow(machine_.travelling(), lost_);
    if (loop_.has_means()) result.metrics["throughput"] = loop_.rate(delivered_share);
    const Seconds sending = parameters_.packet_size / parameters_.bandwidth;
    const Seconds loop = parameters_.max_loops == 0 ? 0 : parameters_.longest_loop();
    const double lost_packet = parameters_.max_loops ? 1 : 0;
    result.metrics.insert(
        {{"scheduler_wait", loop_.estimate({.of = scheduler_wait, .event = sending})},
         {"delay_line_wait", loop_.estimate({.of = own_wait, .event = loop})},
         {"master_wait", loop_.estimate({.of = master_wait, .per = reached_master, .event = loop})},
         {"latency", loop_.estimate({latency, delivered_share})},
         {"latency_p99", loop_.percentile(0.99)},
         {"loops", scaled(loop_.estimate({.of = loops_as_time, .event = loop}), 1 / parameters_.longest_loop())},
         {"loss", loop_.estimate({.of = lost_share, .event = lost_packet, .is_share = true})}});
    if (loop_.has_means()) add_terms(result);
    std::ranges::copy(utilisations(), std::back_inserter(result.details));
    return result;
  }

 private:
  static Measurement::Plan plan(const Parameters& parameters, Reach reach) {
    Measurement::Plan result{column_count, {{scheduler_wait}}, {first_latency}};
    // A packet that may not loop never waits there, and a wait of 0 never counts as precise.
    if (reach != Reach::units && parameters.max_loops != 0) result.headlines.push_back({own_wait});
    return result;
  }

  [[nodiscard]] PerSecond births() const { return parameters_.rate * static_cast<double>(cpus_); }

  /// By class. A class's mean can hide one weak link, so the bottleneck goes by the offered load where that is higher.
  [[nodiscard]] std::vector<Detail> utilisations() const {
    const OfferedLoad& offered = loop_.offered();
    const Detail most_offered{tables::bottleneck, offered.busiest, "utilisation", Unit::ratio,
                              std::min(1.0, offered.load.value)};
    std::vector<Detail> rows = loop_.born() > 0 ? machine_.utilisations(loop_.now()) : std::vector<Detail>{};
    if (rows.empty()) return {most_offered};
    if (most_offered.value >= rows.back().value) rows.back() = most_offered;
    return rows;
  }

  void refuse_crowded_fibres(const Fabric& fabric) const {
    const double in_fibres = births() * longest_delay(fabric) * (parameters_.remote_share > 0 ? 3 : 1);
    if (in_fibres > most_in_fibres)
      refuse("fibre_delay: the fibres would hold {:.3g} packets, and the limit is {}", in_fibres, most_in_fibres);
  }

  void draw_gap() {
    gap_ = random_.exponential(1 / births());
    last_birth_ = clock_.now();
    clock_.advance(gap_, static_cast<double>(loop_.in_system() + 1) * slowest_trip_);
  }

  Address draw_destination(const Packet& packet) {
    const bool remote = parameters_.remote_share > 0 && random_.chance(parameters_.remote_share);
    const std::size_t home = packet.source.slave;
    while (true) {
      const Address drawn{static_cast<std::uint16_t>(remote ? random_.below_except(slaves_, home) : home),
                          static_cast<std::uint16_t>(random_.below(parameters_.units))};
      if (std::ranges::find(packet.destinations, drawn) == packet.destinations.end()) return drawn;
    }
  }

  [[nodiscard]] Ticks next_birth() const override { return clock_.now(); }
  [[nodiscard]] bool done() const override { return loop_.done() || (loop_.is_saturated() && machine_.is_crowded()); }

  Packet bear() override {
    Packet packet{.id = loop_.begin(gap_),
                  .source = {static_cast<std::uint16_t>(random_.below(slaves_)),
                             static_cast<std::uint16_t>(random_.below(parameters_.units))},
                  .cpu = static_cast<std::uint32_t>(random_.below(parameters_.cpus)),
                  .birth = clock_.now()};
    while (packet.destinations.size() < parameters_.fanout) packet.destinations.push_back(draw_destination(packet));
    loop_.sample(packet.id)[first_latency] = -1;
    loop_.sample(packet.id)[lost_share] = static_cast<double>(parameters_.fanout);
    draw_gap();
    return packet;
  }

  void looped(const Packet& packet, std::uint64_t loops, bool at_master) override {
    const auto sample = loop_.sample(packet.id);
    sample[loops_as_time] += scale_.seconds(static_cast<Ticks>(loops) * longest_line_);
    if (at_master) sample[reached_master] = 1;
  }

  void delivered(const Packet& packet, const Address& destination, Ticks last_bit, Ticks far_wait) override {
    const auto sample = loop_.sample(packet.id);
    if (destination == packet.destinations.front()) sample[first_latency] = scale_.seconds(last_bit - packet.birth);
    --sample[lost_share];
    sample[delivered_share] += per_copy_;
    sample[latency] += per_copy_ * scale_.seconds(last_bit - packet.birth);
    sample[by_master] += per_copy_ * scale_.seconds(destination.slave == packet.source.slave ? 0 : packet.master_wait);
    sample[by_far_slave] += per_copy_ * scale_.seconds(far_wait);
  }

  void ended(const Packet& packet, Ticks time) override {
    const auto sample = loop_.sample(packet.id);
    sample[scheduler_wait] = scale_.seconds(packet.scheduler_wait);
    sample[own_wait] = scale_.seconds(packet.own_wait);
    sample[master_wait] = scale_.seconds(packet.master_wait);
    sample[by_scheduler] = sample[delivered_share] * sample[scheduler_wait];
    sample[by_own_slave] = sample[delivered_share] * sample[own_wait];
    sample[lost_share] *= per_copy_;
    if (parameters_.max_loops && sample[lost_share] > 0) ++lost_;
    loop_.end(packet.id, scale_.seconds(time - last_birth_));
  }

  void add_terms(Estimates& result) const {
    const auto per_copy = [&](Column column) { return loop_.measurement().value({column, delivered_share}); };
    Seconds rest = per_copy(latency);
    for (const auto& [name, column] : {std::pair{"scheduler wait", by_scheduler},
                                       {"own delay line", by_own_slave},
                                       {"master's delay line", by_master},
                                       {"far delay line", by_far_slave}}) {
      result.details.push_back(term(name, per_copy(column)));
      rest -= per_copy(column);
    }
    result.details.push_back(term("transfer", rest));
  }

  Parameters parameters_;
  std::size_t slaves_;
  std::size_t cpus_;
  Ratio per_copy_ = 1 / static_cast<double>(parameters_.fanout);
  TickScale scale_;
  Ticks longest_line_ = scale_.ticks(parameters_.longest_loop());
  Random random_;
  ArrivalClock clock_;
  OpenLoop loop_;
  Machine machine_;
  double slowest_trip_ = 0;
  Seconds gap_ = 0;
  Ticks last_birth_ = 0;
  std::uint64_t lost_ = 0;
};

}  // namespace

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  Estimates result = Run(parameters, fabric, settings, Reach::destinations).measure(engine);
  if (settings.stability_only) return result;
  const auto measure_again = [&](Reach reach, const std::vector<std::string>& metrics) {
    if (result.metrics["scheduler_wait"].status != Status::saturated) return;
    Estimates shorter = Run(parameters, fabric, settings, reach).measure(engine);
    for (const std::string& metric : metrics) result.metrics[metric] = shorter.metrics[metric];
  };
  if (parameters.remote_share > 0) measure_again(Reach::own_slave, {"scheduler_wait", "delay_line_wait"});
  measure_again(Reach::units, {"scheduler_wait"});
  return result;
}

}  // namespace weft::optical_switch
