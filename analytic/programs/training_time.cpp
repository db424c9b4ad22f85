#include "analytic/programs/training_time.hpp"

#include "analytic/programs/pipeline_time.hpp"

namespace weft::network {
namespace {

using Exchange = TrainingStep::Exchange;
using Task = TrainingStep::Task;
/// Of one collective.
using CollectiveTime = std::function<Seconds(const Exchange&)>;

void add_hosts(const TrainingStep& step, TrainingStep::Group group, std::size_t worker, const std::vector<NodeId>& all,
               std::vector<NodeId>& hosts) {
  for (const Rank rank : step.ranks_of(group, worker)) hosts.push_back(all[rank]);
}

/// A worker's clock, and that of its exchanges in the background.
class WorkerClock {
 public:
  void run(const TrainingStep& step, const TrainingStep::Tasks& tasks, const CollectiveTime& time_of) {
    for (const Task& task : tasks) {
      const Exchange& exchange = task.exchange;
      if (task.kind == Task::Kind::compute) {
        spend(Cause::computing, task.time);
      } else if (task.kind == Task::Kind::await) {
        if (ends_.size() > task.left) wait_until(ends_[ends_.size() - 1 - task.left], Cause::data);
      } else {
        const Collective each{exchange.kind, Algorithm::ring, static_cast<Rank>(step.size_of(exchange.group)),
                              exchange.size};
        account.sent(exchange.cause()) += exchange.count * each.bus_size();
        const Seconds time = exchange.count * time_of(exchange);
        if (task.kind == Task::Kind::exchange)
          spend(exchange.cause(), time);
        else
          ends_.push_back(std::max(now, ends_.empty() ? 0 : ends_.back()) + time);
      }
    }
  }

  void spend(Cause cause, Seconds time) {
    account.time(cause) += time;
    now += time;
  }
  void wait_until(Seconds time, Cause cause) { spend(cause, std::max(0.0, time - now)); }

  Seconds now = 0;
  StepAccount account;

 private:
  std::vector<Seconds> ends_;  ///< Of all that it has queued.
};

CollectiveTime remembered(CollectiveTime time_of) {
  return [time_of = std::move(time_of), known = std::map<Exchange, Seconds>{}](Exchange exchange) mutable {
    exchange.count = 1;
    const auto [entry, is_new] = known.try_emplace(exchange);
    if (is_new) entry->second = time_of(exchange);
    return entry->second;
  };
}

/// What a GPU sends to other stages, in the mean over the stages.
Bytes pipeline_bytes(const TrainingStep& step) {
  const auto borders = static_cast<double>(step.keys.pipeline * step.keys.interleave - 1);
  return 2 * static_cast<double>(step.micro_batches) * borders * step.message_size() /
         static_cast<double>(step.keys.pipeline);
}

/// By stage: the time of its messages to the next, while all stages send.
std::vector<CriticalPath> hops_between_stages(const TrainingStep& step, const std::vector<NodeId>& hosts,
                                              MessageCosts& costs, std::uint64_t draw) {
  const auto per_stage = static_cast<Rank>(step.replicas * step.keys.tensor);
  const auto ranks = static_cast<Rank>(hosts.size());
  Pipeline all;
  for (Rank rank = 0; rank < (step.keys.interleave > 1 ? ranks : ranks - per_stage); ++rank)
    all.streams.push_back({rank, (rank + per_stage) % ranks, own_nic, 0, 0, step.message_size(), 0});
  std::vector<CriticalPath> hops(step.keys.pipeline);
  const std::vector<CriticalPath> times = stream_times(all, hosts, costs, draw);
  for (std::size_t rank = 0; rank < times.size(); ++rank)
    hops[rank / per_stage] = longer(hops[rank / per_stage], times[rank]);
  return hops;
}

/// Works out when each pass of each stage ends.
class ScheduleTimes {
 public:
  ScheduleTimes(const TrainingStep& step, std::vector<CriticalPath> hops, CollectiveTime time_of)
      : step_(&step), hops_(std::move(hops)), time_of_(std::move(time_of)) {}

  StepAccount account() {
    for (bool has_moved = true; std::exchange(has_moved, false);)
      for (std::size_t stage = 0; stage < stages_; ++stage)
        while (done_[stage] < step_->passes() && take_pass(stage)) has_moved = true;
    for (WorkerClock& clock : clocks_) clock.run(*step_, step_->ending, time_of_);
    const Seconds end = std::ranges::max(clocks_, {}, &WorkerClock::now).now;
    StepAccount mean;
    for (WorkerClock& clock : clocks_) {
      clock.wait_until(end, Cause::bubble);
      mean.add(clock.account, 1 / static_cast<double>(stages_));
    }
    mean.sent(Cause::pipeline) = pipeline_bytes(*step_);
    return mean;
  }

 private:
  struct Input {
    Seconds sent = infinity;
    Seconds arrival = infinity;
  };

  /// Returns whether its input is known.
  bool take_pass(std::size_t stage) {
    TrainingStep::Pass pass = step_->pass(stage, done_[stage]);
    WorkerClock& clock = clocks_[stage];
    if (step_->has_input(stage, pass)) {
      const Input input = inputs_[stage][step_->index_of(pass)];
      if (input.sent == infinity) return false;
      clock.wait_until(input.sent, Cause::bubble);
      clock.wait_until(input.arrival, Cause::pipeline);
    }
    clock.run(*step_, step_->tasks_of(pass), time_of_);
    ++done_[stage];
    if (const auto next = step_->next_place(stage, pass)) {
      const CriticalPath& hop = hops_[pass.is_backward ? next->stage : stage];
      pass.chunk = next->chunk;
      inputs_[next->stage][step_->index_of(pass)] = {clock.now, clock.now + hop.length()};
      if (!step_->keys.overlaps) clock.spend(Cause::pipeline, hop.length() - hop.wire);
    }
    return true;
  }

  const TrainingStep* step_;
  std::vector<CriticalPath> hops_;
  CollectiveTime time_of_;
  std::size_t stages_ = step_->keys.pipeline;
  std::vector<WorkerClock> clocks_{stages_};
  std::vector<std::size_t> done_ = std::vector<std::size_t>(stages_);
  std::vector<std::vector<Input>> inputs_{stages_, std::vector<Input>(step_->passes())};
};

}  // namespace

StepAccount textbook_step(const TrainingStep& step, const std::vector<NodeId>& hosts, const TwoLevels& levels) {
  const CollectiveTime time_of = remembered([&](const Exchange& exchange) {
    std::vector<NodeId> own;
    add_hosts(step, exchange.group, 0, hosts, own);
    const CollectivePlan plan = step.plan(exchange, own);
    return plan.start + textbook_cost(plan, levels).length();
  });
  const std::size_t stages = step.keys.pipeline;
  const ServerSettings servers = step.library.planner(CollectiveKind::send_receive, 2, 0).servers;
  const bool is_inside = servers.server_of(hosts.front()) == servers.server_of(hosts.back());
  const LinkSpeed level = is_inside ? levels.inside : levels.between;
  const double senders_per_link = is_inside ? 1 : std::max(1.0, static_cast<double>(servers.gpus) / servers.nics);
  const Seconds hop =
      stages == 1 || step.keys.overlaps ? 0 : level.latency + senders_per_link * step.message_size() / level.bandwidth;

  // One stage that never waits for another. The bubble is (p − 1)/(vm) of the time of its passes.
  WorkerClock clock;
  for (std::size_t number = 0; number < step.passes(); ++number) {
    clock.run(step, step.tasks_of(step.pass(0, number)), time_of);
    clock.spend(Cause::pipeline, hop);
  }
  const Seconds bubble = clock.now * static_cast<double>(2 * (stages - 1)) / static_cast<double>(step.passes());
  clock.run(step, step.ending, time_of);
  clock.spend(Cause::bubble, bubble);
  clock.account.sent(Cause::pipeline) = pipeline_bytes(step);
  return clock.account;
}

StepAccount step_along_paths(const TrainingStep& step, const std::vector<NodeId>& hosts, MessageCosts& costs,
                             std::uint64_t draw) {
  const CollectiveTime time_of = remembered([&](const Exchange& exchange) {
    std::vector<NodeId> all;
    for (std::size_t worker = 0; worker < step.workers(); ++worker)
      if (step.first_of(exchange.group, worker) == worker) add_hosts(step, exchange.group, worker, hosts, all);
    const CollectivePlan plan = step.plan(exchange, all);
    return plan.start + pipeline_time(pipeline_of(plan, all), all, costs, draw).length();
  });
  return ScheduleTimes(step, hops_between_stages(step, hosts, costs, draw), time_of).account();
}

}  // namespace weft::network
