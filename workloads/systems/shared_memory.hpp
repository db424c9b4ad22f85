#pragma once

#include "core/systems/shared_memory.hpp"
#include "workloads/memory_trace.hpp"

namespace weft::shared_memory {

/// Refuses a bad trace.
inline void check_trace(const Parameters& parameters, std::size_t nodes) {
  if (parameters.workload == AccessSource::trace)
    read_memory_trace(parameters.trace, nodes, [](const MemoryReference&) {});
}

}  // namespace weft::shared_memory
