#pragma once

#include "core/descriptor.hpp"

namespace weft {

/// A file's bytes as they are now. While this lives, `open_for_reading` gives them to this process and its children
/// whatever happens to the file, and messages go on naming the file. The copy is on the disk of the temporary folder
/// and has no name, so not even `kill -9` leaves it behind.
class Snapshot {
 public:
  explicit Snapshot(const Path& file) : Snapshot(file, file) {}
  /// Takes the bytes from a copy that was made earlier.
  Snapshot(Path file, const Path& copy);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  /// Where the bytes of a file are: in its newest snapshot, or else in the file itself.
  [[nodiscard]] static Path bytes_of(const Path& file);

 private:
  Path file_;
  Descriptor copy_;
};

}  // namespace weft
