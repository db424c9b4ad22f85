#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace weft {

/// Private copies of the user's files, so that an edit during a run changes nothing. This process and its children can
/// read a copy for as long as any `Snapshots` holds it.
class Snapshots {
 public:
  /// Copies the bytes of `source` to stand for `file`. Does nothing if `file` has a copy already. Both may
  /// stand for several files, as in `files_behind`.
  void add(const Path& file, const Path& source);

  /// Where to read a file: its copy if it has one, or else the file itself.
  [[nodiscard]] Path path_of(const Path& file) const;

  /// The message with the path of each copy replaced by the name of the user's file.
  [[nodiscard]] std::string with_original_names(std::string message) const;

  /// Runs `read`, and makes what it refuses name the user's files.
  template <class Read>
  auto naming_originals(const Read& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      throw InputError(with_original_names(error.what()));
    }
  }

 private:
  class Copy;

  std::map<Path, std::shared_ptr<const Copy>> copies_;
};

}  // namespace weft
