#include "workloads/training/training_run.hpp"

namespace weft {
namespace {

class TrainingProgram final : public Program {
 public:
  TrainingProgram(const network::Parameters& parameters, const Hosts& hosts)
      : Program(parameters, hosts),
        keys_(parameters.read<TrainingKeys>()),
        library_(parameters, hosts),
        merges_layers_(parameters.detail == network::Method::fast) {
    ranks = static_cast<Rank>(std::min<std::size_t>(keys_.tensor * keys_.pipeline * keys_.replicas(places()), no_rank));
    resize(static_cast<double>(keys_.batch));
  }

  [[nodiscard]] KeyErrors errors() const override {
    const KeyErrors found = placement_errors("training.data");
    return found.empty() ? size_errors() : found;
  }
  [[nodiscard]] KeyErrors size_errors() const override { return keys_.errors_on(places()); }

  void resize(double size) final {
    keys_.batch = static_cast<std::size_t>(size);
    if (keys_.errors_on(places()).empty()) step_.emplace(keys_, places(), library_, merges_layers_);
  }

  [[nodiscard]] Totals totals() const override {
    const TrainingStep& step = step_.value();
    Totals sums;
    std::map<TrainingStep::Exchange, double> counts;  // Of one worker.
    const auto add = [&](const TrainingStep::Tasks& tasks) {
      for (const TrainingStep::Task& task : tasks) {
        sums.waiting += task.time * static_cast<double>(keys_.pipeline);
        if (task.exchange.size > 0) ++counts[task.exchange];
      }
    };
    for (std::size_t number = 0; number < step.passes(); ++number) add(step.tasks_of(step.pass(0, number)));
    add(step.ending);
    const std::vector<NodeId> all = placement(0);
    for (const auto& [exchange, count] : counts) {
      std::vector<NodeId> hosts;
      for (const Rank rank : step.ranks_of(exchange.group, 0)) hosts.push_back(all[rank]);
      CollectivePlan plan = step.plan(exchange, hosts);
      plan.repeats = exchange.count;
      step.library.count(plan, hosts, count * ranks / static_cast<double>(hosts.size()), sums);
    }
    if (keys_.pipeline > 1) sums.add(step.message_size(), static_cast<double>(ranks * step.passes()));
    return sums;
  }

  [[nodiscard]] std::map<std::string, double> amounts() const override {
    return {{"flops_per_gpu", step_.value().flops_per_gpu()}};
  }
  [[nodiscard]] const TrainingStep* training_step() const override { return &step_.value(); }

 private:
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    return run_training(step_.value(), std::move(hosts));
  }

  TrainingKeys keys_;
  CollectiveLibrary library_;
  bool merges_layers_;
  std::optional<TrainingStep> step_;
};

KeyErrors training_errors(const network::Parameters& parameters) {
  using enum Algorithm;
  const auto collectives = parameters.read<CollectiveKeys>();
  if (std::ranges::count(std::array{nccl, ring, tree, in_network}, collectives.algorithm) == 0)
    return {{"collective.algorithm", "training takes nccl, ring, tree or in-network"}};
  const KeyErrors found = collectives.errors();
  return found.empty() ? parameters.read<TrainingKeys>().errors() : found;
}

Values training_values(const network::Parameters& parameters, std::size_t hosts) {
  const auto keys = parameters.read<TrainingKeys>();
  return {{"training.data", static_cast<double>(keys.replicas(hosts))},
          {"transformer.feed_forward", static_cast<double>(keys.model.feed_forward)},
          {"transformer.kv_heads", static_cast<double>(keys.model.kv_heads)}};
}

std::map<std::string, double> memory_metric(const network::Parameters& parameters, const Hosts& hosts) {
  const TrainingProgram program(parameters, hosts);
  if (!program.size_errors().empty()) return {};
  return {{"memory_per_gpu", program.training_step()->memory_per_gpu()}};
}

void add_idle_training_keys(const network::Parameters& parameters, IdleKeys& idle) {
  const auto keys = parameters.read<TrainingKeys>();
  idle.unless(keys.expert > 1, "training.expert is above 1", {"transformer.expert_skew"});
  add_idle_reduction_keys(parameters, idle);
}

const Registration<WorkloadKind> training_kind({
    .name = "training",
    .own_keys = declarations_of<TrainingKeys>(),
    .shared_keys = {"placement", "collective.algorithm", "collective.protocol", "collective.launch_time"},
    .load = "training.batch",
    .metrics = {gain({"flops_per_gpu", Unit::flops, "A GPU's matrix products over the step, with those done again"}),
                {"exposed_communication", Unit::seconds,
                 "The time for which a GPU waits for communication, on average"},
                {"memory_per_gpu", Unit::bytes,
                 "Weights, gradients, the optimiser's state and activations, at their peak"}},
    .errors = training_errors,
    .derived_values = training_values,
    .exact_metrics = memory_metric,
    .add_idle_keys = add_idle_training_keys,
    .has_protocols = has_protocols,
    .machine_keys = {"gpu.efficiency", "gpu.memory_efficiency"},
    .make = program_of<TrainingProgram>,
});

}  // namespace
}  // namespace weft
