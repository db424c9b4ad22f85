#include "study/shipped.hpp"

#include <array>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {
#include "shipped_files.hpp"
}

std::vector<std::string> shipped_paths() {
  std::vector<std::string> paths;
  for (const auto& [path, text] : shipped_files) paths.emplace_back(path);
  return paths;
}

std::string shipped_file(const std::string& path) {
  for (const auto& [name, text] : shipped_files)
    if (name == path) return std::string(text);
  refuse("weft carries no file {}; {}", excerpt(path), suggestion(path, shipped_paths()));
}

}  // namespace weft
