#include "workloads/sources.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace weft {

Sources::Sources(Traffic traffic, PerSecond rate, Bytes message_size, std::uint64_t seed, Seconds cycle)
    : traffic_(std::move(traffic)),
      rate_(rate),
      mean_gap_(1 / (rate * traffic_.total())),
      first_streams_{0},
      cycle_(cycle),
      random_(seed),
      message_size_(message_size) {
  auto& streams = traffic_.streams;
  std::ranges::stable_sort(streams, {}, &Stream::from);
  for (NodeId sender = 0; sender < traffic_.senders(); ++sender) {
    double sum = 0;
    std::size_t stream = first_streams_.back();
    for (; stream < streams.size() && streams[stream].from == sender; ++stream)
      streams[stream].weight = sum += streams[stream].weight;
    first_streams_.push_back(stream);
    weights_.push_back(sum + traffic_.speed_of(sender));
    if (weights_.back() == 0) continue;
    if (traffic_.bursts)
      due_.emplace(pause_of(sender, random_.chance(traffic_.bursts->duty)), sender);
    else if (cycle_ > 0)
      due_.emplace(cycles_to_next(sender), sender);
  }
  origin_ = decltype(origin_)(streams.empty() ? traffic_.cluster_weights() : weights_);
  next_ = draw();
}

Message Sources::next_message() {
  const Birth birth = std::exchange(next_, draw());
  return Message{0, birth.from, birth.to, traffic_.sizes ? traffic_.sizes->quantile(random_.uniform()) : message_size_};
}

Sources::Birth Sources::draw() {
  if (!due_.empty()) return draw_by_sender();
  NodeId from = random_.draw(origin_);
  if (traffic_.streams.empty()) from = traffic_.clusters.first(from) + random_.below(traffic_.clusters.size(from));
  const NodeId to = destination_of(from);
  return {random_.exponential(mean_gap_), from, to};
}

Sources::Birth Sources::draw_by_sender() {
  const auto [time, from] = due_.top();
  due_.pop();
  due_.emplace(time + (traffic_.bursts ? pause_of(from, true) : cycles_to_next(from)), from);
  return {(time - std::exchange(now_, time)) * (traffic_.bursts ? 1 : cycle_), from, destination_of(from)};
}

double Sources::cycles_to_next(NodeId sender) {
  const double chance = rate_ * weights_[sender] * cycle_;
  return chance >= 1 ? 1 / chance : 1 + std::floor(random_.exponential(-1 / std::log1p(-chance)));
}

Seconds Sources::pause_of(NodeId sender, bool is_on) {
  const auto [messages, duty] = *traffic_.bursts;
  const Seconds on_time = messages * duty / (rate_ * weights_[sender]);
  // While it is on, the next thing to happen is a message or, once in `messages` + 1 times, the burst's end.
  for (Seconds pause = 0;; is_on = false) {
    if (!is_on) pause += random_.exponential(on_time * (1 - duty) / duty);
    pause += random_.exponential(on_time / (messages + 1));
    if (!random_.chance(1 / (messages + 1))) return pause;
  }
}

NodeId Sources::destination_of(NodeId from) {
  if (!traffic_.streams.empty()) {
    const auto own = std::span(traffic_.streams).first(first_streams_[from + 1]).subspan(first_streams_[from]);
    const auto stream = std::ranges::lower_bound(own, random_.uniform() * weights_[from], {}, &Stream::weight);
    if (stream != own.end()) return stream->to;
  }
  const NodeId cluster = traffic_.clusters.cluster_of(from);
  const NodeId size = traffic_.clusters.size(cluster);
  const NodeId within = from - traffic_.clusters.first(cluster);
  if (traffic_.to_next_cluster) return (from - within + size) % traffic_.senders() + random_.below(size);
  if (traffic_.to_self) return from - within + random_.below(size);
  return random_.chance(traffic_.inside_shares[cluster])
             ? from - within + random_.below_except(size, within)
             : random_.below_except(traffic_.senders(), from - within, size);
}

}  // namespace weft
