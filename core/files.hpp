#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weft {

using Path = std::filesystem::path;

/// Refuses, with the cause, a file that cannot be read.
[[nodiscard]] std::ifstream open_for_reading(const Path& path);

/// The files whose names fit the last part of the pattern, in any order.
[[nodiscard]] std::vector<Path> matches_of(const Path& pattern);

/// The files that a path stands for. With a `*` in its last part, those are all that match, in the order of the numbers
/// in their names, and it is refused if there is none.
[[nodiscard]] std::vector<Path> files_matching(const Path& path);

/// The files that an index lists, one to a line. Empty if its first line names no file, and so it is no index. Each is
/// looked for beside the index, then in its own folder beside the index, and then where the line says.
[[nodiscard]] std::vector<Path> files_listed_in(const Path& index);

/// All that a reader may open for a path: `files_matching`, and if that is one index, the files that it lists.
[[nodiscard]] std::vector<Path> files_behind(const Path& path);

/// Refuses a file of more than `limit` bytes.
void check_size(const Path& path, std::size_t limit);

/// Refuses a file of more than `limit` bytes without reading it all.
[[nodiscard]] std::string read_file(const Path& path, std::size_t limit = std::size_t{1} << 30U);

/// Passes on a file of any size, piece by piece.
void read_blocks(const Path& path, const std::function<void(std::string_view)>& take);

/// `stable_hash` of its content.
[[nodiscard]] std::uint64_t hash_of_file(const Path& path);

/// Writes a file's content, which may be too large to hold.
using Writer = std::function<void(std::ostream&)>;

/// The next content of a file, written in full under another name. It is removed unless it is committed.
class Draft {
 public:
  /// The draft is made in `drafts`, or else beside the file. Makes the folders on the way.
  Draft(Path file, const Writer& write, const Path& drafts = {});
  Draft(Draft&& other) noexcept : file_(std::move(other.file_)), draft_(std::exchange(other.draft_, {})) {}
  Draft& operator=(Draft&&) = delete;
  ~Draft();

  [[nodiscard]] const Path& path() const { return draft_; }
  /// Readers see the old file or the whole new one, never a part.
  void commit();

 private:
  Path file_;
  Path draft_;
};

/// By way of a draft.
void write_file(const Path& path, std::string_view content);

/// A new folder, by default under the system's temporary one, which is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  explicit ScratchFolder(const Path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

/// A text file, a line at a time, with any line ending and without its byte-order mark.
class LineReader {
 public:
  explicit LineReader(const Path& path) : path_(path), file_(open_for_reading(path)) {}

  /// False at the end. The line stays valid until the next call.
  bool next(std::string_view& line);

  /// "file:line" of the last line read.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

 private:
  Path path_;
  std::ifstream file_;
  std::string line_;
  std::size_t line_number_ = 0;
};

}  // namespace weft
