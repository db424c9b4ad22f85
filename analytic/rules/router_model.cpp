// docs/theory/network-models.md has the derivation, under the same names. All times are in cycles.

#include "analytic/rules/router_model.hpp"

#include <cmath>
#include <memory>

#include <fmt/format.h>

#include "analytic/messages/backlogged_limit.hpp"
#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/moments.hpp"
#include "analytic/theory/queueing.hpp"
#include "platforms/systems/network.hpp"

namespace weft {
namespace {

constexpr int most_rounds = 2000;
/// Rounds that have not settled by now may swing about their fixed point, so later ones go only a part of the way.
constexpr int undamped_rounds = 20;
constexpr Ratio damped_step = 0.3;
constexpr double settled = 1e-7;
constexpr Ratio nearly_one = 1 - 1e-9;

/// The mean wait for one of several servers, when at most `room` packets for each can be ahead in the queue.
double wait_for(std::uint32_t servers, double rate, const Moments& holding, double room) {
  const Ratio load = std::min(nearly_one, rate * holding.mean / servers);
  return erlang_c(servers, load) * holding.square / (2 * holding.mean * servers) * geometric_sum(load, room + 1);
}

/// A time that is mostly zero, and otherwise what is left of `length` from a random moment in it.
Moments part_of(double length, double mean) { return {mean, mean * (2 * length / 3 + mean)}; }

Moments longer(const Moments& a, const Moments& b) { return {std::max(a.mean, b.mean), std::max(a.square, b.square)}; }
Moments shorter(const Moments& a, const Moments& b) { return {std::min(a.mean, b.mean), std::min(a.square, b.square)}; }

/// What an input asks of other outputs while one of its virtual channels asks for this one, if all have packets.
struct OtherRequests {
  double outputs = 0;
  Ratio share_left = 0;  ///< Of its usual requests for them.
};

/// By turn.
std::vector<OtherRequests> other_requests_of(const FlowGraph& graph, double virtual_channels) {
  const auto share_of = [&](const FlowGraph::TurnOrbit& turn) {
    return turn.link_flow / graph.orbits[turn.from].link_flow;
  };
  std::vector<Ratio> mean_shares(graph.orbits.size());
  for (const auto& turn : graph.turns)
    if (turn.from != outside)
      mean_shares[turn.from] +=
          turn.fan_out * turn.flow.total() / graph.orbits[turn.from].flow.total() * share_of(turn);
  std::vector<OtherRequests> all;
  for (const auto& turn : graph.turns) {
    const Ratio rest = turn.from == outside ? 0 : 1 - share_of(turn);
    OtherRequests& requests = all.emplace_back();
    if (rest < 1 - nearly_one) continue;
    const Ratio each = std::clamp((mean_shares[turn.from] - (1 - rest) * (1 - rest)) / rest, 1e-3 * rest, rest);
    const auto asked_by = [&](double count) { return 1 - std::pow(1 - each, count); };
    requests = {rest / each * asked_by(virtual_channels - 1),
                asked_by(virtual_channels - 1) / asked_by(virtual_channels)};
  }
  return all;
}

struct Unloaded {
  Unloaded(FlowGraph flows, Routers given)
      : graph(std::move(flows)),
        routers(std::move(given)),
        times(lone_times(graph, routers)),
        lone(lone_packets(graph, routers)),
        input_vcs(times.size()),
        other_requests(other_requests_of(graph, routers.vcs.at(any_class))) {
    for (const auto& orbit : graph.orbits) vcs.push_back(routers.vcs.at(orbit.vc_class));
    for (const auto& turn : graph.turns) {
      turn_shares.push_back(
          turn.from == outside ? 0 : turn.fan_out * turn.flow.total() / graph.orbits[turn.from].flow.total());
      if (turn.from != outside) input_vcs[turn.to] += turn.fan_in * vcs[turn.from];
    }
    // Every tail is given the mean lag.
    std::vector<Seconds> headers;
    for (const LoneTimes& link : times) headers.push_back(link.header * routers.clock.cycle());
    const Seconds tail = lone.internal.transfer - graph.transfer(headers).internal.transfer;
    graph.time_routes(headers, std::vector(headers.size(), tail));
  }

  FlowGraph graph;
  Routers routers;
  std::vector<LoneTimes> times;
  MessageLatency lone;
  std::vector<std::uint32_t> vcs;
  std::vector<double> input_vcs;   ///< That lead into an orbit's channel.
  std::vector<Ratio> turn_shares;  ///< Of the packets of the orbit before.
  std::vector<OtherRequests> other_requests;
};

struct LaneState {
  Moments passing{};  ///< From a header's start on the link to the tail's end.
  Moments holding{};  ///< From one header to the next on a virtual channel that is never idle.
  Moments lag{};      ///< Of the tail, for sharing links.
  double cost = 1;    ///< Grants of the output per flit.
};

struct TurnState {
  double cost = 1;
  double stretch = 0;       ///< What other packets' flits on the link add to the tail's time.
  Moments wait{};           ///< Of the header, until it is at the front of the next buffer.
  Moments wait_upstream{};  ///< The part of that for which the tail stays in the buffer before.

  [[nodiscard]] TurnState toward(const TurnState& next, Ratio step) const {
    return {std::lerp(cost, next.cost, step), std::lerp(stretch, next.stretch, step), either(step, next.wait, wait),
            either(step, next.wait_upstream, wait_upstream)};
  }
};

enum class Sources { open, backlogged };

class Solver {
 public:
  Solver(const Unloaded& unloaded, PerSecond rate, Sources sources)
      : unloaded_(&unloaded),
        graph_(&unloaded.graph),
        rules_(&unloaded.routers.settings),
        flits_(static_cast<double>(unloaded.routers.flits)),
        buffer_(static_cast<double>(unloaded.routers.buffer_flits)),
        all_vcs_(unloaded.routers.vcs.at(any_class)),
        rate_(rate * unloaded.routers.clock.cycle()),
        sources_(sources),
        lanes_(graph_->orbits.size()),
        turns_(graph_->turns.size()) {}

  std::optional<FlowGraph::Solution> solve() {
    for (int round = 0; round < most_rounds; ++round) {
      const std::vector<LaneState> before = lanes_;
      update_holding();
      if (is_overloaded()) return solution(true);
      update_turns(round < undamped_rounds ? 1 : damped_step);
      const auto same = [](const LaneState& a, const LaneState& b) {
        return std::abs(a.holding.mean - b.holding.mean) + std::abs(a.lag.mean - b.lag.mean) +
                   std::abs(a.cost - b.cost) <=
               settled * a.holding.mean;
      };
      if (std::ranges::equal(lanes_, before, same)) return solution(false);
    }
    return {};
  }

 private:
  [[nodiscard]] const LoneTimes& times(std::size_t lane) const { return unloaded_->times[lane]; }
  [[nodiscard]] double rate_of(std::size_t lane) const { return rate_ * graph_->orbits[lane].flow.total(); }
  [[nodiscard]] Ratio link_load(std::size_t lane, double flow, double cost) const {
    const double crossbar = cost / rules_->internal_speedup / rules_->output_speedup;
    return rate_ * flow * flits_ * std::max(times(lane).period, crossbar);
  }
  [[nodiscard]] Ratio link_load(std::size_t lane) const {
    return link_load(lane, graph_->orbits[lane].link_flow, lanes_[lane].cost);
  }

  [[nodiscard]] bool is_overloaded() const {
    for (std::size_t i = 0; i < lanes_.size(); ++i)
      if (link_load(i) >= 1 || rate_of(i) * lanes_[i].holding.mean >= unloaded_->vcs[i] ||
          (times(i).is_injection && rate_of(i) * lanes_[i].passing.mean >= 1))
        return true;
    return false;
  }

  void update_turns(Ratio step) {
    std::vector<double> costs_at_input(lanes_.size());
    for (std::size_t i = 0; i < turns_.size(); ++i)
      if (const auto& turn = graph_->turns[i]; turn.from != outside)
        costs_at_input[turn.from] += unloaded_->turn_shares[i] * turns_[i].cost;
    std::vector<Moments> lags(lanes_.size());
    std::vector<double> costs(lanes_.size());
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const auto& turn = graph_->turns[i];
      const Ratio share = turn.fan_in * graph_->share_of_input(turn);
      TurnState& state = turns_[i];
      if (turn.from != outside) {
        TurnState next = waits_at(turn);
        next.cost = cost_at(i, costs_at_input[turn.from]);
        next.stretch = (flits_ - 0.5) * times(turn.to).period * (company_at(turn) + next.cost - 1);
        state = state.toward(next, step);
        // A tail catches up while its header stands still.
        const Moments kept = lanes_[turn.from].lag.beyond(times(turn.from).stall + state.wait.mean);
        lags[turn.to].add(share, kept.then(part_of(flits_, state.stretch * (flits_ - 1) / (flits_ - 0.5))));
      }
      costs[turn.to] += share * state.cost;
    }
    for (std::size_t i = 0; i < lanes_.size(); ++i)
      std::tie(lanes_[i].lag, lanes_[i].cost) = std::pair(lags[i], costs[i]);
  }

  /// An output's grant is wasted if the input takes another one. Only flits that have been held up can meet so,
  /// and behind backlogged sources all that fit into a buffer have been.
  [[nodiscard]] double cost_at(std::size_t i, double cost_at_input) const {
    const auto& turn = graph_->turns[i];
    const double other_grants =
        (graph_->orbits[turn.from].link_flow * cost_at_input - turn.link_flow * turns_[i].cost) * rate_ * flits_;
    const Ratio in_one_buffer = sources_ == Sources::backlogged ? std::min(1.0, buffer_ / flits_) : 0;
    const Ratio held_up = std::lerp(link_load(turn.to), 1, in_one_buffer);
    const auto [others, share_left] = unloaded_->other_requests[i];
    const double rivals = other_grants * held_up * share_left / rules_->internal_speedup / rules_->input_speedup;
    if (rivals < 1e-9) return 1;
    const Ratio granted = std::min(1.0, rivals / others);
    return (others + 1) * granted / (1 - std::pow(1 - granted, others + 1));
  }

  /// The mean number of packets from other inputs that share the link with one on this turn.
  [[nodiscard]] double company_at(const FlowGraph::TurnOrbit& turn) const {
    const auto& output = graph_->orbits[turn.to];
    const Ratio load = link_load(turn.to);
    const Ratio in_class = load * output.flow.total() / output.link_flow;
    // Flits from the own input have been spaced by its link, as far as that is no faster.
    const Ratio spaced = link_load(turn.to, 1, 1) * std::min(1.0, times(turn.from).period / times(turn.to).period);
    const Ratio class_rivals = in_class - spaced * turn.flow.total();
    // The rivals of the own class have fewer virtual channels to be on than the link has.
    const double others = all_vcs_ - 1.0;
    const double lacking = geometric_sum(in_class, others) - geometric_sum(in_class, unloaded_->vcs[turn.to] - 1.0);
    const Ratio own = spaced * turn.link_flow;
    // Credits pace the packets that outgrow a buffer, so those do not come in busy periods.
    const double spared = own * geometric_sum(flits_ <= buffer_ ? own : load, others);
    return std::max(0.0, load * geometric_sum(load, others) - spared - class_rivals * lacking);
  }

  /// A header waits for any free virtual channel, and then behind the packets that are still in that one's buffer.
  /// Packets of its own turn have done a part of each wait upstream.
  [[nodiscard]] TurnState waits_at(const FlowGraph::TurnOrbit& turn) const {
    const LaneState& lane = lanes_[turn.to];
    const LoneTimes& link = times(turn.to);
    const std::uint32_t vcs = unloaded_->vcs[turn.to];
    const double all = rate_of(turn.to);
    const double own = rate_ * turn.flow.total();
    const double room = (unloaded_->input_vcs[turn.to] - 1) / vcs;
    const Moments taken = rules_->waits_for_tail_credit ? lane.holding : allocation().then(lane.passing);
    const Moments spacing = Moments::constant(times(turn.from).stall).then(lane.passing);
    const double for_vc = wait_for(vcs, all, taken, room) - wait_for(vcs, own, shorter(taken, spacing), room);

    const double buffered = std::max(0.0, buffer_ / flits_ - 1);
    const auto queue = [&](double rate, const Moments& holding) {
      const double ahead = buffered + std::min(room, 1.0);
      return std::max(0.0, wait_for(1, rate / vcs, holding, ahead) - wait_for(1, rate / vcs, taken, ahead));
    };
    const double in_buffer =
        queue(all, lane.holding) - queue(own, shorter(lane.holding, spacing)) / unloaded_->vcs[turn.from];
    const double slack = buffered * lane.holding.mean + std::min(buffer_, flits_) - link.credit_loop -
                         (flits_ > buffer_ ? link.stall : 0);

    const Moments first = part_of(taken.square / taken.mean / vcs, std::max(0.0, for_vc));
    const Moments second = part_of(lane.holding.square / lane.holding.mean, std::max(0.0, in_buffer));
    return {.wait = first.then(second), .wait_upstream = first.then(second.beyond(std::max(0.0, slack)))};
  }

  [[nodiscard]] Moments allocation() const {
    return Moments::constant(static_cast<double>(rules_->vc_allocation) / rules_->internal_speedup);
  }

  /// What keeps a tail from crossing a link: it needs the credit of the flit that is a buffer ahead, and so on.
  [[nodiscard]] std::vector<Moments> stalls() const {
    const double loops = std::floor((flits_ - 1) / buffer_);
    const auto reach = static_cast<std::size_t>(std::min(loops, static_cast<double>(graph_->most_hops)));
    // The last buffer's worth of flits need not leave the next router, so their sharing there holds nothing up.
    const double per_loop = (flits_ - buffer_) / std::max(1.0, loops);
    std::vector<Moments> stall(lanes_.size());
    const auto shortfall = [&](std::size_t lane) { return times(lane).credit_loop - buffer_ * times(lane).pace; };
    for (std::size_t i = 0; i < stall.size(); ++i)
      stall[i] = Moments::constant((loops - static_cast<double>(reach)) * std::max(0.0, shortfall(i)));
    for (std::size_t hop = 0; hop < reach; ++hop) {
      std::vector<Moments> next(lanes_.size());
      for (std::size_t i = 0; i < turns_.size(); ++i) {
        const auto& turn = graph_->turns[i];
        if (turn.from == outside) continue;
        const double sure = shortfall(turn.from) + times(turn.from).stall +
                            per_loop * std::max(0.0, times(turn.to).pace - times(turn.from).pace);
        const Moments ahead =
            turns_[i].wait.then(part_of(per_loop, turns_[i].stretch * per_loop / flits_)).then(stall[turn.to]);
        next[turn.from].add(unloaded_->turn_shares[i],
                            sure >= 0 ? ahead.then(Moments::constant(sure)) : ahead.beyond(-sure));
      }
      // Or the tail waits for one more credit loop on its own link, if that is longer.
      for (std::size_t i = 0; i < stall.size(); ++i)
        stall[i] = longer(next[i], stall[i].then(Moments::constant(std::max(0.0, shortfall(i)))));
    }
    return stall;
  }

  void update_holding() {
    const std::vector<Moments> stall = stalls();
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      const Moments body = Moments::constant(flits_ * times(i).pace);
      lanes_[i].passing = body.then(stall[i]).then(lanes_[i].lag);
    }
    std::vector<Moments> waits(lanes_.size());
    std::vector<Moments> at_front(lanes_.size());
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const auto& turn = graph_->turns[i];
      if (turn.from == outside) continue;
      waits[turn.from].add(unloaded_->turn_shares[i], turns_[i].wait_upstream);
      at_front[turn.from].add(unloaded_->turn_shares[i], turns_[i].wait_upstream.then(lanes_[turn.to].passing));
    }
    const double header_steps = static_cast<double>(rules_->routing + rules_->vc_allocation) / rules_->internal_speedup;
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      LaneState& lane = lanes_[i];
      const Moments taken = times(i).is_injection ? lane.passing : allocation().then(lane.passing);
      const Moments in_buffer = times(i).is_ejection ? lane.passing : Moments::constant(header_steps).then(at_front[i]);
      const double loop = times(i).credit_loop;
      // A flit keeps its place for a credit loop, and those that follow the header also for its stall and wait.
      const double kept = (times(i).stall + (flits_ <= buffer_ ? waits[i].mean : 0)) * std::min(1.0, flits_ / buffer_);
      const Moments by_credits = Moments::constant(loop * flits_ / buffer_ + kept);
      lane.holding = rules_->waits_for_tail_credit ? in_buffer.then(allocation()).then(Moments::constant(loop - 1))
                                                   : longer(longer(taken, in_buffer), by_credits);
    }
  }

  [[nodiscard]] double source_wait(std::size_t lane) const {
    const Moments& passing = lanes_[lane].passing;
    const double for_link = rate_of(lane) * (passing.square - passing.mean) / (2 * (1 - rate_of(lane) * passing.mean));
    return std::max(for_link, wait_for(unloaded_->vcs[lane], rate_of(lane), lanes_[lane].holding, infinity));
  }

  [[nodiscard]] FlowGraph::Solution solution(bool saturated) const {
    const Seconds cycle = unloaded_->routers.clock.cycle();
    FlowGraph::Solution solution{{}, {}, saturated};
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const auto& turn = graph_->turns[i];
      // Sharing a link delays a packet's mean flit by half of what it delays the tail.
      const double on_link = turns_[i].stretch * flits_ / (2 * flits_ - 1);
      const auto& next = graph_->orbits[turn.to];
      const double of_tail = next.endings.total() / next.flow.total() * lanes_[turn.to].lag.mean / 2;
      solution.waits.push_back(turn.from == outside ? source_wait(turn.to) : turns_[i].wait.mean + on_link + of_tail);
    }
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      const auto& orbit = graph_->orbits[i];
      solution.holding.push_back(flits_ * times(i).period * orbit.link_flow / orbit.flow.total());
      const double as_source = times(i).is_injection ? rate_of(i) * lanes_[i].passing.mean : 0;
      solution.loads.push_back(
          std::max({link_load(i), rate_of(i) * lanes_[i].holding.mean / unloaded_->vcs[i], as_source}));
      solution.residuals.push_back(lanes_[i].passing.residual());
    }
    return solution.in_seconds(cycle);
  }

  const Unloaded* unloaded_;
  const FlowGraph* graph_;
  const RouterSettings* rules_;
  double flits_;
  double buffer_;
  std::uint32_t all_vcs_;
  double rate_;  ///< Per cycle.
  Sources sources_;
  std::vector<LaneState> lanes_;
  std::vector<TurnState> turns_;
};

}  // namespace

Curve router_model(FlowGraph graph, const Routers& routers) {
  const auto unloaded = std::make_shared<const Unloaded>(std::move(graph), routers);
  const auto solver_for = [&](Sources sources) {
    return [unloaded, sources](PerSecond rate) { return Solver(*unloaded, rate, sources).solve(); };
  };
  return [unloaded,
          solve = ending_as_backlogged(unloaded->graph, solver_for(Sources::open), solver_for(Sources::backlogged))](
             PerSecond rate) { return unloaded->graph.under_blocking(rate, solve, unloaded->lone, {}); };
}

namespace network {
namespace {

Routers routers_of(const Parameters& parameters, const Fabric& fabric) {
  return {parameters.read<RouterSettings>(), RouterClock(fabric, parameters.flit_size()), parameters.flits(),
          buffer_flits(parameters, fabric), vcs_by_class(parameters, fabric)};
}

std::string rounding_caution(const Parameters& parameters, const Fabric& fabric) {
  const RouterClock clock(fabric, parameters.flit_size());
  for (const Channel& channel : fabric.channels)
    if (const Seconds rounded = clock.latency(channel) * clock.cycle();
        channel.delay > 0 && rounded > 1.05 * channel.delay)
      return fmt::format("a router's links take whole cycles of {}, so the latency of {} is {} and not {}",
                         format_quantity(clock.cycle(), Unit::seconds), channel.name,
                         format_quantity(rounded, Unit::seconds), format_quantity(channel.delay, Unit::seconds));
  return "";
}

std::string router_refusal(const Parameters& parameters, const Traffic& /*traffic*/) {
  return parameters.read<RouterSettings>().has_batches() ? "it follows only `router.stages: pipelined`" : "";
}

/// A message is one packet, so it has the buffer of one virtual channel.
std::function<Ratio(const Channel&)> credit_shares(const Parameters& parameters, const Fabric& fabric) {
  if (!parameters.buffer_flits) return {};
  return [clock = RouterClock(fabric, parameters.largest_flit), router = parameters.read<RouterSettings>(),
          buffer = static_cast<double>(*parameters.buffer_flits)](const Channel& channel) {
    const double loop = clock.period(channel) + 2 * clock.latency(channel) +
                        static_cast<double>(router.switch_allocation + router.traversal + router.credit_delay);
    return std::min(1.0, buffer * clock.period(channel) / loop);
  };
}

const Registration<RuleModels> models({
    .name = "router",
    .lone_latency = [](const Parameters& parameters, const Fabric& fabric,
                       FlowGraph& graph) { return textbook_lone_packets(graph, routers_of(parameters, fabric)); },
    .takes_one_size = true,
    .refusal = router_refusal,
    .refined = [](const Parameters& parameters, const Fabric& fabric,
                  FlowGraph graph) { return router_model(std::move(graph), routers_of(parameters, fabric)); },
    .caution = rounding_caution,
    .credit_shares = credit_shares,
    .note = "the routers' credits and padding are left out",
});

}  // namespace
}  // namespace network
}  // namespace weft
