#include "core/files.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <random>
#include <system_error>

#include "core/errors.hpp"
#include "core/units.hpp"

namespace weft {
namespace {
constexpr std::size_t longest_line = std::size_t{1} << 24U;

[[noreturn]] void refuse_size(const Path& path, std::size_t limit) {
  refuse("{}: is larger than the limit of {}", path.string(), format_quantity(static_cast<Bytes>(limit), Unit::bytes));
}

}  // namespace

void check_size(const Path& path, std::size_t limit) {
  if (is_regular_file(path) && file_size(path) > limit) refuse_size(path, limit);
}

std::ifstream open_for_reading(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("{}: cannot be read: {}", path.string(), std::strerror(errno));
  if (is_directory(path)) refuse("{}: is a folder, not a file", path.string());
  return file;
}

std::string read_file(const Path& path, std::size_t limit) {
  std::ifstream file = open_for_reading(path);
  check_size(path, limit);
  std::string content;
  std::array<char, 1U << 16U> block{};
  // A pipe's size shows only as it is read.
  while (file.read(block.data(), block.size()).gcount() > 0)
    if (content.append(block.data(), static_cast<std::size_t>(file.gcount())).size() > limit) refuse_size(path, limit);
  return content;
}

void write_file(const Path& path, std::string_view content, const Path& drafts) {
  if (path.has_parent_path()) create_directories(path.parent_path());
  // Random, since machines that share a folder may share process numbers.
  const Path draft =
      (drafts.empty() ? path.parent_path() : drafts) / fmt::format(".weft-draft-{:08x}", std::random_device{}());
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    std::error_code ignored;
    remove(draft, ignored);
    throw std::system_error(cause, "cannot write " + path.string());
  }
  rename(draft, path);
}

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "weft-XXXXXX").string();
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
