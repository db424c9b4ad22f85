#include "study/measured/benchmark_log.hpp"

#include <iterator>
#include <sstream>

#include "core/text.hpp"

namespace weft {

std::string untagged(std::string_view tagged) {
  // Open MPI tags each block that it passes on, which may start in the middle of a word.
  std::string text(tagged);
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
