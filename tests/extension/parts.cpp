// A topology, a routing, a switching rule and a workload that weft does not ship. This file and the program's own
// objects make `weft-extended`, which tests/extension.cpp runs.

#include <fmt/format.h>

#include "platforms/topologies/named_topology.hpp"
#include "sim/messages/scheduler.hpp"
#include "workloads/ranks/program.hpp"

namespace weft {
namespace {

struct TwinKeys {
  std::size_t hosts;

  static TwinKeys declare(ParameterReader& read) {
    return {read.integer({.key = "topology.twin_hosts", .preset = "2", .range = {2, 64}, .help = "Hosts"})};
  }
};

/// Two switches, and each host has a port on both. The second ports are half as fast.
class TwinSwitches final : public NamedTopology {
 public:
  explicit TwinSwitches(const Joined<TopologySettings, TwinKeys>& settings) {
    const SwitchId left = graph->add_switch("left");
    const SwitchId right = graph->add_switch("right");
    for (std::size_t host = 0; host < settings.hosts; ++host) {
      graph->add_host(left, settings.link);
      graph->add_port(right, {settings.link.bandwidth / 2, settings.link.latency});
    }
  }

  // All first ports are on one switch, so no way leads from switch to switch.
  void add_shortest(SwitchId /*at*/, NodeId /*to*/, Ways& /*ways*/) const override {}
  void add_ways(Paths /*paths*/, Place /*place*/, NodeId /*to*/, Ways& /*ways*/) const override {}
  [[nodiscard]] VcClass classes(Paths /*paths*/) const override { return 1; }
  [[nodiscard]] std::uint32_t diameter() const override { return 0; }
};

const Registration<TopologyKind> twins({.name = "twin-switches",
                                        .own_keys = declarations_of<TwinKeys>(),
                                        .make = made_from<TwinSwitches, Joined<TopologySettings, TwinKeys>>});

/// Leaves and enters by the last port.
class LastPort final : public FixedRouting {
 public:
  explicit LastPort(std::shared_ptr<const SwitchGraph> graph) : graph_(std::move(graph)) {}

  void extend(Route& route, NodeId from, NodeId to) const override {
    route.insert(route.end(), {graph_->ports(from).back().injection, graph_->ports(to).back().ejection});
  }
  [[nodiscard]] std::size_t most_hops() const override { return 2; }

 private:
  std::shared_ptr<const SwitchGraph> graph_;
};

std::shared_ptr<const Routing> last_port(const network::Parameters& /*parameters*/,
                                         const std::shared_ptr<const NamedTopology>& topology) {
  return std::make_shared<LastPort>(topology->graph);
}

const Registration<RoutingKind> last_port_kind({.name = "last-port", .make = last_port});

struct CircuitKeys {
  Seconds setup;

  static CircuitKeys declare(ParameterReader& read) {
    return {
        read.quantity({.key = "circuit_setup", .unit = Unit::seconds, .preset = "1 us", .help = "For each message"})};
  }
};

/// Each message gets a circuit of its own, after a pause, and never waits for another.
class Circuits final : public Switching {
 public:
  Circuits(const Timing& timing, Seconds setup) : timing_(&timing), setup_(timing.scale.ticks(setup)) {}

  void send(const Message& message, Ticks now) override {
    Ticks sending = 0;
    Ticks wire = 0;
    for (const ChannelId channel : timing_->fabric->route(message.from, message.to)) {
      sending = std::max(sending, timing_->crossing(channel, message.size));
      wire += timing_->channels[channel].delay;
    }
    ++travelling_;
    scheduler->at(now + setup_ + sending, [this, message, now, wire] {
      --travelling_;
      depart(message, scheduler->tick());
      deliveries.push_back({.message = message, .birth = now, .time = scheduler->tick(), .flight = wire});
    });
  }
  [[nodiscard]] std::size_t travelling() const override { return travelling_; }
  [[nodiscard]] Usage usage(ChannelId /*channel*/, Ticks /*now*/) const override { return {}; }

 private:
  const Timing* timing_;
  Ticks setup_;
  std::size_t travelling_ = 0;
};

TimedRule circuits(const network::Parameters& parameters, const Fabric& fabric, ClockRange range) {
  return {Timing::of(fabric, parameters.message_size, 1, 1, range),
          [setup = parameters.read<CircuitKeys>().setup](const Timing& timing) {
            return std::make_unique<Circuits>(timing, setup);
          }};
}

const Registration<SwitchingKind> circuit_kind({.name = "circuit",
                                                .own_keys = declarations_of<CircuitKeys>(),
                                                .make = circuits});

struct EchoKeys {
  std::size_t echoes;

  static EchoKeys declare(ParameterReader& read) {
    return {read.integer({.key = "echoes", .preset = "2", .range = {1, 10}, .help = "Messages in all"})};
  }
};

constexpr Bytes first_size = 1000;
constexpr Seconds pause = 5e-6;

/// Two ranks answer each other after a pause, each time at twice the size.
class Echo final : public Application {
 public:
  Echo(std::vector<NodeId> hosts, std::size_t echoes) : Application(std::move(hosts)), echoes_(echoes) {}

 private:
  void begin() override { is_due(0, {}); }
  void is_due(Token echo, const CriticalPath& path) override {
    send(echo % 2, (echo + 1) % 2, std::ldexp(first_size, static_cast<int>(echo)), echo, path);
  }
  void has_left(Token /*echo*/, const CriticalPath& /*path*/) override {}
  void has_arrived(Token echo, const CriticalPath& path) override {
    if (echo + 1 < echoes_) compute((echo + 1) % 2, pause, echo + 1, path);
  }

  std::size_t echoes_;
};

class EchoProgram final : public Program {
 public:
  EchoProgram(const network::Parameters& parameters, const Hosts& hosts)
      : Program(parameters, hosts), echoes_(parameters.read<EchoKeys>().echoes) {
    ranks = 2;
  }

  [[nodiscard]] Totals totals() const override {
    Totals sums{.waiting = pause * static_cast<double>(echoes_)};
    for (std::size_t echo = 0; echo < echoes_; ++echo) sums.add(std::ldexp(first_size, static_cast<int>(echo)));
    return sums;
  }
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    return std::make_unique<Echo>(std::move(hosts), echoes_);
  }

 private:
  std::size_t echoes_;
};

const Registration<WorkloadKind> echo_kind({.name = "echo",
                                            .own_keys = declarations_of<EchoKeys>(),
                                            .shared_keys = {"placement"},
                                            .make = program_of<EchoProgram>});

}  // namespace
}  // namespace weft
