#pragma once

#include "workloads/training/training_keys.hpp"

namespace weft {

/// What one layer of a transformer asks of one GPU, for one micro-batch. Numbers have 16 bits. The counts of flops and
/// of activations are those of Korthikanti et al., "Reducing Activation Recomputation in Large Transformer Models".
class LayerCosts {
 public:
  explicit LayerCosts(const TrainingKeys& keys);

  // Each has its share of the last layer, which finds the logits.
  [[nodiscard]] Seconds forward_time() const;
  [[nodiscard]] Seconds backward_time() const;
  /// Of both, with what is computed again, on a GPU with the mean load.
  [[nodiscard]] double flops() const;

  /// The whole tensor that passes from layer to layer.
  [[nodiscard]] Bytes activations() const { return 2 * tokens_ * hidden_; }
  // Counts of the GPU's own. The embedding has its share among the first.
  [[nodiscard]] double dense_weights() const;
  [[nodiscard]] double expert_weights() const;
  [[nodiscard]] Seconds optimiser_time(std::size_t replicas) const;
  /// The peak of a GPU of the first stage, which holds so many forward passes at once.
  [[nodiscard]] Bytes memory(std::size_t replicas, std::size_t passes) const;

  /// By place in a group that shares the experts: its tokens over the mean.
  std::vector<double> expert_loads;

 private:
  struct Work {
    double flops = 0;
    Bytes bytes = 0;
  };

  [[nodiscard]] Work attention_core() const;
  [[nodiscard]] Work layer(double expert_load) const;
  [[nodiscard]] Work logits() const;
  [[nodiscard]] Work recomputed(double expert_load) const;
  [[nodiscard]] Seconds time_of(Work work) const { return keys_.gpu.time_of(work.flops, work.bytes); }
  [[nodiscard]] double attention_weights() const;
  [[nodiscard]] double block_weights() const;
  [[nodiscard]] double embedding_weights() const;
  /// Of the weights, once the replicas have shared them out.
  [[nodiscard]] double own_share(std::size_t replicas) const;
  /// For the backward pass, if nothing but the scores is computed again.
  [[nodiscard]] Bytes kept_activations(bool keeps_scores) const;

  TrainingKeys keys_;
  double tokens_ = static_cast<double>(keys_.micro_batch) * static_cast<double>(keys_.model.sequence);
  double hidden_ = static_cast<double>(keys_.model.hidden);
  double layers_ = static_cast<double>(keys_.model.layers);
  double tensor_ = static_cast<double>(keys_.tensor);
  double unshared_ = keys_.is_sequence_parallel ? 1 / tensor_ : 1;  ///< Its part of the norms and dropouts.
  double scores_ = tokens_ * static_cast<double>(keys_.model.sequence * keys_.model.heads) / tensor_;
  /// The inner values of the feed-forward blocks that a token visits.
  double inner_ = static_cast<double>(keys_.model.feed_forward * keys_.model.experts_per_token) / tensor_;
  double kv_share_ = static_cast<double>(keys_.model.kv_heads) / static_cast<double>(keys_.model.heads);
};

}  // namespace weft
