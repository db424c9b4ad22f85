#include "workloads/training/training_step.hpp"

#include <numeric>

namespace weft {

void StepAccount::add(const StepAccount& other, double weight) {
  for (std::size_t cause = 0; cause < times.size(); ++cause) times.at(cause) += weight * other.times.at(cause);
  for (std::size_t kind = 0; kind < bytes.size(); ++kind) bytes.at(kind) += weight * other.bytes.at(kind);
}

Seconds StepAccount::total() const { return std::reduce(times.begin(), times.end()); }

Seconds StepAccount::exposed_communication() const {
  return std::reduce(times.begin(), times.begin() + kinds_of_parallelism);
}

std::vector<Detail> StepAccount::details() const {
  std::vector<Detail> rows;
  for (std::size_t place = 0; place < times.size(); ++place) {
    const std::size_t cause = (place + kinds_of_parallelism) % times.size();
    // What rounding leaves over is no cause.
    rows.push_back({tables::terms, cause_names.at(cause), "time", Unit::seconds,
                    times.at(cause) > 1e-9 * total() ? times.at(cause) : 0});
  }
  for (std::size_t kind = 0; kind < bytes.size(); ++kind)
    rows.push_back({tables::parallelism, cause_names.at(kind), "bytes", Unit::bytes, bytes.at(kind)});
  return rows;
}

Cause TrainingStep::Exchange::cause() const {
  if (group == Group::worker) return Cause::tensor;
  return group == Group::experts ? Cause::expert : Cause::data;
}

TrainingStep::TrainingStep(const TrainingKeys& given, std::size_t gpus, CollectiveLibrary collectives,
                           bool merges_layers)
    : keys(given),
      library(collectives),
      layer(keys),
      replicas(keys.replicas(gpus)),
      micro_batches(keys.batch / (replicas * keys.micro_batch)),
      layers(keys.model.layers / (keys.pipeline * keys.interleave)),
      merges_layers_(merges_layers),
      passes_{make_pass(false, false), make_pass(false, true), make_pass(true, false), make_pass(true, true)} {
  ending = make_ending();
  if (library.pieces == Pieces::long_flows) library.pieces = Pieces::few_long_flows;
}

std::size_t TrainingStep::warm_up(std::size_t stage) const {
  const std::size_t later = keys.pipeline - 1 - stage;
  return std::min(passes() / 2, keys.interleave == 1 ? later : 2 * later + (keys.interleave - 1) * keys.pipeline);
}

TrainingStep::Pass TrainingStep::pass(std::size_t stage, std::size_t number) const {
  const std::size_t first = warm_up(stage);
  const bool is_cooling = number >= passes() - first;
  const bool is_backward = is_cooling || (number >= first && (number - first) % 2 == 1);
  std::size_t count = number;  // Of the earlier passes in its direction.
  if (is_cooling)
    count = number - passes() / 2;
  else if (number >= first)
    count = (number - first) / 2 + (is_backward ? 0 : first);
  // As many micro-batches as there are stages go through one chunk, and then through the next.
  const std::size_t round = count / keys.pipeline;
  const std::size_t chunk = round % keys.interleave;
  return {is_backward, round / keys.interleave * keys.pipeline + count % keys.pipeline,
          is_backward ? keys.interleave - 1 - chunk : chunk};
}

std::optional<TrainingStep::Place> TrainingStep::next_place(std::size_t stage, Pass pass) const {
  const std::size_t depth = pass.chunk * keys.pipeline + stage;
  if (depth == (pass.is_backward ? 0 : keys.pipeline * keys.interleave - 1)) return {};
  const std::size_t next = pass.is_backward ? depth - 1 : depth + 1;
  return Place{next % keys.pipeline, next / keys.pipeline};
}

bool TrainingStep::has_input(std::size_t stage, Pass pass) const {
  pass.is_backward = !pass.is_backward;
  return next_place(stage, pass).has_value();
}

std::size_t TrainingStep::index_of(Pass pass) const {
  return 2 * (pass.micro_batch * keys.interleave + pass.chunk) + (pass.is_backward ? 1 : 0);
}

const TrainingStep::Tasks& TrainingStep::tasks_of(Pass pass) const {
  const bool is_outer = pass.micro_batch == (pass.is_backward ? micro_batches - 1 : 0);
  return passes_.at((pass.is_backward ? 2U : 0U) + (is_outer ? 1U : 0U));
}

std::size_t TrainingStep::size_of(Group group) const {
  switch (group) {
    case Group::worker: return keys.tensor;
    case Group::replicas: return replicas;
    case Group::experts: return keys.expert;
    case Group::copies_of_experts: break;
  }
  return replicas / keys.expert;
}

std::size_t TrainingStep::first_of(Group group, std::size_t worker) const {
  if (group == Group::worker) return worker;
  return worker - worker / stride_of(group) % size_of(group) * stride_of(group);
}

std::vector<std::size_t> TrainingStep::workers_of(Group group, std::size_t worker) const {
  std::vector<std::size_t> members(group == Group::worker ? 1 : size_of(group));
  const std::size_t first = first_of(group, worker);
  for (std::size_t place = 0; place < members.size(); ++place) members[place] = first + place * stride_of(group);
  return members;
}

std::vector<Rank> TrainingStep::ranks_of(Group group, std::size_t worker) const {
  const std::vector<std::size_t> members = workers_of(group, worker);
  std::vector<Rank> ranks;
  ranks.reserve(members.size() * keys.tensor);
  for (std::size_t place = 0; place < keys.tensor; ++place)
    for (const std::size_t member : members) ranks.push_back(static_cast<Rank>(member * keys.tensor + place));
  return ranks;
}

CollectivePlan TrainingStep::plan(const Exchange& exchange, const std::vector<NodeId>& hosts) const {
  CollectivePlanner planner = library.planner(exchange.kind, static_cast<Rank>(size_of(exchange.group)), exchange.size);
  if (planner.each.algorithm == Algorithm::pairwise) planner.each.algorithm = Algorithm::all_at_once;
  CollectivePlan result = planner.plan(hosts);
  result.is_pipelined = true;
  if (exchange.group == Group::experts)
    result.weight = [this, leaves = exchange.leaves_experts](Rank from, Rank to) {
      return layer.expert_loads[leaves ? from : to];
    };
  return result;
}

double TrainingStep::flops_per_gpu() const {
  return layer.flops() * static_cast<double>(layers * keys.interleave * micro_batches);
}

Bytes TrainingStep::memory_per_gpu() const { return layer.memory(replicas, std::min(passes() / 2, warm_up(0) + 1)); }

TrainingStep::Exchanges TrainingStep::inside_layer(bool is_backward) const {
  using enum CollectiveKind;
  const double times = is_backward && keys.recompute == Recompute::full ? 2 : 1;
  const Bytes size = layer.activations();
  const Bytes routed = message_size() * static_cast<double>(keys.model.experts_per_token);
  Exchanges all{{Group::experts, all_to_all, routed, times}, {Group::experts, all_to_all, routed, times, true}};
  for (const CollectiveKind kind :
       keys.is_sequence_parallel ? std::vector{all_gather, reduce_scatter} : std::vector{all_reduce})
    all.push_back({Group::worker, kind, size, 2 * times});
  std::erase_if(all, [&](const Exchange& exchange) { return size_of(exchange.group) == 1; });
  return all;
}

TrainingStep::Exchanges TrainingStep::among_replicas(CollectiveKind kind, std::size_t layer_count) const {
  const Bytes each = 2 * static_cast<double>(layer_count);
  Exchanges all{{Group::replicas, kind, each * layer.dense_weights()},
                {Group::copies_of_experts, kind, each * layer.expert_weights()}};
  std::erase_if(all, [&](const Exchange& exchange) { return size_of(exchange.group) == 1 || exchange.size == 0; });
  return all;
}

void TrainingStep::add(Tasks& tasks, Task::Kind kind, const Exchanges& exchanges, std::size_t times) const {
  for (Exchange exchange : exchanges) {
    const double count = exchange.count * static_cast<double>(times);
    exchange.count = merges_layers_ ? count : 1;
    if (times > 0) tasks.insert(tasks.end(), static_cast<std::size_t>(count / exchange.count), {kind, 0, exchange});
  }
}

TrainingStep::Tasks TrainingStep::make_pass(bool is_backward, bool is_outer) const {
  using enum Task::Kind;
  const bool is_sharded = keys.shard == Shard::all;
  const bool takes_turn = is_sharded || (keys.overlaps && is_outer);
  Exchanges weights;
  Exchanges gradients;
  if (is_sharded || (takes_turn && !is_backward && keys.shard == Shard::optimiser))
    weights = among_replicas(CollectiveKind::all_gather, 1);
  if (takes_turn && is_backward)
    gradients =
        among_replicas(keys.shard == Shard::none ? CollectiveKind::all_reduce : CollectiveKind::reduce_scatter, 1);

  // With overlap, only the first layer waits for its weights, and only the last one's gradients follow the pass.
  const std::size_t hidden = keys.overlaps ? layers - 1 : 0;
  Tasks tasks;
  add(tasks, queue, weights, layers - hidden);
  if (!weights.empty()) tasks.push_back({await});
  add(tasks, queue, weights, hidden);
  const std::size_t before_gradients = tasks.size();
  add(tasks, queue, gradients, hidden);
  const std::size_t queued_gradients = tasks.size() - before_gradients;
  const std::size_t at_once = merges_layers_ ? layers : 1;
  for (std::size_t done = 0; done < layers; done += at_once) {
    tasks.push_back(
        {compute, static_cast<double>(at_once) * (is_backward ? layer.backward_time() : layer.forward_time())});
    add(tasks, exchange, inside_layer(is_backward), at_once);
  }
  if (!weights.empty()) tasks.push_back({.kind = await, .left = queued_gradients});
  add(tasks, queue, gradients, layers - hidden);
  if (!gradients.empty() && !keys.overlaps) tasks.push_back({await});
  return tasks;
}

TrainingStep::Tasks TrainingStep::make_ending() const {
  using enum Task::Kind;
  const std::size_t stage = layers * keys.interleave;
  const std::size_t times = keys.overlaps || keys.shard == Shard::all ? 0 : 1;
  const bool is_shared = keys.shard == Shard::optimiser;
  Tasks tasks;
  add(tasks, queue, among_replicas(is_shared ? CollectiveKind::reduce_scatter : CollectiveKind::all_reduce, stage),
      times);
  tasks.insert(tasks.end(), {{await}, {compute, static_cast<double>(stage) * layer.optimiser_time(replicas)}});
  add(tasks, queue, among_replicas(CollectiveKind::all_gather, stage), is_shared ? times : 0);
  tasks.push_back({await});
  return tasks;
}

}  // namespace weft
