#pragma once

#include "core/description.hpp"
#include "workloads/training/gpu.hpp"

namespace weft {

struct Transformer {
  std::size_t layers;
  std::size_t hidden;
  std::size_t heads;
  std::size_t sequence;
  std::size_t vocabulary;
  std::size_t feed_forward;
  bool is_gated;
  std::size_t kv_heads;
  std::size_t experts;
  std::size_t experts_per_token;
  double expert_skew;

  static Transformer declare(ParameterReader& read);
};

enum class Recompute { full, selective, none };
enum class Shard { none, optimiser, all };

/// The keys of `workload: training`.
struct TrainingKeys {
  Transformer model;
  std::size_t tensor;
  std::size_t pipeline;
  std::optional<std::size_t> data;
  std::size_t expert;
  std::size_t batch;
  std::size_t micro_batch;
  std::size_t interleave;
  Recompute recompute;
  bool is_sequence_parallel;
  bool has_flash_attention;
  Shard shard;
  bool overlaps;
  Gpu gpu;

  static TrainingKeys declare(ParameterReader& read);

  /// The degree of data parallelism, where so many GPUs may be used.
  [[nodiscard]] std::size_t replicas(std::size_t gpus) const { return data.value_or(gpus / (tensor * pipeline)); }
  /// Why the degrees do not fit the transformer.
  [[nodiscard]] KeyErrors errors() const;
  /// Why they do not fit the batch, or so many GPUs.
  [[nodiscard]] KeyErrors errors_on(std::size_t gpus) const;
};

}  // namespace weft
