#include "workloads/collectives/pipeline_run.hpp"

#include <deque>

namespace weft {
namespace {

/// The chunks of a stream that wait for their data. More of them follow the chunked form more closely.
std::uint32_t marks_of(const Pipeline& pipeline, Pieces pieces) {
  constexpr std::size_t marks_in_all = 40'000;
  const std::size_t most = pieces == Pieces::few_long_flows ? 3 : 48;
  const auto affordable =
      static_cast<std::uint32_t>(std::clamp<std::size_t>(marks_in_all / pipeline.streams.size(), 3, most));
  return pieces == Pieces::chunks ? pipeline.chunks : std::min(pipeline.chunks, affordable);
}

class PipelineRun : public Application {
 public:
  PipelineRun(const CollectivePlan& plan, Pipeline given, const std::vector<NodeId>& hosts)
      : Application(hosts, plan.start * plan.repeats, true),
        pipeline(std::move(given)),
        repeats(plan.repeats),
        remark_(plan.remark()) {
    choices = plan.choices();
  }

  [[nodiscard]] std::string remark() const final { return remark_; }

 protected:
  void send_on(std::uint32_t index, std::uint32_t chunks, Token token, const CriticalPath& path) {
    const Pipeline::Stream& stream = pipeline.streams[index];
    send(stream.from, stream.to, repeats * stream.size * chunks / pipeline.chunks, token, path, {stream.rail, index});
  }

  Pipeline pipeline;
  double repeats;

 private:
  std::string remark_;
};

/// Some chunks of each stream are marks, the first and the last among them. A mark is a message of its own, which waits
/// for its data. The chunks between two marks follow the earlier one as one long message, which waits for nothing.
class MarkedRun final : public PipelineRun {
 public:
  MarkedRun(const CollectivePlan& plan, Pipeline given, const std::vector<NodeId>& hosts, Pieces pieces)
      : PipelineRun(plan, std::move(given), hosts),
        marks_(marks_of(pipeline, pieces)),
        progress_(pipeline.streams.size()),
        stages_(pipeline.stages) {
    for (std::uint32_t index = 0; index < pipeline.streams.size(); ++index) {
      stages_[pipeline.streams[index].source].outputs.push_back(index);
      stages_[pipeline.streams[index].target].inputs.push_back(index);
    }
    for (Stage& stage : stages_) {
      stage.awaited = stage.inputs.size();
      if (stage.inputs.empty()) stage.passed = marks_;
    }
  }

 private:
  struct Progress {
    std::uint32_t sent = 0;  // Both count marks.
    std::uint32_t arrived = 0;
    bool is_sending = false;
  };
  struct Stage {
    std::vector<std::uint32_t> inputs;
    std::vector<std::uint32_t> outputs;
    std::uint32_t passed = 0;  ///< The marks that have come by all inputs.
    std::size_t awaited = 0;   ///< The inputs by which the next has not.
  };

  static Token token_of(std::uint32_t stream, bool is_mark) { return Token{stream} << 1U | (is_mark ? 1U : 0U); }
  static std::uint32_t stream_of(Token token) { return static_cast<std::uint32_t>(token >> 1U); }
  static bool is_mark(Token token) { return token % 2 == 1; }
  [[nodiscard]] std::uint32_t chunk_of(std::uint64_t mark) const {
    return static_cast<std::uint32_t>(mark * (pipeline.chunks - 1) / (marks_ - 1));
  }

  void begin() override {
    for (std::uint32_t stream = 0; stream < progress_.size(); ++stream) send_mark(stream, {});
  }

  void send_mark(std::uint32_t stream, const CriticalPath& path) {
    Progress& own = progress_[stream];
    const std::uint32_t ready = stages_[pipeline.streams[stream].source].passed + (pipeline.ring_size > 0 ? 1 : 0);
    if (own.is_sending || own.sent >= std::min(ready, marks_)) return;
    own.is_sending = true;
    ++own.sent;
    send_on(stream, 1, token_of(stream, true), path);
  }

  void has_left(Token token, const CriticalPath& path) override {
    const std::uint32_t stream = stream_of(token);
    Progress& own = progress_[stream];
    if (is_mark(token) && own.sent < marks_)
      if (const std::uint32_t between = chunk_of(own.sent) - chunk_of(own.sent - 1) - 1; between > 0)
        return send_on(stream, between, token_of(stream, false), path);
    own.is_sending = false;
    send_mark(stream, path);
  }

  void has_arrived(Token token, const CriticalPath& path) override {
    if (!is_mark(token)) return;
    const Pipeline::Stream& stream = pipeline.streams[stream_of(token)];
    Seconds overhead = repeats * stream.overhead;
    if (repeats > 1) overhead += (repeats - 1) * alone(stream.from, stream.to, stream.rail).wire;
    if (overhead == 0) return is_due(token, path);
    wake_at_end_of(path + CriticalPath{.wire = overhead}, token);
  }

  void is_due(Token token, const CriticalPath& path) override {
    Stage& stage = stages_[pipeline.streams[stream_of(token)].target];
    if (progress_[stream_of(token)].arrived++ > stage.passed || --stage.awaited > 0) return;
    ++stage.passed;
    stage.awaited = static_cast<std::size_t>(
        std::ranges::count(stage.inputs, stage.passed, [&](std::uint32_t input) { return progress_[input].arrived; }));
    for (const std::uint32_t output : stage.outputs) send_mark(output, path);
  }

  std::uint32_t marks_;
  std::vector<Progress> progress_;  ///< By stream.
  std::vector<Stage> stages_;
};

/// Each stream of a ring is one long message, which shows what a chunk takes on that hop. The ring then ends with the
/// longest chain of chunks: one that goes over some hops in a row, and spends its other steps on the slowest.
class RingRun final : public PipelineRun {
 public:
  using PipelineRun::PipelineRun;

 private:
  struct Hop {
    CriticalPath sending;  ///< Of one chunk.
    Seconds latency = 0;
  };

  void begin() override {
    for (std::uint32_t stream = 0; stream < awaited_; ++stream) send_on(stream, pipeline.chunks, stream, {});
  }

  void has_arrived(Token stream, const CriticalPath& path) override {
    Hop& hop = hops_[pipeline.streams[stream].source];
    const CriticalPath sending{.sending = path.sending, .contention = path.contention};
    hop = {longer(hop.sending, sending * (1.0 / pipeline.chunks)),
           std::max(hop.latency, repeats * (path.wire + pipeline.streams[stream].overhead))};
    if (--awaited_ > 0) return;
    CriticalPath end;
    for (std::size_t first = 0; first < hops_.size(); first += pipeline.ring_size)
      end = longer(end, longest_chain(std::span(hops_).subspan(first, pipeline.ring_size)));
    wake_at_end_of(end, 0);
  }

  [[nodiscard]] CriticalPath longest_chain(std::span<const Hop> ring) const {
    const CriticalPath slowest =
        std::ranges::max(ring, {}, [](const Hop& hop) { return hop.sending.length(); }).sending;
    // What the first so many hops gain over as many steps on the slowest.
    std::vector<CriticalPath> gains(1);
    std::deque<std::size_t> starts;  // Those within reach, by rising gain.
    CriticalPath best;
    for (std::size_t end = 1; end <= ring.size() + pipeline.chunks; ++end) {
      while (!starts.empty() && gains[starts.back()].length() >= gains.back().length()) starts.pop_back();
      starts.push_back(end - 1);
      if (end - starts.front() > pipeline.chunks) starts.pop_front();
      const Hop& hop = ring[(end - 1) % ring.size()];
      gains.push_back(gains.back() + hop.sending + CriticalPath{.wire = hop.latency} + slowest * -1);
      best = longer(best, gains.back() + gains[starts.front()] * -1);
    }
    return slowest * pipeline.chunks + best;
  }

  std::size_t awaited_ = pipeline.streams.size();
  std::vector<Hop> hops_ = std::vector<Hop>(pipeline.stages);  ///< By the stage that they leave.
};

bool is_sent_whole(const Pipeline& pipeline, Pieces pieces) {
  return pipeline.ring_size > 0 && pieces != Pieces::chunks;
}

}  // namespace

Pieces pieces_for(const network::Parameters& parameters) {
  const bool is_fast = parameters.detail == network::Method::fast && parameters.switching->splits_messages();
  return is_fast ? Pieces::long_flows : Pieces::chunks;
}

std::unique_ptr<Application> run_pipeline(const CollectivePlan& plan, const std::vector<NodeId>& hosts, Pieces pieces) {
  Pipeline pipeline = pipeline_of(plan, hosts);
  if (is_sent_whole(pipeline, pieces)) return std::make_unique<RingRun>(plan, std::move(pipeline), hosts);
  return std::make_unique<MarkedRun>(plan, std::move(pipeline), hosts, pieces);
}

std::uint32_t messages_per_stream(const Pipeline& pipeline, Pieces pieces) {
  return is_sent_whole(pipeline, pieces) ? 1 : std::min(pipeline.chunks, 2 * marks_of(pipeline, pieces) - 1);
}

}  // namespace weft
