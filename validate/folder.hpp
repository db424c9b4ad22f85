#pragma once

#include <string_view>

#include "core/files.hpp"

namespace weft {

/// A results folder. Everything that weft writes goes through here.
class Folder {
 public:
  explicit Folder(Path path) : path_(std::move(path)) {}

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path operator/(const Path& name) const { return path_ / name; }

  void write(const Path& name, std::string_view content) const { write_file(path_ / name, content); }

 private:
  Path path_;
};

}  // namespace weft
