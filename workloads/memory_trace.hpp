#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/files.hpp"

namespace weft {

struct MemoryReference {
  std::size_t processor;
  bool is_write;
  std::uint64_t address;
};

/// Streams a trace: lines of `processor r|w address`, or one processor's trace in the format of Lackey, Dinero or
/// `pinatrace`, or as `r|w address`. Instruction fetches are left out. A path with a `*` names one file for each
/// processor, and these take turns. Refuses a bad line, and a file with no reference.
void read_memory_trace(const Path& file, std::size_t processors,
                       const std::function<void(const MemoryReference&)>& take);

}  // namespace weft
