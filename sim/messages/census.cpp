#include "sim/messages/census.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "core/random.hpp"
#include "platforms/routings/flow_count.hpp"
#include "platforms/topologies/named_topology.hpp"
#include "sim/messages/cut.hpp"

namespace weft {
namespace {

/// Standard deviations in a sampled bound. It has to hold for the unluckiest of many channels.
constexpr double z = 4.5;
constexpr double least_rounds = 8;
constexpr double least_routes = 1e5;
constexpr double least_budget = 4e6;
/// Following a route costs far less than simulating a message.
constexpr double routes_per_sample = 4;
/// Twenty messages are counted to about a quarter, so the last twenty may carry four times the precision.
constexpr double rare_sizes_weight = 4;
constexpr std::uint64_t census_stream = 1;
constexpr Effort counting_effort{.without_symmetry = 1e6, .most = 4e7, .may_be_rough = false};
/// Cuts are tried at so many of the channels that are busiest in an empty fabric.
constexpr std::size_t cuts_tried = 16;

/// Follows routes, and keeps the longest time that a lone message takes on any of them.
class Walker {
 public:
  Walker(const Fabric& fabric, const Timing& timing) : fabric_(&fabric), timing_(&timing) {
    for (const ChannelTimes& times : timing.channels)
      hops_.push_back({times.crossing + (timing.defers_flight ? 0 : times.delay), times.crossing});
  }

  /// Adds `weight` to the flow of each channel on the way.
  void walk(NodeId from, NodeId to, double weight, std::vector<double>& flows) {
    route_.clear();
    fabric_->routing->extend(route_, from, to);
    Ticks header = 0;
    Ticks slowest = 0;
    for (const ChannelId channel : route_) {
      flows[channel] += weight;
      header += hops_[channel].time;
      slowest = std::max(slowest, hops_[channel].crossing);
    }
    longest_ = std::max(longest_, header + (timing_->flits - 1) * slowest);
  }

  [[nodiscard]] Seconds longest_trip() const { return timing_->scale.seconds(longest_); }

 private:
  struct Hop {
    Ticks time;
    Ticks crossing;
  };

  const Fabric* fabric_;
  const Timing* timing_;
  std::vector<Hop> hops_;
  Route route_;
  Ticks longest_ = 0;
};

/// `slowest_trip` allows for the slowest link at every hop. This takes the links of the longest of some random routes.
Seconds longest_sampled_trip(const Timing& timing) {
  constexpr std::uint64_t routes = 4096;
  const Fabric& fabric = *timing.fabric;
  const Ticks slowest_link = std::ranges::max(timing.channels, {}, &ChannelTimes::delay).delay;
  Ticks longest = slowest_link;
  for (std::uint64_t i = 0; i < routes; ++i) {
    const auto host = [&](std::uint64_t end) { return static_cast<NodeId>(mixed(i, end) % fabric.nodes.size()); };
    Route route;
    fabric.routing->extend_by_chance(route, fabric.routing->header_for(host(0), host(1), mixed(i, 2)));
    Ticks sum = 0;
    for (const ChannelId channel : route) sum += timing.channels[channel].delay;
    longest = std::max(longest, sum);
  }
  const double spared = static_cast<double>(fabric.routing->most_hops()) * static_cast<double>(slowest_link) -
                        static_cast<double>(longest);
  // A link's latency holds no worm back, so the run need not wait for it.
  return (timing.slowest_trip - spared - (timing.defers_flight ? static_cast<double>(longest) : 0)) /
         timing.scale.per_second();
}

/// The traffic that senders spread evenly, either inside their cluster or outside it. In each round every sender
/// addresses one more of its destinations, so the count is exact after as many rounds as there are destinations.
class Spread {
 public:
  Spread(const Traffic& traffic, bool is_inside, std::size_t channels, Random& random)
      : traffic_(&traffic), is_inside_(is_inside) {
    NodeId most = 0;
    for (NodeId cluster = 0; cluster < traffic.clusters.count(); ++cluster)
      most = std::max(most, destinations(cluster));
    // A sender with fewer destinations sits some rounds out, and counts for more in the others.
    for (NodeId cluster = 0; cluster < traffic.clusters.count() && most > 0; ++cluster)
      weights_.push_back((is_inside ? traffic.inside_shares[cluster] : 1 - traffic.inside_shares[cluster]) *
                         traffic.speeds[cluster] * (static_cast<double>(most) / destinations(cluster)));
    heaviest_ = most > 0 ? std::ranges::max(weights_) : 0;
    if (heaviest_ <= 0) return;
    offsets_.resize(most);
    std::iota(offsets_.begin(), offsets_.end(), 0);
    for (std::size_t left = offsets_.size(); left > 1; --left)
      std::swap(offsets_[left - 1], offsets_[random.below(left)]);
    for (NodeId sender = 0; sender < traffic.senders(); ++sender)
      starts_.push_back(static_cast<NodeId>(random.below(offsets_.size())));
    round_.resize(channels);
    sums_.resize(channels);
    squares_.resize(channels);
  }

  [[nodiscard]] bool is_complete() const { return rounds_ == offsets_.size(); }

  void add_round(Walker& walker) {
    const NodeId offset = offsets_[rounds_++];
    for (NodeId from = 0; from < starts_.size(); ++from) {
      const NodeId cluster = traffic_->clusters.cluster_of(from);
      const auto place = static_cast<NodeId>((starts_[from] + offset) % offsets_.size());
      if (place < destinations(cluster))
        walker.walk(from, destination(from, cluster, place), weights_[cluster], round_);
    }
    for (std::size_t channel = 0; channel < round_.size(); ++channel) {
      const double flow = std::exchange(round_[channel], 0);
      sums_[channel] += flow;
      squares_[channel] += flow * flow;
    }
  }

  /// The bounds are like Wilson's, so they also allow for routes over the channel that no round has met.
  [[nodiscard]] Interval flow(ChannelId channel) const {
    if (rounds_ == 0) return {};
    const auto rounds = static_cast<double>(rounds_);
    const double sum = sums_[channel];
    const double scatter = std::max(0.0, squares_[channel] - sum * sum / rounds);
    const double unseen = z * heaviest_ / 2;
    const double unvisited = 1 - rounds / static_cast<double>(offsets_.size());
    const double margin = z * (std::sqrt(scatter + unseen * unseen) + unseen) * std::sqrt(unvisited);
    return {sum / rounds, std::max(0.0, sum - margin) / rounds, (sum + margin) / rounds};
  }

 private:
  [[nodiscard]] NodeId destinations(NodeId cluster) const {
    const NodeId size = traffic_->clusters.size(cluster);
    return is_inside_ ? size - 1 : traffic_->senders() - size;
  }

  [[nodiscard]] NodeId destination(NodeId from, NodeId cluster, NodeId place) const {
    const NodeId first = traffic_->clusters.first(cluster);
    if (is_inside_) return first + place < from ? first + place : first + place + 1;
    return place < first ? place : place + traffic_->clusters.size(cluster);
  }

  const Traffic* traffic_;
  bool is_inside_;
  std::vector<double> weights_;  ///< Of one route, by cluster.
  double heaviest_ = 0;
  std::vector<NodeId> offsets_;  ///< By round, into a sender's destinations.
  std::vector<NodeId> starts_;   ///< By sender: where its offsets count from.
  std::size_t rounds_ = 0;
  // By channel.
  std::vector<double> round_;
  std::vector<double> sums_;
  std::vector<double> squares_;
};

class Count {
 public:
  Count(const Fabric& fabric, const Timing& timing, const Traffic& traffic, PerSecond rate, const RunSettings& settings)
      : fabric_(&fabric),
        timing_(&timing),
        traffic_(&traffic),
        rate_(rate),
        precision_(settings.precision),
        walker_(fabric, timing),
        counted_(fabric.channels.size()) {
    if (fabric.topology) {
      count_by_routing();
      return;
    }
    for (const auto& [from, to, weight] : traffic.streams) walker_.walk(from, to, weight, counted_);
    Random random(settings.seed, census_stream);
    for (const bool is_inside : {true, false}) spreads_.emplace_back(traffic, is_inside, counted_.size(), random);

    const double budget = std::max(least_budget, routes_per_sample * static_cast<double>(settings.max_samples));
    double goal = std::max(least_routes, least_rounds * traffic.senders());
    while (follow_routes(goal) && routes_ < budget && !is_precise()) goal = std::min(1.5 * routes_, budget);
  }

  [[nodiscard]] Census result() const {
    ChannelId busiest = 0;
    ChannelId slowest = 0;
    Ratio highest = 0;
    Seconds longest = 0;
    for (ChannelId channel = 0; channel < counted_.size(); ++channel) {
      const Ratio offered = load(channel).value;
      if (offered > highest) std::tie(busiest, highest) = std::pair(channel, offered);
      if (const Seconds time = relaxation_time(offered, holding(channel)); time > longest)
        std::tie(slowest, longest) = std::pair(channel, time);
    }
    OfferedLoad offered{
        .senders = traffic_->senders(),
        .births = rate_ * traffic_->total(),
        .busiest = timing_->bottleneck_name(busiest),
        .load = highest_load(),
        .slowest = {fabric_->label(slowest), load(slowest).value, holding(slowest)},
        .can_block = knows_only_hosts_,
        .filling = {"the longest trip", fabric_->topology ? longest_sampled_trip(*timing_) : walker_.longest_trip()},
        .rare_hop = rare_hop()};
    if (cut_.load > offered.load.value * (1 + 1e-9)) {
      busiest = cut_.channel;
      offered.busiest = "the cut through " + fabric_->label(busiest);
      offered.load = Interval::around(cut_.load, 0);
    }
    if (traffic_->bursts) {
      const auto [messages, duty] = *traffic_->bursts;
      offered.dispersion = 1 + 2 * messages * (1 - duty) * (1 - duty);
      const Seconds pause = messages * (1 - duty) * traffic_->senders() / offered.births;
      offered.filling = longer(offered.filling, {"the pause between a sender's bursts", pause});
    }
    if (traffic_->sizes) allow_for_sizes(offered, *traffic_->sizes, holding(busiest));
    return {offered, busiest, knows_only_hosts_};
  }

 private:
  /// A few large messages carry much of the load, so a run must see many of them.
  void allow_for_sizes(OfferedLoad& offered, const MessageSizes& sizes, Seconds mean_holding) const {
    const Bytes mean = sizes.mean();
    offered.largest_over_mean = sizes.largest() / mean;
    offered.dispersion += sizes.mean_of([&](Bytes size) { return size / mean * size / mean; }) - 1;
    offered.filling =
        longer(offered.filling, {"the time for the largest message", mean_holding * sizes.largest() / mean});
    const PerSecond largest = offered.births * sizes.share_that_carries(std::min(1.0, rare_sizes_weight * precision_));
    offered.rare_hop = longer(offered.rare_hop, {"the time between the largest messages", 1 / largest});
  }

  void count_by_routing() {
    const Routing& routing = *fabric_->routing;
    const Demand demand = traffic_->demand();
    // A choice by room knows nothing of the destination. Among ways that are all alike, it spreads as chance does.
    const bool spreads_evenly = routing.choice() == Routing::Choice::by_room && !fabric_->topology->bundles().empty();
    const auto flows =
        routing.is_oblivious() || spreads_evenly ? count_flows(routing, demand, counting_effort) : std::nullopt;
    knows_only_hosts_ = !flows;
    if (!knows_only_hosts_) {
      counted_ = flows->by_channel(counted_.size());
      return;
    }
    // Every routing crosses the hosts' own channels. Of the others, a cut gives a bound, and only the run tells more.
    const auto totals = demand.totals(traffic_->senders());
    for (NodeId host = 0; host < totals.size(); ++host) {
      const std::vector<Port>& ports = fabric_->ports[host];
      for (const Port& port : ports) {
        counted_[port.injection] = totals[host].sent / static_cast<double>(ports.size());
        counted_[port.ejection] = totals[host].received / static_cast<double>(ports.size());
      }
    }
    if (!routing.is_oblivious()) find_tightest_cut(demand);
  }

  void find_tightest_cut(const Demand& demand) {
    const auto flows = count_flows(*fabric_->routing, demand, counting_effort);
    if (!flows) return;
    std::vector<double> loads = flows->by_channel(counted_.size());
    // The hosts' own channels are counted already.
    for (ChannelId channel = 0; channel < loads.size(); ++channel)
      loads[channel] *= counted_[channel] > 0 ? 0 : holding(channel);
    for (std::size_t tried = 0; tried < cuts_tried; ++tried) {
      const auto busiest = static_cast<ChannelId>(std::ranges::max_element(loads) - loads.begin());
      if (loads[busiest] == 0) return;
      const Cut cut = cut_at(busiest, *fabric_, demand);
      PerSecond capacity = 0;
      for (const ChannelId channel : cut.channels) {
        capacity += 1 / holding(channel);
        loads[channel] = 0;
      }
      if (const Ratio load = rate_ * cut.flow / capacity; load > cut_.load) cut_ = {busiest, load};
    }
  }

  /// Up to this many in all. Returns whether any are left.
  bool follow_routes(double goal) {
    while (!std::ranges::all_of(spreads_, &Spread::is_complete)) {
      if (routes_ >= goal) return true;
      for (Spread& spread : spreads_) {
        if (spread.is_complete()) continue;
        spread.add_round(walker_);
        routes_ += traffic_->senders();
      }
    }
    return false;
  }

  [[nodiscard]] bool is_precise() const {
    const Interval highest = highest_load();
    return highest.high - highest.low <= std::max(precision_, std::abs(1 - highest.value)) / 4;
  }

  /// The least time for which a message holds the channel.
  [[nodiscard]] Seconds holding(ChannelId channel) const {
    const double flits =
        timing_->mean_size == timing_->usual_size() ? timing_->flits : timing_->mean_size / timing_->flit_size;
    return flits * fabric_->channels[channel].occupancy(timing_->flit_size) / timing_->credit_share(channel) /
           timing_->payload_share;
  }

  [[nodiscard]] Interval messages_per_second(ChannelId channel) const {
    Interval flow = Interval::around(counted_[channel], 0);
    for (const Spread& spread : spreads_) {
      const Interval part = spread.flow(channel);
      flow = {flow.value + part.value, flow.low + part.low, flow.high + part.high};
    }
    return flow.times(rate_);
  }

  [[nodiscard]] Interval load(ChannelId channel) const { return messages_per_second(channel).times(holding(channel)); }

  [[nodiscard]] Interval highest_load() const {
    Interval highest;
    for (ChannelId channel = 0; channel < counted_.size(); ++channel) {
      const auto [value, low, high] = load(channel);
      highest = {std::max(highest.value, value), std::max(highest.low, low), std::max(highest.high, high)};
    }
    return highest;
  }

  /// The mean time between messages on the slowest hops that together make up half the precision of the latency.
  [[nodiscard]] TimeScale rare_hop() const {
    struct Hop {
      Seconds time;
      PerSecond messages;
      ChannelId channel;
    };
    std::vector<Hop> hops;
    double under_way = 0;
    for (ChannelId id = 0; id < counted_.size(); ++id) {
      const Channel& channel = fabric_->channels[id];
      hops.push_back({channel.delay + timing_->flits * channel.sending_time(timing_->flit_size),
                      messages_per_second(id).value, id});
      under_way += hops.back().time * hops.back().messages;
    }
    std::ranges::stable_sort(hops, std::greater{}, &Hop::time);
    double on_slowest = 0;
    PerSecond messages = 0;
    for (const Hop& hop : hops) {
      on_slowest += hop.time * hop.messages;
      messages += hop.messages;
      if (on_slowest > precision_ / 2 * under_way)
        return {"the time between messages over the slow " + fabric_->label(hop.channel), 1 / messages};
    }
    return {};
  }

  /// Channels of which one at least is offered this load, under any routing.
  struct LoadedCut {
    ChannelId channel = 0;  ///< One of them.
    Ratio load = 0;
  };

  const Fabric* fabric_;
  const Timing* timing_;
  const Traffic* traffic_;
  PerSecond rate_;
  Ratio precision_;
  Walker walker_;
  std::vector<double> counted_;  ///< Each channel's flow but for `spreads_`, in multiples of the rate.
  std::vector<Spread> spreads_;
  LoadedCut cut_;
  double routes_ = 0;
  bool knows_only_hosts_ = false;
};

}  // namespace

Census take_census(const Fabric& fabric, const Timing& timing, const Switching& switching, const Traffic& traffic,
                   PerSecond rate, const RunSettings& settings) {
  Census census = Count(fabric, timing, traffic, rate, settings).result();
  census.offered.can_block = census.offered.can_block || switching.can_block();
  census.offered.has_like_senders = fabric.topology && !fabric.servers && fabric.topology->has_like_hosts() &&
                                    traffic.streams.empty() && traffic.speeds.size() == 1;
  census.offered.can_divert = !fabric.routing->is_oblivious();
  census.offered.slows_with_backlog = switching.slows_with_backlog();
  return census;
}

}  // namespace weft
