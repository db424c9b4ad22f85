// docs/reference/training.md lists the bytes that are counted here.

#include "workloads/training/layer_costs.hpp"

#include <cmath>
#include <numeric>

namespace weft {
namespace {

// In bytes for each weight.
constexpr Bytes weight_and_gradient = 4;
constexpr Bytes optimiser_state = 12;
constexpr Bytes gradient_accumulation = 12;
constexpr Bytes optimiser_update = 30;

/// The experts are dealt out in turn, from the most popular down. None gets a token twice.
std::vector<double> loads_by_zipf(const TrainingKeys& keys) {
  const auto popularity = [&](std::size_t expert) { return std::pow(expert + 1, -keys.model.expert_skew); };
  std::vector<double> from_here(keys.model.experts + 1);
  for (std::size_t expert = keys.model.experts; expert-- > 0;)
    from_here[expert] = from_here[expert + 1] + popularity(expert);
  std::vector<double> loads(keys.expert);
  auto visits_left = static_cast<double>(keys.model.experts_per_token);
  for (std::size_t expert = 0; expert < keys.model.experts; ++expert) {
    const Ratio of_tokens = std::min(1.0, visits_left * popularity(expert) / from_here[expert]);
    loads[expert % keys.expert] += of_tokens;
    visits_left -= of_tokens;
  }
  const double mean = std::reduce(loads.begin(), loads.end()) / static_cast<double>(loads.size());
  for (double& load : loads) load /= mean;
  return loads;
}

}  // namespace

LayerCosts::LayerCosts(const TrainingKeys& keys) : expert_loads(loads_by_zipf(keys)), keys_(keys) {}

double LayerCosts::attention_weights() const { return (2 + 2 * kv_share_) * hidden_ * hidden_ / tensor_; }

double LayerCosts::block_weights() const {
  return (keys_.model.is_gated ? 3 : 2) * hidden_ * static_cast<double>(keys_.model.feed_forward) / tensor_;
}

double LayerCosts::embedding_weights() const { return hidden_ * static_cast<double>(keys_.model.vocabulary) / tensor_; }

double LayerCosts::dense_weights() const {
  const double blocks = keys_.expert > 1 ? 0 : static_cast<double>(keys_.model.experts);
  return attention_weights() + blocks * block_weights() + embedding_weights() / layers_;
}

double LayerCosts::expert_weights() const {
  const std::size_t blocks = keys_.expert > 1 ? keys_.model.experts / keys_.expert : 0;
  return static_cast<double>(blocks) * block_weights();
}

LayerCosts::Work LayerCosts::attention_core() const {
  return {4 * tokens_ * static_cast<double>(keys_.model.sequence) * hidden_ / tensor_,
          keys_.has_flash_attention ? 0 : 13 * scores_};
}

LayerCosts::Work LayerCosts::layer(double expert_load) const {
  const double visits = static_cast<double>(keys_.model.experts_per_token) * expert_load;
  const Bytes norms_and_dropouts = 22 * tokens_ * hidden_ * unshared_;
  const Bytes nonlinearity = (keys_.model.is_gated ? 6 : 4) * tokens_ * inner_ * expert_load;
  return {2 * tokens_ * (attention_weights() + visits * block_weights()) + attention_core().flops,
          norms_and_dropouts + nonlinearity + attention_core().bytes};
}

LayerCosts::Work LayerCosts::logits() const { return {2 * tokens_ * embedding_weights() / layers_}; }

LayerCosts::Work LayerCosts::recomputed(double expert_load) const {
  if (keys_.recompute == Recompute::none) return {};
  return keys_.recompute == Recompute::full ? layer(expert_load) : attention_core();
}

// All wait for the busiest expert's GPU, which is the first.
Seconds LayerCosts::forward_time() const { return time_of(layer(expert_loads.front())) + time_of(logits()); }

Seconds LayerCosts::backward_time() const {
  return 2 * forward_time() + time_of(recomputed(expert_loads.front())) +
         time_of({.bytes = gradient_accumulation * (dense_weights() + expert_weights())});
}

double LayerCosts::flops() const { return 3 * (layer(1).flops + logits().flops) + recomputed(1).flops; }

double LayerCosts::own_share(std::size_t replicas) const {
  return (dense_weights() + expert_weights() * static_cast<double>(keys_.expert)) /
         (dense_weights() + expert_weights()) / static_cast<double>(replicas);
}

Seconds LayerCosts::optimiser_time(std::size_t replicas) const {
  const Ratio share = keys_.shard == Shard::none ? 1 : own_share(replicas);
  return time_of({.bytes = optimiser_update * (dense_weights() + expert_weights()) * share});
}

Bytes LayerCosts::kept_activations(bool keeps_scores) const {
  const Bytes attention = (4 + 4 * kv_share_) * hidden_ / tensor_;
  const Bytes block = (keys_.model.is_gated ? 6 : 4) * inner_ * expert_loads.front();
  return tokens_ * (10 * hidden_ * unshared_ + attention + block) +
         (keeps_scores && !keys_.has_flash_attention ? 5 * scores_ : 0);
}

Bytes LayerCosts::memory(std::size_t replicas, std::size_t passes) const {
  const double per_layer = dense_weights() + expert_weights() - embedding_weights() / layers_;
  const double stage = layers_ / static_cast<double>(keys_.pipeline);
  const Ratio share = own_share(replicas);
  const Bytes per_weight = weight_and_gradient * (keys_.shard == Shard::all ? share : 1) +
                           optimiser_state * (keys_.shard == Shard::none ? 1 : share);
  const Bytes gathered = keys_.shard == Shard::all ? weight_and_gradient * per_layer : 0;
  const Bytes kept = keys_.recompute == Recompute::full ? activations() * unshared_
                                                        : kept_activations(keys_.recompute == Recompute::none);
  const Bytes working = keys_.recompute == Recompute::full ? kept_activations(true) : 0;
  return per_weight * (stage * per_layer + embedding_weights()) + gathered + working +
         kept * static_cast<double>(passes) * stage / static_cast<double>(keys_.interleave);
}

}  // namespace weft
