#include "workloads/training/training_keys.hpp"

#include <fmt/format.h>

namespace weft {
namespace {

constexpr double most_passes = 1e8;

std::size_t count_key(ParameterReader& read, const char* key, const char* preset, double most, const char* help) {
  return read.integer({.key = key, .preset = preset, .range = {1, most}, .role = Role::checked, .help = help});
}

std::optional<std::size_t> optional_count_key(ParameterReader& read, const char* key, const char* absent, double most,
                                              const char* help) {
  return read.optional_integer({.key = key, .range = {1, most}, .absent = absent, .role = Role::checked, .help = help});
}

KeyErrors unless_divides(const char* key, std::size_t divisor, std::size_t whole, const std::string& what) {
  if (whole % divisor == 0) return {};
  return {{key, fmt::format("{} does not divide the {} {}", divisor, whole, what)}};
}

KeyErrors first_of(std::initializer_list<KeyErrors> checks) {
  const auto* found = std::ranges::find_if_not(checks, &KeyErrors::empty);
  return found == checks.end() ? KeyErrors{} : *found;
}

}  // namespace

Transformer Transformer::declare(ParameterReader& read) {
  const std::size_t layers = count_key(read, "transformer.layers", "32", 1e4, "Its layers");
  const std::size_t hidden = count_key(read, "transformer.hidden", "4096", 1e6, "Its hidden size");
  const std::size_t heads = count_key(read, "transformer.heads", "32", 1e4, "Its heads of attention");
  return {
      .layers = layers,
      .hidden = hidden,
      .heads = heads,
      .sequence = count_key(read, "transformer.sequence", "2048", 1e8, "Tokens in a sequence"),
      .vocabulary = count_key(read, "transformer.vocabulary", "51200", 1e8, "Tokens that it knows"),
      .feed_forward =
          optional_count_key(read, "transformer.feed_forward", "", 1e7,
                             "The inner size of a feed-forward block, or of an expert. 4 × hidden if absent")
              .value_or(4 * hidden),
      .is_gated = read.flag({.key = "transformer.gated", .help = "Whether that block has three matrices, as in Llama"}),
      .kv_heads = optional_count_key(read, "transformer.kv_heads", "", 1e4,
                                     "Heads of keys and values. As many as heads if absent")
                      .value_or(heads),
      .experts = count_key(read, "transformer.experts", "1", 1e4, "Feed-forward blocks in each layer"),
      .experts_per_token = count_key(read, "transformer.experts_per_token", "1", 1e4, "Those that a token visits"),
      .expert_skew = read.quantity({.key = "transformer.expert_skew",
                                    .preset = "0",
                                    .range = {0, 10},
                                    .help = "The exponent of Zipf's law by which tokens choose experts. 0 is even"}),
  };
}

TrainingKeys TrainingKeys::declare(ParameterReader& read) {
  return {
      .model = Transformer::declare(read),
      .tensor = count_key(read, "training.tensor", "1", 1e4, "GPUs that share each layer"),
      .pipeline = count_key(read, "training.pipeline", "1", 1e4, "Stages of the pipeline"),
      .data = optional_count_key(read, "training.data", "rest", 1e6, "Replicas of the pipeline. `rest` uses all GPUs"),
      .expert = count_key(read, "training.expert", "1", 1e4, "Replicas that share the experts among them"),
      .batch = count_key(read, "training.batch", "1024", 1e8, "Sequences in a step, over all replicas"),
      .micro_batch = count_key(read, "training.micro_batch", "1", 1e6, "Sequences in one pass through a stage"),
      .interleave = count_key(read, "training.interleave", "1", 1e4, "Chunks of layers in each stage"),
      .recompute =
          read.choice<Recompute>({.key = "training.recompute",
                                  .preset = "full",
                                  .choices = {"full", "selective", "none"},
                                  .help = "What a backward pass computes again: its layers, or only their attention"}),
      .is_sequence_parallel = read.flag(
          {.key = "training.sequence_parallel", .help = "Whether a layer's GPUs also share its norms and dropouts"}),
      .has_flash_attention =
          read.flag({.key = "training.flash_attention", .help = "Whether the scores of attention stay out of memory"}),
      .shard = read.choice<Shard>({.key = "training.shard",
                                   .preset = "none",
                                   .choices = {"none", "optimiser", "all"},
                                   .help = "What the replicas share out: the optimiser's state, or the weights too"}),
      .overlaps = read.flag({.key = "training.overlap",
                             .help = "Whether computing goes on while a stage sends, and while the replicas exchange"}),
      .gpu = Gpu::declare(read),
  };
}

KeyErrors TrainingKeys::errors() const {
  if (model.experts_per_token > model.experts)
    return {{"transformer.experts_per_token", fmt::format("is more than the {} experts", model.experts)}};
  if (interleave > 1 && pipeline == 1) return {{"training.interleave", "needs a pipeline of 2 stages or more"}};
  return first_of({unless_divides("transformer.kv_heads", model.kv_heads, model.heads, "heads"),
                   unless_divides("training.tensor", tensor, model.heads, "heads"),
                   unless_divides("training.tensor", tensor, model.kv_heads, "heads of keys and values"),
                   unless_divides("training.pipeline", pipeline, model.layers, "layers"),
                   unless_divides("training.interleave", interleave, model.layers / pipeline, "layers of a stage"),
                   unless_divides("training.expert", expert, model.experts, "experts")});
}

KeyErrors TrainingKeys::errors_on(std::size_t gpus) const {
  const std::size_t each = tensor * pipeline;
  if (!data && (gpus < each || gpus % each != 0))
    return {{pipeline > 1 ? "training.pipeline" : "training.tensor",
             fmt::format("tensor × pipeline is {}, which does not divide the {} GPUs{}", each, gpus,
                         gpus > each ? "; training.data can leave some unused" : "")}};
  const std::size_t copies = replicas(gpus);
  if (batch % (copies * micro_batch) != 0)
    return {{"training.batch", fmt::format("{} sequences do not split into micro-batches of {} among {} replicas; take "
                                           "a multiple of {}",
                                           batch, micro_batch, copies, copies * micro_batch)}};
  const std::size_t micro_batches = batch / (copies * micro_batch);
  if (interleave > 1 && micro_batches % pipeline != 0)
    return {
        {"training.interleave", fmt::format("needs the {} micro-batches of a replica to be a multiple of the {} stages",
                                            micro_batches, pipeline)}};
  if (const double passes =
          2 * static_cast<double>(copies * micro_batches) * static_cast<double>(pipeline * interleave);
      passes > most_passes)
    return {{"training.batch", fmt::format("gives {:.0f} passes, and the limit is {:.0f}", passes, most_passes)}};
  return unless_divides("training.expert", expert, copies, "replicas");
}

}  // namespace weft
