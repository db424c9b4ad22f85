#pragma once

#include <optional>

#include "core/descriptor.hpp"

namespace weft {

/// Lets in one process for writing, or any number for reading, and waits its turn. It ends with this object, or with
/// the process however that ends.
class FileLock {
 public:
  enum class Use { reading, writing };

  /// Only a writer makes the lock's file, so reading works in a folder that cannot be changed.
  FileLock(const Path& path, Use use);

 private:
  std::optional<Descriptor> file_;
};

}  // namespace weft
