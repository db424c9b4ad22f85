#include "core/snapshot.hpp"

#include <cstdlib>
#include <ranges>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace weft {
namespace {

/// One list for the process, like the file system that it stands in for. So no reader can miss it.
std::vector<const Snapshot*>& living_snapshots() {
  static std::vector<const Snapshot*> snapshots;
  return snapshots;
}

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

Snapshot::Snapshot(Path file, const Path& copy) : file_(std::move(file)), copy_(nameless_copy(file_, copy)) {
  living_snapshots().push_back(this);
}

Snapshot::~Snapshot() { std::erase(living_snapshots(), this); }

Path Snapshot::bytes_of(const Path& file) {
  for (const Snapshot* snapshot : living_snapshots() | std::views::reverse)
    if (snapshot->file_ == file) return snapshot->copy_.path();
  return file;
}

}  // namespace weft
