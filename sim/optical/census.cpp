#include "sim/optical/census.hpp"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/binomial.hpp>

namespace weft::optical_switch {
namespace {

/// How many slaves other than its own a packet goes to, on average. Its destinations differ from one another.
double far_slaves_per_packet(const Parameters& parameters) {
  if (parameters.remote_share == 0) return 0;
  const auto others = static_cast<double>(parameters.slaves - 1);
  const auto units = static_cast<double>(parameters.units);
  const boost::math::binomial remote_copies(static_cast<double>(parameters.fanout), parameters.remote_share);
  Ratio all_miss = 1;  // One given slave.
  Ratio reached = 0;
  for (std::size_t copies = 1; copies <= parameters.fanout; ++copies) {
    all_miss *= 1 - units / (others * units - static_cast<double>(copies - 1));
    reached += pdf(remote_copies, static_cast<double>(copies)) * (1 - all_miss);
  }
  return others * reached;
}

class Count {
 public:
  Count(const Parameters& parameters, const Fabric& fabric, std::size_t slaves, Reach reach)
      : parameters_(&parameters),
        per_unit_(parameters.rate * static_cast<double>(parameters.cpus)),
        has_one_tuner_(parameters.contention == Contention::whole_switch) {
    offered_.senders = slaves * parameters.units * parameters.cpus;
    offered_.births = parameters.rate * static_cast<double>(offered_.senders);
    Seconds slowest_link = 0;
    for (const Channel& link : unit_links(parameters, fabric).first(slaves * parameters.units)) {
      const Seconds sending = link.occupancy(parameters.packet_size);
      add_queue("scheduling unit (" + link.name + ")", per_unit_ * sending, sending);
      slowest_link = std::max(slowest_link, sending + 2 * link.delay);
    }
    offered_.filling = {"the longest trip", slowest_link + parameters.tuning_time};
    if (reach != Reach::units) add_switches(trunks(parameters, fabric).first(slaves), reach);
  }

  [[nodiscard]] const OfferedLoad& result() const { return offered_; }

 private:
  void add_switches(std::span<const Channel> trunks, Reach reach) {
    const Parameters& parameters = *parameters_;
    const auto fanout = static_cast<double>(parameters.fanout);
    const PerSecond per_slave = per_unit_ * static_cast<double>(parameters.units);
    const PerSecond up = per_slave * (1 - std::pow(1 - parameters.remote_share, fanout));
    // A saturated master lets through only a part of what it is offered.
    const bool is_whole = reach == Reach::destinations;
    const PerSecond down = is_whole ? per_slave * far_slaves_per_packet(parameters) : 0;
    const Ratio counted_copies = is_whole ? 1 : 1 - parameters.remote_share;

    if (has_one_tuner_) {
      add_port("slave's switch", per_slave + down, parameters.tuning_time);
      if (is_whole) add_port("master's switch", up * static_cast<double>(trunks.size()), parameters.tuning_time);
    } else {
      add_port("slave's output", per_unit_ * fanout * counted_copies, parameters.tuning_time);
    }
    bool needs_two_ports = !has_one_tuner_ && parameters.fanout > 1;
    const Seconds local_trip = offered_.filling.length;
    for (const Channel& trunk : up > 0 ? trunks : trunks.first(0)) {
      const Seconds sending = trunk.occupancy(parameters.packet_size);
      const Seconds spacing = sending / static_cast<double>(parameters.wavelengths);
      offered_.filling.length = std::max(offered_.filling.length, local_trip + sending + 2 * trunk.delay);
      if (has_one_tuner_ && spacing < parameters.tuning_time) continue;
      needs_two_ports = needs_two_ports || has_one_tuner_;
      add_port("trunk up (" + trunk.name + ")", up, std::max(spacing, parameters.tuning_time));
      add_port("trunk down (" + trunk.name + ")", down, std::max(spacing, parameters.tuning_time));
    }
    offered_.can_block = !parameters.max_loops && (needs_two_ports || !is_whole);
    if (parameters.max_loops != 0)
      offered_.filling = longer(offered_.filling, {"the delay line", parameters.longest_loop()});
  }

  void add_port(const std::string& name, PerSecond packets, Seconds spacing) {
    const Ratio load = packets * spacing;
    // A waiting packet tries once per loop, so a long loop slows its queue as a long holding time would.
    const Seconds holding = std::max(spacing, parameters_->shortest_loop());
    if (!parameters_->max_loops) return add_queue(name, load, holding);
    // An overloaded port loses packets, so its delay line only fills.
    const Seconds longest_stay = static_cast<double>(*parameters_->max_loops) * parameters_->longest_loop();
    offered_.filling = longer(offered_.filling, {"the time that the delay line takes to fill",
                                                 std::min(longest_stay, relaxation_time(load, holding))});
  }

  void add_queue(const std::string& name, Ratio load, Seconds holding) {
    if (load > offered_.load.value) {
      offered_.busiest = name;
      offered_.load = Interval::around(load, 0);
    }
    if (relaxation_time(load, holding) > relaxation_time(offered_.slowest.load, offered_.slowest.holding))
      offered_.slowest = {name, load, holding};
  }

  const Parameters* parameters_;
  PerSecond per_unit_;
  bool has_one_tuner_;
  OfferedLoad offered_;
};

}  // namespace

OfferedLoad take_census(const Parameters& parameters, const Fabric& fabric, std::size_t slaves, Reach reach) {
  return Count(parameters, fabric, slaves, reach).result();
}

}  // namespace weft::optical_switch
