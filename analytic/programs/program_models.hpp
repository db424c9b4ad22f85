#pragma once

#include "core/systems/network.hpp"
#include "platforms/fabric.hpp"
#include "workloads/ranks/program.hpp"

// The models of a workload that ends. docs/theory/workload-models.md derives them.

namespace weft::network {

/// The α-β cost: every message takes α and its size over β, and meets no other.
[[nodiscard]] Prediction alpha_beta(const Parameters& parameters, const Fabric& fabric, const Program& program);

/// Adds each message's own path, and the channel that it shares most.
[[nodiscard]] Prediction along_paths(const Parameters& parameters, const Fabric& fabric, const Program& program);

}  // namespace weft::network
