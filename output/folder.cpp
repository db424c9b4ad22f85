#include "output/folder.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

void keep_as_edited(const Path& file) {
  Path kept;
  for (int number = 1; kept.empty() || exists(kept); ++number)
    kept = Path(file).replace_extension(fmt::format("edited-{}{}", number, file.extension().string()));
  rename(file, kept);
}

}  // namespace

// A receipt is made before its file and never removed, so a crash or a second process cannot find a file without one.
Path Folder::receipt(const Path& name) const {
  return records() / "written" / fmt::format("{:016x}", stable_hash(name.string()));
}

Path Folder::receipt(const Path& name, std::uint64_t hash_of_content) const {
  return receipt(name) += fmt::format("-{:016x}", hash_of_content);
}

void Folder::claim(const std::vector<Path>& names) const {
  if (exists(path_) && !is_directory(path_))
    refuse("{}: is a file, and results need a folder; choose another with -o", path_.string());
  for (const Path& name : names)
    if (exists(symlink_status(path_ / name)) && !exists(receipt(name)))
      refuse("{}: weft did not write this file, and will not overwrite it; move it, or choose another folder with -o",
             (path_ / name).string());
}

bool Folder::has_written(const Path& name) const {
  return is_regular_file(symlink_status(path_ / name)) && exists(receipt(name));
}

bool Folder::is_unedited(const Path& name) const { return exists(receipt(name, hash_of_file(path_ / name))); }

void Folder::write(const Path& name, std::string_view content) const {
  if (auto next = draft(name, content)) next->commit();
}

void Folder::remove(const Path& name) const {
  if (!has_written(name)) return;
  if (is_unedited(name))
    std::filesystem::remove(path_ / name);
  else
    keep_as_edited(path_ / name);
}

std::optional<Draft> Folder::draft(const Path& name, std::string_view content) const {
  // Nothing is written, so that a folder that cannot be written to still serves.
  if (is_regular_file(path_ / name) && hash_of_file(path_ / name) == stable_hash(content)) return {};
  return draft(name, [&](std::ostream& out) { out << content; });
}

std::optional<Draft> Folder::draft(const Path& name, const Writer& write) const {
  const Path file = path_ / name;
  claim({name});
  write_file(receipt(name), "");
  Draft next(file, write, records());
  const std::uint64_t hash = hash_of_file(next.path());
  if (is_regular_file(file)) {
    const std::uint64_t old = hash_of_file(file);
    if (old == hash) return {};
    if (!exists(receipt(name, old))) keep_as_edited(file);
  }
  write_file(receipt(name, hash), "");
  return next;
}

}  // namespace weft
