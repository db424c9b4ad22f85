#include "platforms/routings/flow_count.hpp"

#include <map>
#include <unordered_map>

#include <boost/container/flat_map.hpp>

#include "platforms/routings/flow_tracer.hpp"
#include "platforms/routings/named_routing.hpp"
#include "platforms/routings/server_flows.hpp"
#include "platforms/routings/server_routing.hpp"

namespace weft {
namespace {

using Lane = FlowTracer::Lane;
using Stocks = std::vector<FlowTracer::Stock>;
constexpr Lane no_lane = FlowTracer::no_lane;
/// Bounds the memory of a count.
constexpr double most_turns = 3e6;
/// Among so many, one host more or less as a destination changes little.
constexpr NodeId many_hosts = 500;

/// Hosts to which all flow takes the same ways, each counted `weight` times.
struct Goal {
  std::vector<NodeId> hosts;
  double weight = 1;
};

std::uint64_t key_of(Lane from, Lane to) { return std::uint64_t{from} << 32U | to; }

/// Traces a demand, goal by goal.
class Count {
 public:
  Count(const NamedRouting& routing, const Demand& demand)
      : routing_(&routing),
        graph_(&routing.graph()),
        tracer_(routing),
        blocks_(graph_->hosts()),
        streams_(graph_->hosts()),
        totals_(demand.totals(graph_->hosts())),
        from_afar_(graph_->hosts()),
        is_uniform_(demand.streams.empty() && demand.blocks.size() == 1) {
    for (const Demand::Block& block : demand.blocks) {
      for (NodeId host = block.first_receiver; host < block.first_receiver + block.size; ++host) {
        const std::size_t near =
            block.first_sender == block.first_receiver ? graph_->hosts_on(graph_->switch_of(host)).size() : 0;
        blocks_[host] = &block;
        from_afar_[host] = block.weight * static_cast<double>(block.size - near);
      }
    }
    for (const Stream& stream : demand.streams) {
      streams_[stream.to].push_back(&stream);
      if (graph_->switch_of(stream.from) != graph_->switch_of(stream.to)) from_afar_[stream.to] += stream.weight;
    }
    for (const Demand::Totals& host : totals_) total_ += host.sent;
  }

  [[nodiscard]] std::size_t lanes() const { return tracer_.lanes(); }
  [[nodiscard]] bool is_uniform() const { return is_uniform_; }
  void take_as_alike(const std::vector<ChannelId>& stand_ins) { stand_ins_ = &stand_ins; }
  [[nodiscard]] Way way_of(Lane lane) const { return tracer_.way_of(lane); }
  [[nodiscard]] Lane lane_of(Way way) const { return tracer_.lane_of(way); }

  [[nodiscard]] std::vector<Goal> all_goals() const {
    std::vector<Goal> goals;
    const bool apart = routing_->topology().tells_hosts_apart(routing_->paths());
    for (SwitchId at = 0; at < graph_->switches(); ++at) {
      const auto hosts = graph_->hosts_on(at);
      for (std::size_t i = 0; i < hosts.size(); ++i) {
        if (apart || i == 0) goals.emplace_back();
        goals.back().hosts.push_back(hosts[i]);
      }
    }
    return goals;
  }

  /// What `run` would take, from a trial on a few of the goals.
  [[nodiscard]] double steps_for(const std::vector<Goal>& goals) {
    const std::size_t tried = std::min<std::size_t>(goals.size(), 3);
    std::vector<Goal> few;
    for (std::size_t i = 0; i < tried; ++i) few.push_back(goals[i * goals.size() / tried]);
    double steps = 0;
    run(few, [&](Lane from, Lane /*to*/, double /*flow*/) { steps += from == no_lane ? 0 : 1; }, [] {});
    const double scale = static_cast<double>(goals.size()) / static_cast<double>(tried);
    const bool by_pairs = routing_->always_detours() && !legs_are_independent();
    return steps * scale *
           (by_pairs ? static_cast<double>(detours_among(goals).size()) / static_cast<double>(detours_among(few).size())
                     : 1);
  }

  /// `next_trace` is called before the turns toward each goal.
  void run(const std::vector<Goal>& goals, const FlowTracer::TurnVisitor& visit,
           const std::function<void()>& next_trace) {
    visit_ = &visit;
    next_trace_ = &next_trace;
    for (const auto& [lane, flow] : all_senders(1)) visit(no_lane, lane, flow);
    if (!routing_->always_detours()) {
      for (const Goal& goal : goals) deliver(senders_to(goal, 1), goal, no_detour);
    } else if (legs_are_independent()) {
      run_leg_by_leg(goals);
    } else {
      for (const auto& [detour, share] : detours_among(goals))
        for (const Goal& goal : goals) deliver(senders_to(goal, share), goal, detour);
    }
  }

 private:
  /// Whether the switch at which a detour ends says nothing of the destination. In a group it goes by the sender, so
  /// under uniform traffic it says only that the destination is no host that sends to itself.
  [[nodiscard]] bool legs_are_independent() const {
    return routing_->topology().switches_per_group() == 1 ||
           (is_uniform_ && (graph_->hosts() > many_hosts || stand_ins_ != nullptr));
  }

  /// What ends on a few channels stands for as much on all that are like them.
  [[nodiscard]] std::map<Lane, double> spread_over_orbits(const std::map<Lane, double>& stocks) const {
    std::map<ChannelId, std::map<VcClass, double>> sums;
    for (const auto& [lane, flow] : stocks) sums[(*stand_ins_)[way_of(lane).channel]][way_of(lane).vc_class] += flow;
    std::unordered_map<ChannelId, double> alike;
    for (const ChannelId channel : *stand_ins_) ++alike[channel];
    std::map<Lane, double> spread;
    for (ChannelId channel = 0; channel < stand_ins_->size(); ++channel)
      for (const auto& [vc_class, flow] : sums[(*stand_ins_)[channel]])
        spread[lane_of({channel, vc_class})] = flow / alike[(*stand_ins_)[channel]];
    return spread;
  }

  /// A host for each way that detours take, and the share of the flow that takes it.
  [[nodiscard]] std::vector<std::pair<NodeId, Ratio>> detours_among(const std::vector<Goal>& goals) const {
    const NamedTopology& topology = routing_->topology();
    const auto group_of = [&](NodeId host) { return graph_->switch_of(host) / topology.switches_per_group(); };
    std::vector<std::pair<NodeId, Ratio>> detours;
    for (const Goal& goal : goals) {
      if (detours.empty() || topology.tells_hosts_apart(Paths::one) ||
          group_of(detours.back().first) != group_of(goal.hosts[0]))
        detours.emplace_back(goal.hosts[0], 0);
      detours.back().second += goal.weight * static_cast<double>(goal.hosts.size()) / graph_->hosts();
    }
    return detours;
  }

  void run_leg_by_leg(const std::vector<Goal>& goals) {
    std::map<Lane, double> at_detours;
    for (const auto& [detour, share] : detours_among(goals)) {
      (*next_trace_)();
      for (const auto& [lane, flow] : tracer_.trace(all_senders(share), FlowTracer::nowhere, detour, *visit_))
        at_detours[lane] += flow;
    }
    if (stand_ins_ != nullptr) at_detours = spread_over_orbits(at_detours);
    for (const Goal& goal : goals) {
      const Ratio share = goal.weight * received_by(goal) / total_;
      Stocks starts;
      for (const auto& [lane, flow] : at_detours)
        if (share > 0) starts.push_back({lane, flow * share});
      deliver(starts, goal, FlowTracer::detour_ends_here);
    }
  }

  [[nodiscard]] Lane injection(NodeId host) const { return lane_of({graph_->injection(host), any_class}); }

  [[nodiscard]] double received_by(const Goal& goal) const {
    double sum = 0;
    for (const NodeId host : goal.hosts) sum += totals_[host].received;
    return sum;
  }

  [[nodiscard]] Stocks all_senders(Ratio share) const {
    Stocks starts;
    for (NodeId host = 0; host < totals_.size(); ++host)
      if (totals_[host].sent > 0) starts.push_back({injection(host), share * totals_[host].sent});
    return starts;
  }

  [[nodiscard]] double weight_between(NodeId from, NodeId to) const {
    const Demand::Block* block = blocks_[to];
    const bool in_block =
        block != nullptr && from - block->first_sender < block->size && (!block->skips_self || from != to);
    double weight = in_block ? block->weight : 0;
    for (const Stream* stream : streams_[to]) weight += stream->from == from ? stream->weight : 0;
    return weight;
  }

  [[nodiscard]] Stocks senders_to(const Goal& goal, Ratio share) const {
    share *= goal.weight;
    Stocks starts;
    // A block that has one host of a switch as a receiver has them all.
    if (const Demand::Block* block = blocks_[goal.hosts[0]]) {
      for (NodeId from = block->first_sender; from < block->first_sender + block->size; ++from) {
        const bool skips = block->skips_self && graph_->switch_of(from) == graph_->switch_of(goal.hosts[0]) &&
                           std::ranges::binary_search(goal.hosts, from);
        const auto receivers = static_cast<double>(goal.hosts.size() - (skips ? 1 : 0));
        if (receivers > 0) starts.push_back({injection(from), share * block->weight * receivers});
      }
    }
    for (const NodeId host : goal.hosts)
      for (const Stream* stream : streams_[host]) starts.push_back({injection(stream->from), share * stream->weight});
    return starts;
  }

  /// Traces the flow to the goal's first host, and shares its last turn out among them all.
  void deliver(const Stocks& starts, const Goal& goal, NodeId detour) {
    (*next_trace_)();
    tracer_.trace(starts, goal.hosts[0], detour, [&](Lane from, Lane to, double flow) {
      const Way next = way_of(to);
      if (!graph_->is_ejection(next.channel)) return (*visit_)(from, to, flow);
      const ChannelId last = way_of(from).channel;
      const auto weight_of = [&](NodeId host) {
        if (detour != no_detour) return totals_[host].received;
        return graph_->joins_switches(last) ? from_afar_[host] : weight_between(last / 2, host);
      };
      double sum = 0;
      for (const NodeId host : goal.hosts) sum += weight_of(host);
      for (const NodeId host : goal.hosts) {
        const double part = flow * weight_of(host) / sum;
        if (part == 0) continue;
        const Lane ejection = lane_of({graph_->ejection(host), next.vc_class});
        (*visit_)(from, ejection, part);
        (*visit_)(ejection, no_lane, part);
      }
    });
  }

  const NamedRouting* routing_;
  const SwitchGraph* graph_;
  FlowTracer tracer_;
  // By host.
  std::vector<const Demand::Block*> blocks_;  ///< The one that it receives from.
  std::vector<std::vector<const Stream*>> streams_;
  std::vector<Demand::Totals> totals_;
  std::vector<double> from_afar_;  ///< What it receives from other switches.

  double total_ = 0;
  bool is_uniform_;
  const std::vector<ChannelId>* stand_ins_ = nullptr;
  const FlowTracer::TurnVisitor* visit_ = nullptr;
  const std::function<void()>* next_trace_ = nullptr;
};

std::optional<Flows> by_channel(Count& count, const std::vector<Goal>& goals) {
  struct TooMany : std::exception {};
  // By the lane that a turn leaves, counted from 1, as a birth leaves none. Each has its next lanes in order.
  std::vector<boost::container::flat_map<Lane, double>> sums(count.lanes() + 1);
  double turns = 0;
  const auto add = [&](Lane from, Lane to, double flow) {
    const auto [sum, is_new] = sums[from + 1].try_emplace(to);
    sum->second += flow;
    turns += is_new ? 1 : 0;
  };
  try {
    count.run(goals, add, [&] {
      if (turns > most_turns) throw TooMany();
    });
  } catch (const TooMany&) {
    return {};
  }
  Flows flows;
  const auto add_steps = [&](Lane from) {
    for (const auto& [to, flow] : sums[from + 1]) flows.steps.push_back({count.way_of(from), count.way_of(to), flow});
  };
  for (Lane from = 0; from < count.lanes(); ++from) add_steps(from);
  add_steps(no_lane);
  return flows;
}

std::vector<ChannelId> stand_ins_of(const SwitchGraph& graph, const Symmetry& symmetry) {
  std::vector<ChannelId> stand_ins;
  std::unordered_map<std::uint64_t, ChannelId> firsts;
  for (ChannelId channel = 0; channel < graph.channels(); ++channel)
    stand_ins.push_back(
        graph.is_removed(channel) ? no_channel : firsts.try_emplace(symmetry.orbit_of(channel), channel).first->second);
  return stand_ins;
}

/// For each two stand-ins: how many channels like the second start where one like the first ends.
std::unordered_map<std::uint64_t, double> channels_fed(const SwitchGraph& graph,
                                                       const std::vector<ChannelId>& stand_ins) {
  std::unordered_map<std::uint64_t, double> fed;
  for (SwitchId at = 0; at < graph.switches(); ++at) {
    Route outputs(graph.outputs(at).begin(), graph.outputs(at).end());
    for (const NodeId host : graph.hosts_on(at)) outputs.push_back(graph.ejection(host));
    std::map<ChannelId, double> leaving;
    std::map<ChannelId, double> entering;
    for (const ChannelId channel : outputs) {
      ++leaving[stand_ins[channel]];
      ++entering[stand_ins[SwitchGraph::reverse(channel)]];
    }
    for (const auto& input : entering)
      for (const auto& [output, count] : leaving) fed[key_of(input.first, output)] += count;
  }
  return fed;
}

Flows by_orbit(Count& count, const SwitchGraph& graph, const Symmetry& symmetry) {
  Flows flows{.stand_ins = stand_ins_of(graph, symmetry), .is_rough = symmetry.is_rough};
  count.take_as_alike(flows.stand_ins);
  const auto stand_in = [&](Lane lane) {
    const Way way = count.way_of(lane);
    return lane == no_lane ? lane : count.lane_of({flows.stand_ins[way.channel], way.vc_class});
  };
  // The flow toward one goal shows how many channels of one orbit feed a channel of another.
  struct Sum {
    double flow = 0;
    double turns = 0;
    double outputs = 0;
  };
  std::map<std::uint64_t, Sum> sums;
  std::unordered_map<std::uint64_t, bool> seen;
  std::vector<Goal> goals;
  for (const NodeId host : symmetry.typical_hosts)
    goals.push_back({{host}, static_cast<double>(graph.hosts()) / static_cast<double>(symmetry.typical_hosts.size())});
  count.run(
      goals,
      [&](Lane from, Lane to, double flow) {
        Sum& sum = sums[key_of(stand_in(from), stand_in(to))];
        sum.flow += flow;
        ++sum.turns;
        sum.outputs += seen.try_emplace(key_of(stand_in(from), to)).second ? 1 : 0;
      },
      [&] { seen.clear(); });

  const auto fed = channels_fed(graph, flows.stand_ins);
  std::unordered_map<ChannelId, double> alike;
  for (const ChannelId channel : flows.stand_ins) ++alike[channel];
  for (const auto& [key, sum] : sums) {
    Flows::Step turn{count.way_of(static_cast<Lane>(key >> 32U)), count.way_of(static_cast<Lane>(key)), sum.flow};
    if (turn.from.channel == no_channel || turn.to.channel == no_channel)
      turn.count = alike[std::min(turn.from.channel, turn.to.channel)];
    else
      turn.count = sum.turns / sum.outputs * fed.at(key_of(turn.from.channel, turn.to.channel));
    flows.steps.push_back(turn);
  }
  return flows;
}

}  // namespace

std::optional<Flows> count_flows(const Routing& any_routing, const Demand& demand, Effort effort) {
  if (const auto* outer = dynamic_cast<const ServerRouting*>(&any_routing))
    return flows_among(outer->servers(), demand, [&](const Demand& among_nics) {
      return count_flows(outer->between_nics(), among_nics, effort);
    });
  const auto* named = dynamic_cast<const NamedRouting*>(&any_routing);
  if (named == nullptr) return {};
  const NamedRouting& routing = *named;
  Count count(routing, demand);
  const std::vector<Goal> goals = count.all_goals();
  const double steps = count.steps_for(goals);
  auto symmetry = count.is_uniform() ? routing.topology().symmetry(routing.paths()) : std::nullopt;
  if (symmetry && symmetry->is_rough && !effort.may_be_rough) symmetry.reset();
  if (steps <= (symmetry ? effort.without_symmetry : effort.most))
    if (auto flows = by_channel(count, goals)) return flows;
  if (!symmetry ||
      steps * static_cast<double>(symmetry->typical_hosts.size()) > effort.most * static_cast<double>(goals.size()))
    return {};
  return by_orbit(count, routing.graph(), *symmetry);
}

}  // namespace weft
