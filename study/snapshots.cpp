#include "study/snapshots.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/descriptor.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

Descriptor nameless_copy(const Path& file, const Path& source) {
  const Path folder = std::filesystem::temp_directory_path();
  const std::string failure = fmt::format("cannot copy {} into {}, which TMPDIR sets", file.string(), folder.string());
  std::string name = (folder / "weft-XXXXXX").string();
  Descriptor copy(mkostemp(name.data(), O_CLOEXEC), failure);
  unlink(name.c_str());
  read_blocks(source, [&](std::string_view block) { copy.write(block, failure); });
  return copy;
}

}  // namespace

/// The bytes are in a file with no name, so that not even `kill -9` leaves them behind. They are read through a
/// symbolic link of the file's own name, because a reader may choose the format by the extension, or files by a
/// pattern.
class Snapshots::Copy {
 public:
  Copy(const Path& file, const Path& source) : name_(file.filename()) {
    for (const Path& match : files_behind(source)) {
      const Path name = match == source ? name_ : match.filename();
      create_symlink(bytes_.emplace_back(nameless_copy(file, match)).path(), folder_ / name);
    }
  }

  [[nodiscard]] const Path& folder() const { return folder_.path(); }
  [[nodiscard]] Path path() const { return folder_ / name_; }

 private:
  Path name_;
  std::vector<Descriptor> bytes_;
  ScratchFolder folder_;
};

void Snapshots::add(const Path& file, const Path& source) {
  if (!copies_.contains(file)) copies_.emplace(file, std::make_shared<const Copy>(file, source));
}

Path Snapshots::path_of(const Path& file) const {
  const auto found = copies_.find(file);
  return found == copies_.end() ? file : found->second->path();
}

std::string Snapshots::with_original_names(std::string message) const {
  for (const auto& [file, copy] : copies_)
    message = replaced(message, (copy->folder() / "").string(), Path(file).remove_filename().string());
  return message;
}

}  // namespace weft
