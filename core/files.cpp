#include "core/files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <random>
#include <set>
#include <system_error>

#include <fnmatch.h>
#include <xxhash.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace weft {
namespace {
constexpr std::size_t longest_line = std::size_t{1} << 24U;

[[noreturn]] void refuse_size(const Path& path, std::size_t limit) {
  refuse("{}: is larger than the limit of {}", path.string(), format_quantity(static_cast<Bytes>(limit), Unit::bytes));
}

}  // namespace

std::vector<Path> matches_of(const Path& pattern) {
  std::vector<Path> files;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(absolute(pattern).parent_path(), no_folder))
    if (fnmatch(pattern.filename().c_str(), entry.path().filename().c_str(), FNM_PERIOD) == 0 && !entry.is_directory())
      files.push_back(pattern.parent_path() / entry.path().filename());
  return files;
}

std::vector<Path> files_matching(const Path& path) {
  if (path.filename().string().find('*') == std::string::npos || exists(path)) return {path};
  std::vector<Path> files = matches_of(path);
  if (files.empty()) refuse("{}: no file matches", path.string());
  std::ranges::sort(files, [](const Path& a, const Path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

std::vector<Path> files_listed_in(const Path& index) {
  std::vector<Path> files;
  std::set<Path> names{index.filename()};
  const Path folder = index.parent_path();
  LineReader lines(index);
  for (std::string_view line; lines.next(line);) {
    const Path entry = trimmed(line);
    if (entry.empty()) continue;
    const std::array places{folder / entry.filename(), folder / entry.parent_path().filename() / entry.filename(),
                            folder / entry};
    std::error_code no_path;
    const auto* found =
        std::ranges::find_if(places, [&](const Path& place) { return is_regular_file(place, no_path); });
    if (found == places.end() && files.empty()) break;
    if (found == places.end()) refuse("{}: the file {} is missing", lines.place(), excerpt(entry.string()));
    if (names.insert(entry.filename()).second)
      files.push_back(*found);
    else if (std::ranges::find(files, *found) == files.end())
      refuse("{}: two files have the name {}; rename one", lines.place(), excerpt(entry.filename().string()));
  }
  return files;
}

std::vector<Path> files_behind(const Path& path) {
  std::vector<Path> files = files_matching(path);
  if (files != std::vector{path}) return files;
  try {
    std::ranges::copy(files_listed_in(path), std::back_inserter(files));
  } catch (const InputError&) {
    return files;  // If it is read at all, its reader refuses it.
  }
  return files;
}

void check_size(const Path& path, std::size_t limit) {
  if (is_regular_file(path) && file_size(path) > limit) refuse_size(path, limit);
}

std::ifstream open_for_reading(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("{}: cannot be read: {}", path.string(), std::strerror(errno));
  if (is_directory(path)) refuse("{}: is a folder, not a file", path.string());
  return file;
}

void read_blocks(const Path& path, const std::function<void(std::string_view)>& take) {
  std::ifstream file = open_for_reading(path);
  std::array<char, 1U << 16U> block{};
  while (file.read(block.data(), block.size()).gcount() > 0)
    take({block.data(), static_cast<std::size_t>(file.gcount())});
  if (file.bad()) refuse("{}: cannot be read: {}", path.string(), std::strerror(errno));
}

std::string read_file(const Path& path, std::size_t limit) {
  std::string content;
  read_blocks(path, [&](std::string_view block) {
    if (content.empty()) check_size(path, limit);
    // A pipe's size shows only as it is read.
    if (content.append(block).size() > limit) refuse_size(path, limit);
  });
  return content;
}

std::uint64_t hash_of_file(const Path& path) {
  const std::unique_ptr<XXH64_state_t, decltype(&XXH64_freeState)> state(XXH64_createState(), XXH64_freeState);
  XXH64_reset(state.get(), 0);
  read_blocks(path, [&](std::string_view block) { XXH64_update(state.get(), block.data(), block.size()); });
  return XXH64_digest(state.get());
}

Draft::Draft(Path file, const Writer& write, const Path& drafts) : file_(std::move(file)) {
  if (file_.has_parent_path()) create_directories(file_.parent_path());
  // Random, since machines that share a folder may share process numbers.
  draft_ = (drafts.empty() ? file_.parent_path() : drafts) / fmt::format(".weft-draft-{:08x}", std::random_device{}());
  try {
    std::ofstream stream(draft_, std::ios::binary);
    write(stream);
    stream.close();
    if (!stream) throw std::system_error(errno, std::generic_category(), "cannot write " + file_.string());
  } catch (...) {
    std::error_code ignored;
    remove(draft_, ignored);
    throw;
  }
}

Draft::~Draft() {
  std::error_code ignored;
  if (!draft_.empty()) remove(draft_, ignored);
}

void Draft::commit() {
  rename(draft_, file_);
  draft_.clear();
}

void write_file(const Path& path, std::string_view content) {
  Draft(path, [&](std::ostream& out) { out << content; }).commit();
}

ScratchFolder::ScratchFolder() : ScratchFolder(std::filesystem::temp_directory_path()) {}

ScratchFolder::ScratchFolder(const Path& parent) {
  create_directories(parent);
  std::string name = (parent / "weft-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

bool LineReader::next(std::string_view& line) {
  constexpr int end = std::char_traits<char>::eof();
  std::streambuf& bytes = *file_.rdbuf();
  if (bytes.sgetc() == end) return false;
  ++line_number_;
  line_.clear();
  for (int byte = bytes.sbumpc(); byte != end && byte != '\n'; byte = bytes.sbumpc()) {
    if (byte == '\r') {
      if (bytes.sgetc() == '\n') bytes.sbumpc();
      break;
    }
    if (byte == 0) refuse("{}: is not UTF-8 text (UTF-16, a workbook or an archive?); save it as UTF-8", place());
    if (line_.size() == longest_line) refuse("{}: the line is longer than the limit of 16 MiB", place());
    line_.push_back(static_cast<char>(byte));
  }
  line = line_;
  if (line.starts_with("\uFEFF")) line.remove_prefix(3);
  return true;
}

std::string LineReader::place() const { return fmt::format("{}:{}", path_.string(), line_number_); }

}  // namespace weft
