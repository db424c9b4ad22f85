#include "analytic/programs/pipeline_time.hpp"

#include <numeric>
#include <span>

namespace weft::network {
namespace {

/// The work that a pipeline's streams put on the bundles that they cross.
class StreamLoads {
 public:
  StreamLoads(const Pipeline& pipeline, const std::vector<NodeId>& hosts, MessageCosts& costs, std::uint64_t draw)
      : work_(costs.bundles()) {
    for (const Pipeline::Stream& stream : pipeline.streams) {
      const MessagePath& path = costs.path({.from = hosts[stream.from], .to = hosts[stream.to], .rail = stream.rail},
                                           mixed(draw, streams_.size()));
      Seconds own = stream.size / path.ceiling;
      const std::size_t first = uses_.size();
      for (const Share& share : path.shares) {
        uses_.push_back({share.bundle, costs.work(share, stream.size)});
        own = std::max(own, uses_.back().work);
      }
      streams_.push_back(
          {costs.alone(path, stream.size) + CriticalPath{.wire = stream.overhead}, own, first, uses_.size()});
    }
  }

  /// For each of these streams, if only they are sent: the time for which its busiest bundle has work.
  [[nodiscard]] std::vector<Seconds> together(std::span<const std::size_t> streams) {
    for (const std::size_t stream : streams)
      for (const Use& use : uses_of(stream)) work_[use.bundle] += use.work;
    std::vector<Seconds> times;
    for (const std::size_t stream : streams) {
      Seconds& time = times.emplace_back(streams_[stream].own);
      for (const Use& use : uses_of(stream)) time = std::max(time, work_[use.bundle]);
    }
    for (const std::size_t stream : streams)
      for (const Use& use : uses_of(stream)) work_[use.bundle] = 0;
    return times;
  }

  [[nodiscard]] std::vector<Seconds> all_together() {
    std::vector<std::size_t> all(streams_.size());
    std::iota(all.begin(), all.end(), 0);
    return together(all);
  }

  /// A share of the stream, whose busiest bundle has work for the time `busy`, up to its arrival.
  [[nodiscard]] CriticalPath hop(std::size_t stream, Seconds busy, Ratio share) const {
    const Load& load = streams_[stream];
    return {.sending = share * load.alone.sending,
            .wire = load.alone.wire,
            .contention = share * (busy - std::min(load.own, load.alone.sending))};
  }
  /// The same at the pace of that bundle, with no latency.
  [[nodiscard]] CriticalPath flow(std::size_t stream, Seconds busy, Ratio share) const {
    const Seconds sending = std::min(streams_[stream].own, streams_[stream].alone.sending);
    return CriticalPath{.sending = sending, .contention = busy - sending} * share;
  }

 private:
  struct Use {
    ChannelId bundle;
    Seconds work;
  };
  struct Load {
    CriticalPath alone;
    Seconds own;  ///< Its work on its slowest bundle.
    std::size_t first_use;
    std::size_t end_of_uses;
  };

  [[nodiscard]] std::span<const Use> uses_of(std::size_t stream) const {
    return std::span(uses_).first(streams_[stream].end_of_uses).subspan(streams_[stream].first_use);
  }

  std::vector<Load> streams_;
  std::vector<Use> uses_;
  std::vector<Seconds> work_;  ///< By bundle, and 0 between calls.
};

/// The time of a chunk that takes all steps of the slowest ring, at the mean cost of its hops.
CriticalPath around_ring(const Pipeline& pipeline, const StreamLoads& loads, const std::vector<Seconds>& busy) {
  std::vector<CriticalPath> hops(pipeline.stages);
  for (std::size_t stream = 0; stream < busy.size(); ++stream) {
    CriticalPath& hop = hops[pipeline.streams[stream].source];
    hop = longer(hop, loads.hop(stream, busy[stream], 1.0 / pipeline.chunks));
  }
  CriticalPath slowest;
  for (std::size_t first = 0; first < hops.size(); first += pipeline.ring_size) {
    CriticalPath lap;
    for (const CriticalPath& hop : std::span(hops).subspan(first, pipeline.ring_size)) lap = lap + hop;
    slowest = longer(slowest, lap * (static_cast<double>(pipeline.chunks) / pipeline.ring_size));
  }
  return slowest;
}

/// The time of one chunk through all stages. On each hop it meets the streams that are as many hops from the start.
CriticalPath through_stages(const Pipeline& pipeline, StreamLoads& loads) {
  std::vector<std::size_t> depths(pipeline.stages);
  std::vector<std::vector<std::size_t>> by_depth;
  for (std::size_t index = 0; index < pipeline.streams.size(); ++index) {
    const Pipeline::Stream& stream = pipeline.streams[index];
    const std::size_t depth = depths[stream.source];
    depths[stream.target] = std::max(depths[stream.target], depth + 1);
    by_depth.resize(std::max(by_depth.size(), depth + 1));
    by_depth[depth].push_back(index);
  }
  std::vector<CriticalPath> ready(pipeline.stages);
  CriticalPath end;
  for (const std::vector<std::size_t>& streams : by_depth) {
    const std::vector<Seconds> busy = loads.together(streams);
    for (std::size_t i = 0; i < streams.size(); ++i) {
      const Pipeline::Stream& stream = pipeline.streams[streams[i]];
      const CriticalPath arrival = ready[stream.source] + loads.hop(streams[i], busy[i], 1.0 / pipeline.chunks);
      ready[stream.target] = longer(ready[stream.target], arrival);
      end = longer(end, arrival);
    }
  }
  return end;
}

}  // namespace

std::vector<CriticalPath> stream_times(const Pipeline& pipeline, const std::vector<NodeId>& hosts, MessageCosts& costs,
                                       std::uint64_t draw) {
  StreamLoads loads(pipeline, hosts, costs, draw);
  std::vector<CriticalPath> times;
  for (const Seconds busy : loads.all_together()) times.push_back(loads.hop(times.size(), busy, 1));
  return times;
}

CriticalPath pipeline_time(const Pipeline& pipeline, const std::vector<NodeId>& hosts, MessageCosts& costs,
                           std::uint64_t draw) {
  StreamLoads loads(pipeline, hosts, costs, draw);
  const std::vector<Seconds> busy = loads.all_together();
  const auto slowest = static_cast<std::size_t>(std::ranges::max_element(busy) - busy.begin());
  const CriticalPath other_chunks = loads.flow(slowest, busy[slowest], 1 - 1.0 / pipeline.chunks);
  if (pipeline.ring_size == 0) return other_chunks + through_stages(pipeline, loads);
  return longer(other_chunks + loads.hop(slowest, busy[slowest], 1.0 / pipeline.chunks),
                around_ring(pipeline, loads, busy));
}

}  // namespace weft::network
