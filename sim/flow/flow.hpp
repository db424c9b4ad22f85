#pragma once

#include "sim/switching/switching.hpp"

namespace weft {

struct FlowDesign {
  Seconds switch_delay;
  bool sprays;
  bool solves_plainly;
  bool counts_throughput = true;
};

/// Messages as fluids that share channels max-min fairly. docs/reference/flow.md has its rules. The timing must outlive
/// it.
[[nodiscard]] std::unique_ptr<Switching> flow_switching(const Timing& timing, const FlowDesign& design);

}  // namespace weft
