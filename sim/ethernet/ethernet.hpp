#pragma once

#include "sim/ethernet/design.hpp"
#include "sim/switching/switching.hpp"

namespace weft::ethernet {

/// Hosts that send over connections, and Ethernet between them. docs/reference/ethernet.md has its rules. On servers,
/// it starts and ends at the NICs. The timing must outlive it.
[[nodiscard]] std::unique_ptr<Switching> between_nics(const Timing& timing, const Design& design);

/// The same from GPU to GPU. A message also crosses the links inside its servers, as a fluid, and ends with the later
/// of the two.
[[nodiscard]] std::unique_ptr<Switching> between_gpus(const Timing& timing, const Design& design);

}  // namespace weft::ethernet
