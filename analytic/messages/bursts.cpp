// docs/theory/network-models.md has the derivation.

#include "analytic/messages/bursts.hpp"

#include <algorithm>

#include "analytic/theory/modulated_queue.hpp"

namespace weft {
namespace {

/// The bursts on a channel or a turn, as a random message among them finds them.
struct Stream {
  double own_flow = 0;  ///< What its own sender puts there.
  double variance = 0;  ///< `own_flow` times the relative variance of a sender's rate, which queues lower.
};

class Bursts {
 public:
  Bursts(const FlowGraph& graph, const FlowGraph::Solution& solution, double rate)
      : graph_(&graph), solution_(&solution), rate_(rate), arriving_(graph.orbits.size()), leaving_(arriving_) {
    for (const auto& [turn, seen] : graph.sample.repeats) {
      repeats_[graph.turns[turn].to].messages += seen.messages;
      repeats_[graph.turns[turn].to].repeats += seen.repeats;
    }
    for (std::size_t hop = 0; hop < graph.most_hops; ++hop) pass_on();
  }

  [[nodiscard]] std::vector<Moments> waits() const {
    std::vector<Moments> at_channels;
    for (std::size_t i = 0; i < arriving_.size(); ++i)
      at_channels.push_back(wait_of(arriving_[i], flow_on(i), service_of(i)));
    std::vector<Moments> all;
    for (const auto& turn : graph_->turns) {
      Moments wait = at_channels[turn.to];
      if (turn.from != outside && wait.mean > 0) {
        // The turn's own messages have queued for each other upstream, as far as that channel is no faster.
        Stream own = split(turn);
        const double flow = std::max(turn.link_flow, turn.flow.total());
        const double gain = std::min(corrections_[turn.to], flow / own.own_flow);
        own = {own.own_flow * gain, own.variance * gain};
        const Seconds done = wait_of(own, flow, std::min(service_of(turn.from), service_of(turn.to))).mean;
        const Ratio left = std::max(0.0, 1 - done / wait.mean);
        wait = {wait.mean * left, wait.square * left};
      }
      const double sharing = turn.from == outside ? solution_->sharing_at_sources : 1;
      all.push_back({wait.mean * sharing, wait.square * sharing * sharing});
    }
    return all;
  }

 private:
  [[nodiscard]] double flow_on(std::size_t orbit) const {
    return std::max(graph_->orbits[orbit].link_flow, graph_->orbits[orbit].flow.total());
  }
  [[nodiscard]] Seconds service_of(std::size_t orbit) const {
    return flow_on(orbit) > 0 ? solution_->loads[orbit] / (rate_ * flow_on(orbit)) : 0;
  }
  [[nodiscard]] double sender_variance() const { return (1 - graph_->bursts->duty) / graph_->bursts->duty; }

  [[nodiscard]] Stream split(const FlowGraph::TurnOrbit& turn) const {
    if (turn.from == outside) {
      const double own = std::min(turn.flow.total(), graph_->sample.sender_flow);
      return {own, own * sender_variance()};
    }
    const Ratio share = turn.flow.total() / graph_->orbits[turn.from].flow.total();
    return {share * leaving_[turn.from].own_flow, share * leaving_[turn.from].variance};
  }

  void pass_on() {
    std::ranges::fill(arriving_, Stream{});
    for (const auto& turn : graph_->turns) {
      const Ratio share = turn.fan_in * graph_->share_of_input(turn);
      arriving_[turn.to].own_flow += share * split(turn).own_flow;
      arriving_[turn.to].variance += share * split(turn).variance;
    }
    for (std::size_t i = 0; i < arriving_.size(); ++i) {
      Stream& stream = arriving_[i];
      if (stream.own_flow == 0) continue;
      // Turns split every sender alike. Where the sample clearly says otherwise, as of a permutation, it counts.
      const double expected = repeats_[i].messages * stream.own_flow / graph_->sample.sender_flow;
      const bool differs = std::abs(repeats_[i].repeats - expected) > 4 * std::sqrt(expected + 1);
      corrections_[i] = std::min(differs ? repeats_[i].repeats / expected : 1, flow_on(i) / stream.own_flow);
      stream = {stream.own_flow * corrections_[i], stream.variance * corrections_[i]};
      // What leaves a channel varies no more than if it were always either full or idle.
      leaving_[i] = {stream.own_flow, std::min(stream.variance, flow_on(i) * (1 / solution_->loads[i] - 1))};
    }
  }

  [[nodiscard]] Moments wait_of(const Stream& stream, double flow, Seconds service) const {
    if (!(stream.variance > 0)) return {};
    const auto [messages, duty] = *graph_->bursts;
    const double variance = stream.variance / stream.own_flow;
    // A queue makes a burst longer as it flattens it.
    const Seconds memory =
        messages * duty * (1 - duty) / (rate_ * graph_->sample.sender_flow) * sender_variance() / variance;
    return wait_for_bursts({rate_ * flow, flow / stream.own_flow, 1 / (1 + variance), memory}, service);
  }

  const FlowGraph* graph_;
  const FlowGraph::Solution* solution_;
  double rate_;
  // By orbit.
  std::vector<Stream> arriving_;
  std::vector<Stream> leaving_;
  std::vector<RouteSample::Repeats> repeats_{arriving_.size()};
  std::vector<double> corrections_ = std::vector(arriving_.size(), 1.0);
};

}  // namespace

std::vector<Moments> waits_for_bursts(const FlowGraph& graph, const FlowGraph::Solution& solution, double rate) {
  return graph.bursts ? Bursts(graph, solution, rate).waits() : std::vector<Moments>(graph.turns.size());
}

}  // namespace weft
