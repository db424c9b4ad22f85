#pragma once

#include "workloads/collectives/library.hpp"
#include "workloads/training/layer_costs.hpp"

namespace weft {

/// The kinds of parallelism come first.
enum class Cause { tensor, pipeline, data, expert, computing, bubble };
inline constexpr std::array cause_names{"tensor", "pipeline", "data", "expert", "computing", "bubble"};
inline constexpr std::size_t kinds_of_parallelism = 4;

/// What a GPU spends a step on, and sends, in the mean over all GPUs.
struct StepAccount {
  std::array<Seconds, 6> times{};  ///< By cause.
  std::array<Bytes, kinds_of_parallelism> bytes{};

  Seconds& time(Cause cause) { return times.at(static_cast<std::size_t>(cause)); }
  Bytes& sent(Cause kind) { return bytes.at(static_cast<std::size_t>(kind)); }
  void add(const StepAccount& other, double weight);
  [[nodiscard]] Seconds total() const;
  [[nodiscard]] Seconds exposed_communication() const;
  /// The tables `terms` and `parallelism`.
  [[nodiscard]] std::vector<Detail> details() const;
};

/// One step of training, as what each worker does in turn. A worker is the GPUs that share a stage of one replica.
/// The schedule is that of Narayanan et al., "Efficient Large-Scale Language Model Training on GPU Clusters Using
/// Megatron-LM".
struct TrainingStep {
  /// Who takes part in a collective: a worker's GPUs, or else those of equal place in some workers of a stage.
  enum class Group { worker, replicas, experts, copies_of_experts };
  static constexpr std::size_t kinds_of_group = 4;

  /// So many like collectives in a row.
  struct Exchange {
    Group group;
    CollectiveKind kind;
    Bytes size;
    double count = 1;
    bool leaves_experts = false;  ///< Of an all-to-all. Otherwise it goes to them.

    [[nodiscard]] Cause cause() const;
    auto operator<=>(const Exchange&) const = default;
  };

  struct Task {
    enum class Kind {
      compute,
      exchange,
      queue,  ///< An exchange that runs in the background, after those that were queued before.
      await,  ///< Until at most `left` of those remain.
    };
    Kind kind;
    Seconds time = 0;
    Exchange exchange{};
    std::size_t left = 0;
  };
  using Tasks = std::vector<Task>;

  /// A micro-batch on its way through one chunk of layers.
  struct Pass {
    bool is_backward;
    std::size_t micro_batch;
    std::size_t chunk;
  };
  struct Place {
    std::size_t stage;
    std::size_t chunk;
  };

  /// The keys must have no errors on so many GPUs. Unless it `merges_layers`, each collective is a task of its own.
  TrainingStep(const TrainingKeys& given, std::size_t gpus, CollectiveLibrary collectives, bool merges_layers);

  [[nodiscard]] std::size_t workers() const { return replicas * keys.pipeline; }
  [[nodiscard]] std::size_t passes() const { return 2 * micro_batches * keys.interleave; }
  /// The forward passes of a stage before it takes them in turn with backward ones.
  [[nodiscard]] std::size_t warm_up(std::size_t stage) const;
  [[nodiscard]] Pass pass(std::size_t stage, std::size_t number) const;
  /// Where its output goes, if anywhere.
  [[nodiscard]] std::optional<Place> next_place(std::size_t stage, Pass pass) const;
  [[nodiscard]] bool has_input(std::size_t stage, Pass pass) const;
  /// Tells it from the other passes of its stage.
  [[nodiscard]] std::size_t index_of(Pass pass) const;
  [[nodiscard]] const Tasks& tasks_of(Pass pass) const;

  /// Of the workers of the group that this one is in.
  [[nodiscard]] std::size_t first_of(Group group, std::size_t worker) const;
  [[nodiscard]] std::vector<std::size_t> workers_of(Group group, std::size_t worker) const;
  /// Their ranks, in the groups that each run the collective.
  [[nodiscard]] std::vector<Rank> ranks_of(Group group, std::size_t worker) const;
  [[nodiscard]] std::size_t size_of(Group group) const;
  /// Of one of its collectives. `hosts` are those of such ranks. This must outlive the result.
  [[nodiscard]] CollectivePlan plan(const Exchange& exchange, const std::vector<NodeId>& hosts) const;

  /// From a GPU to its like in the next stage.
  [[nodiscard]] Bytes message_size() const { return layer.activations() / static_cast<double>(keys.tensor); }
  [[nodiscard]] double flops_per_gpu() const;
  [[nodiscard]] Bytes memory_per_gpu() const;

  TrainingKeys keys;
  CollectiveLibrary library;
  LayerCosts layer;
  std::size_t replicas;
  std::size_t micro_batches;
  std::size_t layers;  ///< In a chunk.
  Tasks ending;        ///< After the last pass.

 private:
  using Exchanges = std::vector<Exchange>;

  [[nodiscard]] std::size_t stride_of(Group group) const { return group == Group::copies_of_experts ? keys.expert : 1; }
  [[nodiscard]] Exchanges inside_layer(bool is_backward) const;
  /// For the weights, or the gradients, of so many layers.
  [[nodiscard]] Exchanges among_replicas(CollectiveKind kind, std::size_t layer_count) const;
  void add(Tasks& tasks, Task::Kind kind, const Exchanges& exchanges, std::size_t times) const;
  [[nodiscard]] Tasks make_pass(bool is_backward, bool is_outer) const;
  [[nodiscard]] Tasks make_ending() const;

  bool merges_layers_;
  /// Forward and backward, each for the inner micro-batches and for the first or the last.
  std::array<Tasks, 4> passes_;
};

}  // namespace weft
