#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace weft {

/// A results folder. Everything that weft writes goes through here, and no one else's file is harmed. Several
/// processes may share one.
class Folder {
 public:
  explicit Folder(Path path) : path_(std::move(path)) {}

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path operator/(const Path& name) const { return path_ / name; }

  /// Where weft keeps its own records.
  [[nodiscard]] Path records() const { return path_ / ".weft"; }

  /// Refuses if any of these files is there and was not written by weft.
  void claim(const std::vector<Path>& names) const;

  /// Claims the file first. One of weft's that has been edited since is kept, as `NAME.edited-1.EXT`.
  void write(const Path& name, std::string_view content) const;

  /// The same, but for the last step. Nothing if the file has this content already.
  [[nodiscard]] std::optional<Draft> draft(const Path& name, std::string_view content) const;
  [[nodiscard]] std::optional<Draft> draft(const Path& name, const Writer& write) const;

  /// Removes a file if weft wrote it. One that has been edited since is kept, as `write` keeps it.
  void remove(const Path& name) const;

  /// Whether the file is there, and is weft's.
  [[nodiscard]] bool has_written(const Path& name) const;

  /// Whether the records show that weft wrote this file just as it is.
  [[nodiscard]] bool is_unedited(const Path& name) const;

 private:
  [[nodiscard]] Path receipt(const Path& name) const;
  [[nodiscard]] Path receipt(const Path& name, std::uint64_t hash_of_content) const;

  Path path_;
};

}  // namespace weft
