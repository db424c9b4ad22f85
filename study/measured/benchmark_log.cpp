#include "study/measured/benchmark_log.hpp"

#include <iterator>
#include <regex>
#include <sstream>

#include "core/text.hpp"

namespace weft {
namespace {

/// As terminals and the logs of CI or Kubernetes add them.
std::string without_colours_and_time(std::string_view line) {
  constexpr std::size_t longest_row = 1000;
  static const std::regex added(R"(\x1b\[[0-9;]*[mK]|^\[?(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[-+.,:\dZ]*\]? )");
  const bool may_have_any = line.find('\x1b') < line.size() || line.find(':') < 16;
  return may_have_any && line.size() < longest_row ? std::regex_replace(std::string(line), added, "")
                                                   : std::string(line);
}

}  // namespace

std::string untagged(std::string_view tagged) {
  // Open MPI tags each block that it passes on, which may start in the middle of a word.
  std::string text = without_colours_and_time(tagged);
  for (const std::string_view end : {"]<stdout>:", "]<stderr>:"})
    for (std::size_t at = text.find(end); at != std::string::npos; at = text.find(end)) {
      const std::size_t start = std::min(at, text.rfind('[', at));
      text.erase(start, at + end.size() - start);
    }
  const std::string_view line = trimmed(text);
  // Slurm writes `3: `, and MPICH `[3] `.
  const std::size_t start = line.starts_with('[') ? 1 : 0;
  const std::size_t end = line.find(start == 1 ? ']' : ':');
  const bool has_rank = end != std::string_view::npos && is_whole_number(line.substr(start, end - start));
  return std::string(has_rank ? trimmed(line.substr(end + 1)) : line);
}

std::vector<std::string> fields_of(std::string_view line) {
  std::istringstream words{std::string(line)};
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace weft
