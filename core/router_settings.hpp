#pragma once

#include <algorithm>
#include <cstdint>

#include "core/parameter.hpp"

namespace weft {

enum class Allocator { islip, separable };
enum class StageTiming { pipelined, batched };

/// The keys under `router`.
struct RouterSettings {
  // The pipeline's stages, in steps of the router's own clock.
  std::int64_t routing;
  std::int64_t vc_allocation;
  std::int64_t switch_allocation;
  std::int64_t traversal;
  StageTiming stages;

  std::int64_t credit_delay;  ///< In cycles.
  Allocator vc_allocator;
  Allocator switch_allocator;
  std::size_t vc_passes;
  std::size_t switch_passes;
  std::uint32_t input_speedup;
  std::uint32_t output_speedup;
  double internal_speedup;  ///< Steps per cycle.
  bool holds_switch;
  bool waits_for_tail_credit;

  static RouterSettings declare(ParameterReader& read);

  /// The steps that a header takes through an empty router.
  [[nodiscard]] std::int64_t pipeline() const { return routing + vc_allocation + switch_allocation + traversal; }
  /// Whether a stage can hold up the router's other packets. One of a single step cannot.
  [[nodiscard]] bool has_batches() const {
    return stages == StageTiming::batched && std::max({routing, vc_allocation, switch_allocation, traversal}) > 1;
  }
};

}  // namespace weft
