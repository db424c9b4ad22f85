#pragma once

#include "analytic/model.hpp"
#include "core/systems/shared_memory.hpp"

namespace weft::shared_memory {

/// Taniguchi's semi-Markov chains.
[[nodiscard]] Curve published(const Parameters& parameters, const Fabric& fabric);
/// A Markov chain on the state of one line, and the protocol's own times.
[[nodiscard]] Curve refined(const Parameters& parameters, const Fabric& fabric);

/// Eq. 27.
[[nodiscard]] inline double mips(const Parameters& parameters, std::size_t nodes, Seconds access_time) {
  return 1e-6 * static_cast<double>(nodes) * parameters.instructions() / (parameters.private_work() + access_time);
}

}  // namespace weft::shared_memory
