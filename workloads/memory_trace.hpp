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

/// Streams a file of `processor r|w hex-address` lines. Refuses a bad line, and a file with no reference.
void read_memory_trace(const Path& file, std::size_t processors,
                       const std::function<void(const MemoryReference&)>& take);

}  // namespace weft
