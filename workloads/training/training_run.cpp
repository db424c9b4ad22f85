#include "workloads/training/training_run.hpp"

#include <list>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

using Exchange = TrainingStep::Exchange;
using Group = TrainingStep::Group;
using Task = TrainingStep::Task;

class TrainingRun final : public Application {
 public:
  TrainingRun(const TrainingStep& step, std::vector<NodeId> hosts)
      : Application(std::move(hosts), 0, true),
        step_(&step),
        workers_(step.workers()),
        stages_(step.keys.pipeline, "stage", {"forward", "backward", "optimiser", "replicas exchange", "waiting"},
                512) {}

  [[nodiscard]] std::string remark() const override {
    return methods_.empty() ? "" : "the library chooses " + listed({methods_.begin(), methods_.end()}, "and");
  }
  [[nodiscard]] std::vector<Detail> measures() const override { return account().details(); }
  [[nodiscard]] std::optional<Seconds> exposed_communication() const override {
    return account().exposed_communication();
  }
  [[nodiscard]] std::vector<Detail> timeline() const override { return stages_.details(); }

 private:
  enum Activity : Timeline::Activity { forward, backward, optimiser, among_replicas, waiting };
  /// What a worker waits for.
  enum class State { input, task, background, output, done };

  struct Worker {
    State state = State::input;
    std::size_t pass = 0;  ///< After the last comes the ending.
    std::size_t task = 0;
    Cause cause = Cause::bubble;  ///< Of the time from `since` on.
    Seconds since = 0;
    std::size_t leaving = 0;           ///< The messages of its output that it waits for.
    std::list<const Exchange*> queue;  ///< The first is running, or waits for the other workers.
  };
  struct Input {
    Seconds sent;
    std::size_t missing;
  };
  struct Meeting {
    const Exchange* exchange;
    Ratio payload = 1;
    std::size_t joined = 0;
  };

  [[nodiscard]] StepAccount account() const {
    StepAccount mean = sums_;
    const auto workers = static_cast<double>(workers_.size());
    for (const Worker& worker : workers_) mean.time(Cause::bubble) += duration() - worker.since;
    for (Seconds& time : mean.times) time /= workers;
    for (Bytes& bytes : mean.bytes) bytes /= workers * static_cast<double>(step_->keys.tensor);
    return mean;
  }

  [[nodiscard]] std::size_t stage_of(std::size_t worker) const { return worker / step_->replicas; }
  [[nodiscard]] Rank first_rank(std::size_t worker) const { return static_cast<Rank>(worker * step_->keys.tensor); }
  [[nodiscard]] bool is_ending(std::size_t worker) const { return workers_[worker].pass == step_->passes(); }
  [[nodiscard]] TrainingStep::Pass pass_of(std::size_t worker) const {
    return step_->pass(stage_of(worker), workers_[worker].pass);
  }
  /// A message is known by the worker and the pass that it is for.
  [[nodiscard]] Token input_of(std::size_t worker, TrainingStep::Pass pass) const {
    return worker * step_->passes() + step_->index_of(pass);
  }

  void begin() override {
    for (std::size_t worker = 0; worker < workers_.size(); ++worker) go_on(worker, {});
  }

  void enter(std::size_t id, State state, Cause cause, Activity activity) {
    Worker& worker = workers_[id];
    sums_.time(std::exchange(worker.cause, cause)) += now() - std::exchange(worker.since, now());
    worker.state = state;
    if (id % step_->replicas == 0 && stages_.shows(stage_of(id))) stages_.note(stage_of(id), now(), activity);
  }

  /// Does all that the worker need not wait for.
  void go_on(std::size_t id, const CriticalPath& path) {
    Worker& worker = workers_[id];
    while (worker.task > 0 || is_ending(id) || take_input(id)) {
      const TrainingStep::Tasks& tasks = is_ending(id) ? step_->ending : step_->tasks_of(pass_of(id));
      while (worker.task < tasks.size())
        if (!do_task(id, tasks[worker.task++], path)) return;
      if (is_ending(id)) return enter(id, State::done, Cause::bubble, waiting);
      send_output(id, path);
      ++worker.pass;
      worker.task = 0;
      if (worker.leaving > 0) return enter(id, State::output, Cause::pipeline, waiting);
    }
    enter(id, State::input, Cause::bubble, waiting);
  }

  bool take_input(std::size_t id) {
    const TrainingStep::Pass pass = pass_of(id);
    if (!step_->has_input(stage_of(id), pass)) return true;
    const auto input = inputs_.find(input_of(id, pass));
    if (input == inputs_.end() || input->second.missing > 0) return false;
    inputs_.erase(input);
    return true;
  }

  /// Returns whether it is done at once.
  bool do_task(std::size_t id, const Task& task, const CriticalPath& path) {
    Worker& worker = workers_[id];
    Activity activity = optimiser;
    if (!is_ending(id)) activity = pass_of(id).is_backward ? backward : forward;
    switch (task.kind) {
      case Task::Kind::compute:
        enter(id, State::task, Cause::computing, activity);
        compute(first_rank(id), task.time, id, path);
        return false;
      case Task::Kind::exchange:
        enter(id, State::task, task.exchange.cause(), activity);
        join(id, task.exchange, path);
        return false;
      case Task::Kind::queue:
        worker.queue.push_back(&task.exchange);
        if (worker.queue.size() == 1) join(id, task.exchange, path);
        return true;
      case Task::Kind::await: break;
    }
    if (worker.queue.size() <= task.left) return true;
    --worker.task;
    enter(id, State::background, Cause::data, among_replicas);
    return false;
  }

  void send_output(std::size_t id, const CriticalPath& path) {
    TrainingStep::Pass pass = pass_of(id);
    const auto next = step_->next_place(stage_of(id), pass);
    if (!next) return;
    pass.chunk = next->chunk;
    const std::size_t receiver = next->stage * step_->replicas + id % step_->replicas;
    const Token input = input_of(receiver, pass);
    inputs_[input] = {now(), step_->keys.tensor};
    for (Rank place = 0; place < step_->keys.tensor; ++place) {
      const Rank from = first_rank(id) + place;
      send(from, first_rank(receiver) + place, step_->message_size(), input * workers_.size() + id, path,
           {.connection = 2 * from + (pass.is_backward ? 1 : 0)});
      sums_.sent(Cause::pipeline) += step_->message_size();
    }
    workers_[id].leaving = step_->keys.overlaps ? 0 : step_->keys.tensor;
  }

  void has_left(Token token, const CriticalPath& path) override {
    const std::size_t id = token % workers_.size();
    if (!step_->keys.overlaps && --workers_[id].leaving == 0) go_on(id, path);
  }

  void has_arrived(Token token, const CriticalPath& path) override {
    const Token awaited = token / workers_.size();
    const std::size_t id = awaited / step_->passes();
    Worker& worker = workers_[id];
    Input& input = inputs_.at(awaited);
    if (--input.missing > 0 || worker.state != State::input || input_of(id, pass_of(id)) != awaited) return;
    // Its wait is a bubble until the message is sent.
    const Seconds sent = std::max(worker.since, input.sent);
    sums_.time(std::exchange(worker.cause, Cause::pipeline)) += sent - std::exchange(worker.since, sent);
    go_on(id, path);
  }

  void is_due(Token id, const CriticalPath& path) override { go_on(id, path); }

  /// A meeting is known by its kind of group, and its first worker. The last to come starts the collective.
  void join(std::size_t id, const Exchange& exchange, const CriticalPath& path) {
    const Token token =
        step_->first_of(exchange.group, id) * TrainingStep::kinds_of_group + static_cast<Token>(exchange.group);
    Meeting& meeting = meetings_.try_emplace(token, Meeting{&exchange}).first->second;
    if (exchange.group != Group::worker && ++meeting.joined < step_->size_of(exchange.group)) return;
    std::vector<Rank> ranks = step_->ranks_of(exchange.group, id);
    const std::vector<NodeId> hosts = hosts_of(ranks);
    CollectivePlan plan = step_->plan(exchange, hosts);
    plan.repeats = exchange.count;
    meeting.payload = plan.overheads.payload;
    if (plan.is_chosen && token / TrainingStep::kinds_of_group == 0)
      methods_.insert(fmt::format("{} ({}) for {} parallelism",
                                  algorithm_names.at(static_cast<std::size_t>(plan.collective.algorithm)),
                                  protocol_names.at(static_cast<std::size_t>(plan.protocol)),
                                  cause_names.at(static_cast<std::size_t>(exchange.cause()))));
    start_part(step_->library.run(plan, hosts), std::move(ranks), token, path);
  }

  void has_ended(Token token, const Application& part, const CriticalPath& path) override {
    const Meeting meeting = meetings_.extract(token).mapped();
    const Cause cause = meeting.exchange->cause();
    sums_.sent(cause) += part.bytes_sent() * meeting.payload;
    for (const std::size_t id : step_->workers_of(meeting.exchange->group, token / TrainingStep::kinds_of_group)) {
      Worker& worker = workers_[id];
      if (cause == Cause::data) {
        worker.queue.pop_front();
        if (!worker.queue.empty()) join(id, *worker.queue.front(), path);
      }
      if (cause != Cause::data || worker.state == State::background) go_on(id, path);
    }
  }

  const TrainingStep* step_;
  std::vector<Worker> workers_;
  std::unordered_map<Token, Input> inputs_;
  std::unordered_map<Token, Meeting> meetings_;
  StepAccount sums_;  ///< Over all workers.
  Timeline stages_;   ///< Of the first replica.
  std::set<std::string> methods_;
};

}  // namespace

std::unique_ptr<Application> run_training(const TrainingStep& step, std::vector<NodeId> hosts) {
  return std::make_unique<TrainingRun>(step, std::move(hosts));
}

}  // namespace weft
