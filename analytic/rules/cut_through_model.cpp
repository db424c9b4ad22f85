// docs/theory/network-models.md has the derivation, under the same names.

#include "analytic/rules/cut_through_model.hpp"

#include <cmath>
#include <set>

#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/moments.hpp"
#include "workloads/systems/network.hpp"

namespace weft {
namespace {

constexpr int most_rounds = 1000;
constexpr double settled = 1e-7;
constexpr Ratio longest_step = 0.5;
constexpr Ratio least_headroom = 1e-6;
constexpr Ratio nearly_full = 0.95;
constexpr Ratio noticeable = 0.05;
constexpr double negligible_exponent = 40;
constexpr Ratio nearly_one = 1 - 1e-9;

double packets_in(Bytes size, Bytes packet) { return std::max(1.0, std::ceil(size / packet * (1 - 1e-12))); }

/// An orbit's channel, and the buffer at its end.
struct Hop {
  Seconds per_byte;
  Bytes room = infinity;
  Seconds credit_delay =
      0;  ///< From a tail's end on the channel until its room is known to be free, if it never waits.

  /// The room that whole packets can take up.
  [[nodiscard]] Bytes window(Bytes packet) const { return std::floor(room / packet + 1e-9) * packet; }

  /// For a message alone: from its head's start to its tail's end.
  [[nodiscard]] Seconds passing(Bytes size, Bytes packet) const {
    if (size <= room) return size * per_byte;
    const double fitting = std::floor(room / packet);
    const Seconds pause = std::max(0.0, credit_delay - (fitting - 1) * packet * per_byte);
    const double packets = packets_in(size, packet);
    // A short last packet may fit beside a whole window.
    const bool last_fits = size - (packets - 1) * packet <= room - window(packet);
    return size * per_byte + pause * std::floor((packets - (last_fits ? 2 : 1)) / fitting);
  }
};

std::vector<Hop> hops_of(const FlowGraph& graph, const PacketFabric& fabric, bool with_credits) {
  std::vector<Hop> hops;
  for (const auto& orbit : graph.orbits) {
    const Channel& channel = orbit.channel;
    hops.push_back({1 / channel.bandwidth});
    if (!with_credits || !channel.is_cable() || channel.is_fat_pipe ||
        orbit.endings.total() > nearly_one * orbit.flow.total())
      continue;
    hops.back().room = fabric.settings.room(channel.bandwidth, channel.delay, fabric.vcs.at(orbit.vc_class));
    hops.back().credit_delay = 2 * channel.delay + fabric.settings.switch_delay;
  }
  return hops;
}

/// By orbit: the mean time in which a lone message passes it.
std::vector<Seconds> passing_times(const std::vector<Hop>& hops, const PacketFabric& fabric) {
  std::map<std::tuple<Seconds, Bytes, Seconds>, Seconds> known;
  std::vector<Seconds> times;
  for (const Hop& hop : hops) {
    const auto [entry, is_new] = known.try_emplace({hop.per_byte, hop.room, hop.credit_delay});
    if (is_new)
      entry->second = fabric.sizes.mean_of([&](Bytes size) { return hop.passing(size, fabric.settings.packet_size); });
    times.push_back(entry->second);
  }
  return times;
}

/// The mean over messages of the longest of these times, which are by orbit, on their route.
Seconds mean_of_longest(const FlowGraph& graph, const std::vector<Seconds>& times) {
  Seconds mean = 0;
  Seconds threshold = 0;
  for (const Seconds next : std::set<Seconds>(times.begin(), times.end())) {
    const std::vector<Ratio> slow =
        graph.shares_that_passed([&](std::size_t orbit) { return times[orbit] > threshold; });
    for (std::size_t i = 0; i < slow.size(); ++i)
      mean +=
          graph.orbits[i].endings.total() * graph.orbits[i].count / graph.births.total() * slow[i] * (next - threshold);
    threshold = next;
  }
  return mean;
}

struct Unloaded {
  Unloaded(FlowGraph flows, const PacketFabric& fabric)
      : graph(std::move(flows)),
        hops(hops_of(graph, fabric, true)),
        passing(passing_times(hops, fabric)),
        lone(lone_messages(graph, fabric, true)),
        is_in_order(fabric.settings.injection == Injection::in_order),
        size{fabric.sizes.mean(), fabric.sizes.mean_of([](Bytes bytes) { return bytes * bytes; })} {
    for (const auto& orbit : graph.orbits)
      together.push_back(fabric.together.empty() ? 1 : fabric.together[orbit.channel.group]);
    const Bytes full = fabric.settings.packet_size;
    const auto last_of = [&](Bytes bytes) { return bytes - (packets_in(bytes, full) - 1) * full; };
    packet = fabric.sizes.mean_of([&](Bytes bytes) {
      return (bytes - last_of(bytes)) * full + last_of(bytes) * last_of(bytes);
    }) / size.mean;
    exposed = size.mean - fabric.sizes.mean_of(last_of) + packet / 2;
    time_routes(fabric);
  }

  /// As `lone_messages`, but for the wait for the tail before a faster channel.
  void time_routes(const PacketFabric& fabric) {
    if (fabric.sizes.varies()) graph.sample.kinds.clear();
    std::vector<Seconds> delays;
    std::vector<Seconds> bodies;
    for (std::size_t i = 0; i < hops.size(); ++i) {
      const Channel& channel = graph.orbits[i].channel;
      delays.push_back(channel.delay + (channel.is_cable() ? fabric.settings.switch_delay : 0));
      bodies.push_back(passing[i] - fabric.settings.switch_delay);
    }
    graph.time_routes(delays, bodies);
  }

  FlowGraph graph;
  std::vector<Hop> hops;
  std::vector<Seconds> passing;
  MessageLatency lone;
  bool is_in_order;
  std::vector<Ratio> together;  ///< By orbit, as in `PacketFabric`.
  Moments size;                 ///< In bytes.
  Bytes packet;                 ///< The size of the packet that a random byte is in.
  Bytes exposed;                ///< What one other message on a channel sends ahead of a message's last packet.
};

class Solver {
 public:
  Solver(const Unloaded& unloaded, PerSecond rate)
      : unloaded_(&unloaded), graph_(&unloaded.graph), rate_(rate), blocked_(graph_->orbits.size()) {
    for (std::size_t i = 0; i < blocked_.size(); ++i) lanes_.push_back(lane_at(i));
  }

  std::optional<FlowGraph::Solution> solve() {
    for (int round = 0; round < most_rounds; ++round) {
      for (std::size_t i = 0; i < blocked_.size(); ++i) update(i);
      if (std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.load >= 1; })) return solution(true);
      const std::vector<Seconds> wanted = backpressure();
      bool has_settled = true;
      for (std::size_t i = 0; i < blocked_.size(); ++i) {
        has_settled = has_settled && std::abs(wanted[i] - blocked_[i]) <= settled * holding(i);
        move_toward(i, wanted[i]);
      }
      if (has_settled) return solution(false);
    }
    // Rounds swing without end where only its own blocking keeps a channel short of full load.
    if (std::ranges::max(lanes_, {}, &Lane::load).load > nearly_full) return solution(true);
    return {};
  }

 private:
  /// What every turn of an orbit needs of it.
  struct Lane {
    Seconds unblocked_holding;
    Bytes window;
    Seconds slack;  ///< For how long its buffer covers a wait.
    Bytes burst;
    Ratio alone;  ///< The share of its window that one message's burst has to itself.
    // These follow the blocking, round by round.
    Seconds holding = 0;
    Ratio load = 0;
    double wait_per_load = 0;
  };

  [[nodiscard]] Lane lane_at(std::size_t i) const {
    const Hop& hop = unloaded_->hops[i];
    const Bytes packet = unloaded_->packet;
    const Bytes window = hop.window(packet);
    const Seconds by_credits = (hop.credit_delay + packet * hop.per_byte) * unloaded_->size.mean / window;
    // On a busy channel, messages for other outputs take turns with this one, and share its window.
    return {std::max(sending(i), by_credits), window,
            std::max(0.0, (window - packet) * hop.per_byte - hop.credit_delay), burst_at(i), 1 - busy(i) * busy(i)};
  }

  /// Other classes take the link only while they send.
  void update(std::size_t i) {
    const auto& orbit = graph_->orbits[i];
    Lane& lane = lanes_[i];
    lane.holding = lane.unblocked_holding + blocked_[i];
    lane.load = rate_ * (orbit.link_flow * sending(i) + orbit.flow.total() * (lane.holding - sending(i)));
    lane.wait_per_load = 1 / (1 - lane.load) / unloaded_->size.mean / 2;
  }

  /// A blocked channel spaces its packets, which shortens their waits. A whole step could pass that balance, so steps
  /// stay short of full load, and shrink when they turn round.
  void move_toward(std::size_t lane, Seconds wanted) {
    const Seconds change = wanted - blocked_[lane];
    if (change == 0) return;
    Ratio& step = steps_[lane];
    step = std::copysign(change * step < 0 ? std::abs(step) / 2 : std::min(longest_step, 1.2 * std::abs(step)), change);
    blocked_[lane] += std::abs(step) * std::min(change, holding(lane) * (1 / load_of(lane) - 1 + least_headroom));
  }

  [[nodiscard]] Seconds sending(std::size_t lane) const {
    return graph_->orbits[lane].channel.occupancy(unloaded_->size.mean);
  }
  [[nodiscard]] Seconds holding(std::size_t lane) const { return lanes_[lane].holding; }
  [[nodiscard]] Ratio load_of(std::size_t lane) const { return lanes_[lane].load; }

  [[nodiscard]] Ratio busy(std::size_t lane) const { return rate_ * graph_->orbits[lane].link_flow * sending(lane); }

  /// The part of the next channel's load that cannot hold up a byte on this turn: the turn's own bytes, and its
  /// senders' on other paths. They have been spaced by the channel before, as far as that is no faster.
  [[nodiscard]] Ratio spaced_load(const FlowGraph::TurnOrbit& turn) const {
    const auto& next = graph_->orbits[turn.to];
    return std::min(load_of(turn.to),
                    rate_ * std::lerp(turn.link_flow, next.link_flow, next.same_sender) * spacing(turn));
  }
  [[nodiscard]] Seconds spacing(const FlowGraph::TurnOrbit& turn) const {
    return std::min(holding(turn.to), holding(turn.from));
  }

  /// The mean wait of a byte at this turn, over the size of the bursts in which bytes come.
  [[nodiscard]] double wait_per_byte(const FlowGraph::TurnOrbit& turn) const {
    return (load_of(turn.to) * holding(turn.to) - spaced_load(turn) * spacing(turn)) * lanes_[turn.to].wait_per_load;
  }

  /// Packets merge as under store-and-forward switching: each is spared only what it has waited behind its own input's.
  [[nodiscard]] Seconds wait_of_packet(const FlowGraph::TurnOrbit& turn) const {
    const auto wait = [](Ratio load, Seconds service) { return load * service / 2 / (1 - load); };
    return (wait(load_of(turn.to), holding(turn.to)) - wait(spaced_load(turn), spacing(turn))) * unloaded_->packet /
           unloaded_->size.mean;
  }

  [[nodiscard]] Bytes burst_if_together() const { return unloaded_->exposed + unloaded_->packet / 2; }

  /// Packets of one message that take different routes reach a channel fewer, and further apart.
  [[nodiscard]] Bytes burst_at(std::size_t lane) const {
    const Ratio together = unloaded_->together[lane];
    return unloaded_->packet +
           (burst_if_together() - unloaded_->packet) * together * std::lerp(together, 1, busy(lane));
  }

  [[nodiscard]] Seconds wait_at(const FlowGraph::TurnOrbit& turn) const {
    if (turn.from == outside) {
      const Moments& size = unloaded_->size;
      const Bytes ahead = unloaded_->is_in_order ? size.square / size.mean / 2 : unloaded_->exposed;
      return holding(turn.to) / size.mean * ahead * load_of(turn.to) / (1 - load_of(turn.to));
    }
    // Two whole messages that meet delay both tails, which is twice what they delay the mean byte.
    const Bytes burst = burst_at(turn.to);
    const Ratio both_whole = (1 - busy(turn.from)) * (1 - busy(turn.to));
    // Where a large message meets another at full rate, a deep buffer fills, and all wait behind their bytes.
    const Bytes large =
        unloaded_->size.square / unloaded_->size.mean * burst / std::max(burst_if_together(), unloaded_->size.mean);
    const Bytes ahead = std::lerp(burst, std::max(burst, std::min(large, unloaded_->hops[turn.from].room)),
                                  busy(turn.to) * (1 - busy(turn.from)));
    return wait_of_packet(turn) +
           wait_per_byte(turn) * (ahead - unloaded_->packet + (burst - unloaded_->packet) * both_whole);
  }

  [[nodiscard]] Ratio load_of_sources() const {
    Ratio load = 0;
    for (const auto& turn : graph_->turns)
      if (turn.from == outside) load += turn.count * turn.flow.total() / graph_->births.total() * load_of(turn.to);
    return load;
  }

  /// A packet keeps its room while it waits. What the buffer's slack cannot cover stops the channel behind.
  [[nodiscard]] std::vector<Seconds> backpressure() const {
    std::vector<Seconds> blocked(blocked_.size());
    const Bytes packet = unloaded_->packet;
    const Bytes message = unloaded_->size.mean;
    const Ratio at_sources = load_of_sources();
    for (const auto& turn : graph_->turns) {
      if (turn.from == outside || lanes_[turn.from].window == infinity) continue;
      const Lane& from = lanes_[turn.from];
      // A busy source or channel has many messages by turns, and what n of them put on one output varies as 1/√n.
      const Ratio among_many = unloaded_->is_in_order ? 1 : std::sqrt(1 - std::pow(std::max(at_sources, from.load), 2));
      const Bytes burst =
          packet + (std::min(from.window, lanes_[turn.to].burst) - packet) * std::min(from.alone, among_many);
      const Seconds wait = (wait_per_byte(turn) + blocked_[turn.to] / message) * burst;
      const Seconds covered = from.slack * load_of(turn.to);
      if (wait <= 0 || (wait < from.slack && covered > negligible_exponent * wait)) continue;
      // The packets in a window even their waits out, unless they are of one burst.
      const Seconds excess =
          std::lerp(std::max(0.0, wait - from.slack), wait * std::exp(-covered / wait), burst / from.window);
      blocked[turn.from] += turn.fan_out * turn.flow.total() * excess;
    }
    for (std::size_t i = 0; i < blocked.size(); ++i)
      if (blocked[i] > 0) blocked[i] *= message / lanes_[i].window / graph_->orbits[i].flow.total();
    return blocked;
  }

  [[nodiscard]] FlowGraph::Solution solution(bool saturated) const {
    FlowGraph::Solution solution{{}, {}, saturated};
    for (const auto& turn : graph_->turns) solution.waits.push_back(saturated ? 0 : wait_at(turn));
    if (!unloaded_->is_in_order)
      solution.sharing_at_sources = 2 * unloaded_->exposed * unloaded_->size.mean / unloaded_->size.square;
    bool spreads_congestion = false;
    for (std::size_t i = 0; i < blocked_.size(); ++i) {
      solution.holding.push_back(sending(i) * graph_->orbits[i].link_flow / graph_->orbits[i].flow.total());
      solution.loads.push_back(load_of(i));
      // Packets are what others wait for, but those of one message come together.
      const Seconds burst = holding(i) * (unloaded_->is_in_order ? 1 : burst_at(i) / unloaded_->size.mean);
      solution.residuals.push_back({burst / 2, burst * burst / 3});
      spreads_congestion =
          spreads_congestion || (unloaded_->size.square / unloaded_->size.mean > unloaded_->hops[i].room &&
                                 blocked_[i] > noticeable * sending(i));
    }
    if (spreads_congestion)
      solution.note =
          "messages that are longer than the buffers spread congestion, which the model follows only roughly";
    return solution;
  }

  const Unloaded* unloaded_;
  const FlowGraph* graph_;
  PerSecond rate_;
  std::vector<Seconds> blocked_;  ///< By orbit: for how long a message keeps it waiting for room.
  std::vector<Ratio> steps_ =
      std::vector(blocked_.size(), longest_step);  ///< By orbit, with the sign of the last change.
  std::vector<Lane> lanes_;                        ///< By orbit.
};

}  // namespace

// The head takes every latency and switch delay. Before a faster channel it waits for its own tail. The packets after
// the first follow at the pace of the slowest channel on the route.
MessageLatency lone_messages(const FlowGraph& graph, const PacketFabric& fabric, bool with_credits) {
  const std::vector<Hop> hops = hops_of(graph, fabric, with_credits);
  const Bytes first_packet =
      fabric.sizes.mean_of([&](Bytes size) { return std::min(size, fabric.settings.packet_size); });
  std::vector<Seconds> delays;
  std::vector<Seconds> packet_times;
  for (const auto& orbit : graph.orbits) {
    delays.push_back(orbit.channel.delay + (orbit.channel.is_cable() ? fabric.settings.switch_delay : 0));
    packet_times.push_back(orbit.channel.sending_time(first_packet));
  }
  MessageLatency latency = graph.transfer(delays);
  graph.add_transfer(latency, graph.births, -fabric.settings.switch_delay);
  for (const auto& turn : graph.turns)
    if (turn.from != outside)
      graph.add_transfer(latency, turn.flow * turn.count,
                         std::max(0.0, packet_times[turn.from] - packet_times[turn.to]));
  for (std::size_t i = 0; i < hops.size(); ++i)
    graph.add_transfer(latency, graph.orbits[i].endings * graph.orbits[i].count, packet_times[i]);
  graph.add_transfer(latency, graph.births,
                     mean_of_longest(graph, passing_times(hops, fabric)) - mean_of_longest(graph, packet_times));
  return latency;
}

std::vector<Ratio> shares_of_common_channels(const Fabric& fabric) {
  constexpr std::uint64_t pairs = 256;
  constexpr std::uint64_t packets = 32;
  std::vector<Ratio> shares(fabric.groups.size());
  std::vector<double> crossings(shares.size());
  for (std::uint64_t pair = 0; pair < pairs; ++pair) {
    const auto host = [&](std::uint64_t end) { return static_cast<NodeId>(mixed(pair, end) % fabric.nodes.size()); };
    Route routes;
    for (std::uint64_t packet = 0; packet < packets; ++packet)
      fabric.routing->extend_by_chance(routes, fabric.routing->header_for(host(0), host(1), mixed(pair, packet + 2)));
    std::map<ChannelId, double> counts;
    for (const ChannelId channel : routes) ++counts[channel];
    for (const auto& [channel, count] : counts) {
      shares[fabric.channels[channel].group] += count * (count - 1) / (packets - 1);
      crossings[fabric.channels[channel].group] += count;
    }
  }
  for (std::size_t i = 0; i < shares.size(); ++i)
    shares[i] = crossings[i] > 0 ? std::min(1.0, shares[i] / crossings[i]) : 1;
  return shares;
}

Curve cut_through_model(FlowGraph graph, const PacketFabric& fabric) {
  return [unloaded = Unloaded(std::move(graph), fabric)](PerSecond rate) {
    return unloaded.graph.under_blocking(rate, [&](PerSecond at) { return Solver(unloaded, at).solve(); },
                                         unloaded.lone, {});
  };
}

namespace network {
namespace {

/// Where a message's packets take routes of different lengths: how much later than its last packet it is whole.
Seconds wait_for_overtaken_packets(const Fabric& fabric, const PacketFabric& packets) {
  constexpr std::uint64_t pairs = 1024;
  constexpr double most_packets = 32;
  const Bytes packet = packets.settings.packet_size;
  Seconds sum = 0;
  for (std::uint64_t pair = 0; pair < pairs; ++pair) {
    const auto host = [&](std::uint64_t end) { return static_cast<NodeId>(mixed(pair, end) % fabric.nodes.size()); };
    const Bytes size = packets.sizes.quantile((static_cast<double>(pair) + 0.5) / pairs);
    const auto count = static_cast<std::uint64_t>(std::min(most_packets, packets_in(size, packet)));
    const Seconds spacing = packet / fabric.host_bandwidth(host(0));
    std::vector<Seconds> arrivals;
    for (std::uint64_t from_end = 0; from_end < count; ++from_end) {
      Route route;
      fabric.routing->extend_by_chance(route, fabric.routing->header_for(host(0), host(1), mixed(pair, from_end + 2)));
      Seconds& arrival = arrivals.emplace_back(-static_cast<double>(from_end) * spacing);
      for (const ChannelId channel : route) arrival += fabric.channels[channel].delay + packets.settings.switch_delay;
    }
    const Seconds of_last_sent = arrivals.front();
    // They cross the receiver's link one at a time.
    std::ranges::sort(arrivals);
    Seconds last = -infinity;
    for (const Seconds arrival : arrivals) last = std::max(last + spacing, arrival);
    sum += last - of_last_sent;
  }
  return sum / pairs;
}

PacketFabric packet_fabric(const Parameters& parameters, const Fabric& fabric) {
  PacketFabric result{CutThroughSettings::of(parameters), sizes_of(parameters), vcs_by_class(parameters, fabric)};
  if (parameters.routing->in_models().chooses == RoutingKind::Choosing::by_packet)
    result.together = shares_of_common_channels(fabric);
  return result;
}

std::function<Ratio(const Channel&)> credit_shares(const Parameters& parameters, const Fabric& /*fabric*/) {
  return [settings = CutThroughSettings::of(parameters),
          vcs = static_cast<double>(parameters.virtual_channels.value_or(1))](const Channel& channel) {
    if (!settings.buffer_size || !channel.is_cable()) return 1.0;
    const Seconds packet = settings.packet_size / channel.bandwidth;
    const double packets = std::max(1.0, std::floor(*settings.buffer_size / settings.packet_size)) * vcs;
    return std::min(1.0, packets * packet / (2 * channel.delay + settings.switch_delay + packet));
  };
}

const Registration<RuleModels> models({
    .name = "cut-through",
    .lone_latency = [](const Parameters& parameters, const Fabric& fabric,
                       FlowGraph& graph) { return lone_messages(graph, packet_fabric(parameters, fabric), false); },
    .refined =
        [](const Parameters& parameters, const Fabric& fabric, FlowGraph graph) {
          const PacketFabric packets = packet_fabric(parameters, fabric);
          if (!packets.together.empty() && parameters.routing->always_detours)
            graph.time_off_channels += wait_for_overtaken_packets(fabric, packets);
          return cut_through_model(std::move(graph), packets);
        },
    .credit_shares = credit_shares,
    .note_under_contention =
        "channels are shared as under `flow`, and full buffers that hold up other messages make it slower",
});

}  // namespace
}  // namespace network
}  // namespace weft
