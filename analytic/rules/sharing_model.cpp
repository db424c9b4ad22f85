// The models of endless traffic under `flow` and `ethernet`, in which messages share each link at once.

#include <fmt/format.h>

#include "analytic/rules/cut_through_model.hpp"
#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/fair_shares.hpp"
#include "core/ethernet_settings.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

/// What the rule makes of a fabric's links.
class SharedLinks {
 public:
  SharedLinks(const Parameters& parameters, const Fabric& fabric)
      : sizes(sizes_of(parameters)), switch_delay(parameters.switch_delay), has_servers_(fabric.servers != nullptr) {
    if (!parameters.has_transport()) return;
    framing_ = parameters.framing();
    utilisation_ = parameters.goodput_share() / framing_->payload_share();
    mean_on_wire_ =
        sizes.mean_of([&](Bytes size) { return size + std::ceil(size / framing_->payload) * framing_->header; });
  }

  /// The links inside a server are no Ethernet.
  [[nodiscard]] bool is_inside(const Channel& channel) const {
    return has_servers_ && channel.role != ChannelRole::between_switches;
  }
  /// For payload, over all sizes.
  [[nodiscard]] BytesPerSecond capacity(const Channel& channel) const {
    return channel.bandwidth * (is_ethernet(channel) ? utilisation_ * sizes.mean() / mean_on_wire_ : 1);
  }
  /// A switch's time to store a message's first packet.
  [[nodiscard]] Seconds storing(const Channel& channel, Bytes size) const {
    return is_ethernet(channel) ? (std::min(size, framing_->payload) + framing_->header) / channel.bandwidth : 0;
  }
  [[nodiscard]] Seconds holding(const Channel& channel) const {
    return channel.is_fat_pipe ? 0 : channel.overhead + sizes.mean() / capacity(channel);
  }

  /// With no waits.
  [[nodiscard]] FlowGraph::Solution loads(const FlowGraph& graph, PerSecond rate) const {
    FlowGraph::Solution solution{std::vector<Seconds>(graph.turns.size()), {}};
    for (const auto& orbit : graph.orbits) {
      solution.holding.push_back(holding(orbit.channel));
      solution.saturated = solution.saturated || rate * orbit.flow.total() * solution.holding.back() >= 1;
    }
    return solution;
  }

  MessageSizes sizes;
  Seconds switch_delay;

 private:
  [[nodiscard]] bool is_ethernet(const Channel& channel) const { return framing_ && !is_inside(channel); }

  bool has_servers_;
  std::optional<Framing> framing_;
  Ratio utilisation_ = 1;
  Bytes mean_on_wire_ = 0;
};

/// The textbook's: every link is an M/G/1 queue under processor sharing, and their waits add up.
Curve processor_sharing(const Parameters& parameters, const Fabric& fabric, FlowGraph graph) {
  const SharedLinks links(parameters, fabric);
  // A fluid takes what one long packet does.
  const Bytes size = parameters.message_size;
  const CutThroughSettings whole{{}, 0, Injection::in_turn, size, parameters.switch_delay};
  MessageLatency lone = lone_messages(graph, {whole, MessageSizes(size), vcs_by_class(parameters, fabric)}, false);
  for (const auto& turn : graph.turns) {
    const Channel& channel = graph.orbits[turn.to].channel;
    const Seconds more =
        turn.from == outside ? size / links.capacity(channel) - size / channel.bandwidth : links.storing(channel, size);
    graph.add_transfer(lone, turn.flow * turn.count, more);
  }
  return [=, graph = std::move(graph)](PerSecond rate) {
    FlowGraph::Solution solution = links.loads(graph, rate);
    for (std::size_t i = 0; i < graph.turns.size() && !solution.saturated; ++i) {
      const Seconds holding = solution.holding[graph.turns[i].to];
      const Ratio load = rate * graph.orbits[graph.turns[i].to].flow.total() * holding;
      solution.waits[i] = holding * load / (1 - load);
    }
    return graph.prediction(rate, solution, lone, {});
  };
}

class FairSharing {
 public:
  FairSharing(const Parameters& parameters, const Fabric& fabric, FlowGraph graph)
      : links_(parameters, fabric), graph_(std::move(graph)), gives_slowdown_(!parameters.message_sizes.empty()) {
    const std::vector<Ratio> parts = parts_of_a_message(parameters, fabric);
    const Bytes size = links_.sizes.mean();
    for (std::size_t i = 0; i < graph_.orbits.size(); ++i) {
      const auto& orbit = graph_.orbits[i];
      at_unit_rate_.push_back(
          {orbit.channel.is_fat_pipe ? boundless_bandwidth : links_.capacity(orbit.channel) / parts[i],
           orbit.flow.total() * size / parts[i]});
    }
    for (const auto& turn : graph_.turns) {
      const std::size_t from = turn.from == outside ? turn.to : turn.from;
      at_unit_rate_.push_back({std::max(at_unit_rate_[from].capacity, at_unit_rate_[turn.to].capacity),
                               turn.flow.total() * size / std::min(parts[from], parts[turn.to])});
      at_unit_rate_.back().offered =
          std::min({at_unit_rate_.back().offered, at_unit_rate_[from].offered, at_unit_rate_[turn.to].offered});
    }
    for (const RouteSample::Kind& kind : graph_.sample.kinds)
      if (!kind.turns.empty()) add_route(kind, parts);
    if (parameters.has_transport())
      note_ = "the transport is taken to share links fairly at once, with no queues, pauses or resending";
    if (graph_.bursts) note_ += (note_.empty() ? "" : "; ") + std::string("bursts are left out");
  }

  [[nodiscard]] Prediction at(PerSecond rate) const {
    Prediction rough = with(rate, std::vector<Stretch>(routes_.size(), {1, 1}));
    if (!note_.empty()) rough.add_note("latency", note_);
    if (!std::isfinite(rough.metrics.at("latency"))) return rough;
    rough.finish = [=, this](Prediction& prediction) {
      std::vector<SharedLink> loaded = at_unit_rate_;
      for (SharedLink& link : loaded) link.offered *= rate;
      const std::vector<Stretch> stretches = stretches_of(loaded, routes_);
      const Prediction whole = with(rate, stretches);
      for (const auto& [metric, value] : whole.metrics) prediction.metrics[metric] = value;
      std::ranges::copy(whole.details, prediction.details.begin());
      if (gives_slowdown_) add_slowdowns(prediction, stretches);
    };
    return rough;
  }

 private:
  /// What a route adds to the time for sending.
  struct Wire {
    Seconds latency = 0;
    std::vector<const Channel*> stores{};  ///< All its channels but the slowest.
  };

  /// By orbit: how much of a message one of its channels carries. Those that share a message act as one.
  [[nodiscard]] std::vector<Ratio> parts_of_a_message(const Parameters& parameters, const Fabric& fabric) const {
    const std::vector<Ratio> sprayed =
        parameters.routing->in_models().sprays ? shares_of_common_channels(fabric) : std::vector<Ratio>{};
    std::vector<Ratio> parts;
    for (const auto& orbit : graph_.orbits) {
      const Ratio by_plane = links_.is_inside(orbit.channel) ? 1 : 1.0 / fabric.routing->planes();
      parts.push_back(sprayed.empty() ? by_plane : std::max(1e-4, sprayed[orbit.channel.group]));
    }
    return parts;
  }

  void add_route(const RouteSample::Kind& kind, const std::vector<Ratio>& parts) {
    SharedRoute& route = routes_.emplace_back(SharedRoute{kind.share, infinity});
    Wire& wire = wires_.emplace_back(Wire{-links_.switch_delay});
    for (const std::uint32_t turn : kind.turns) {
      const std::uint32_t orbit = graph_.turns[turn].to;
      const Channel& channel = graph_.orbits[orbit].channel;
      if (!route.links.empty()) route.overlaps.push_back(static_cast<std::uint32_t>(graph_.orbits.size()) + turn);
      route.links.push_back(orbit);
      route.lone_rate = std::min(route.lone_rate, links_.capacity(channel) / parts[orbit]);
      wire.latency += channel.delay + (channel.is_cable() ? links_.switch_delay : 0);
      if (links_.storing(channel, 1) > 0) wire.stores.push_back(&channel);
    }
    if (!wire.stores.empty()) wire.stores.erase(std::ranges::min_element(wire.stores, {}, &Channel::bandwidth));
  }

  [[nodiscard]] Seconds wire_time(std::size_t route, Bytes size) const {
    Seconds time = wires_[route].latency;
    for (const Channel* channel : wires_[route].stores) time += links_.storing(*channel, size);
    return time;
  }

  [[nodiscard]] Prediction with(PerSecond rate, const std::vector<Stretch>& stretches) const {
    const Bytes size = links_.sizes.mean();
    LatencyTerms terms;
    for (std::size_t i = 0; i < routes_.size(); ++i) {
      const Seconds sending = size / routes_[i].lone_rate;
      terms.add(routes_[i].share,
                {.blocking = sending * (stretches[i].of_long_flow - 1), .transfer = sending + wire_time(i, size)});
    }
    Prediction prediction = graph_.prediction(rate, links_.loads(graph_, rate),
                                              {terms, terms, graph_.births.internal / graph_.births.total()}, {});
    prediction.finish = nullptr;
    if (gives_slowdown_ && std::isinf(prediction.metrics.at("latency"))) prediction.metrics["slowdown"] = infinity;
    return prediction;
  }

  /// A message counts as long by the chance that one which it finds ends before it does.
  [[nodiscard]] double slowdown_of(Bytes size, const std::vector<Stretch>& stretches) const {
    const Ratio is_long =
        links_.sizes.mean_of([&](Bytes other) { return std::min(size, other); }) / links_.sizes.mean();
    double sum = 0;
    for (std::size_t i = 0; i < routes_.size(); ++i) {
      const Seconds sending = size / routes_[i].lone_rate;
      const double stretch = std::lerp(stretches[i].of_short_flow, stretches[i].of_long_flow, is_long);
      sum += routes_[i].share * sending * (stretch - 1) / (sending + wire_time(i, size));
    }
    return 1 + sum;
  }

  void add_slowdowns(Prediction& prediction, const std::vector<Stretch>& stretches) const {
    constexpr int sizes_per_class = 8;
    Ratio below = 0;
    for (const auto& [largest, share] : links_.sizes.class_ends()) {
      double mean = 0;
      for (int i = 0; i < sizes_per_class; ++i)
        mean += slowdown_of(links_.sizes.quantile(std::lerp(below, share, (i + 0.5) / sizes_per_class)), stretches) /
                sizes_per_class;
      prediction.details.push_back(
          {tables::slowdown, "up to " + format_quantity(largest, Unit::bytes), "mean", Unit::none, mean});
      prediction.metrics["slowdown"] += (share - std::exchange(below, share)) * mean;
    }
  }

  SharedLinks links_;
  FlowGraph graph_;
  bool gives_slowdown_;
  std::vector<SharedLink> at_unit_rate_;  ///< The orbits, and then the turns.
  std::vector<SharedRoute> routes_;
  std::vector<Wire> wires_;  ///< By route.
  std::string note_;
};

Curve fair_sharing(const Parameters& parameters, const Fabric& fabric, FlowGraph graph) {
  return [model = std::make_shared<FairSharing>(parameters, fabric, std::move(graph))](PerSecond rate) {
    return model->at(rate);
  };
}

std::function<Ratio(const Channel&)> goodput_shares(const Parameters& parameters, const Fabric& fabric) {
  return [share = parameters.goodput_share(), has_servers = fabric.servers != nullptr](const Channel& channel) {
    return has_servers && channel.role != ChannelRole::between_switches ? 1 : share;
  };
}

std::string reordering_caution(const Parameters& parameters, const Fabric& /*fabric*/) {
  if (parameters.routing->chooses != RoutingKind::Choosing::by_packet || parameters.transport->trims ||
      parameters.read<EthernetSettings>().recovery == EthernetSettings::Recovery::selective)
    return "";
  return fmt::format(
      "`{}` reorders packets, and under go-back-N each gap has all after it sent again; for NICs that take "
      "packets in any order, set `ethernet.recovery: selective`",
      parameters.routing->name);
}

const Registration<RuleModels> flow_models({.name = "flow", .published = processor_sharing, .refined = fair_sharing});
const Registration<RuleModels> ethernet_models({
    .name = "ethernet",
    .published = processor_sharing,
    .refined = fair_sharing,
    .caution = reordering_caution,
    .credit_shares = goodput_shares,
    .note_under_contention = "the transport is taken to keep each bottleneck full, with no pauses or resending",
});

}  // namespace
}  // namespace weft::network
