#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace weft {

/// One of the kinds of file that weft reads.
struct Parser {
  std::string name;
  std::string extension;
  std::vector<std::string> samples;  ///< Each is read without complaint.
  std::function<void(const Path&)> read;

  /// Whether the text is read, or else refused. Any other outcome throws or crashes.
  [[nodiscard]] bool accepts(std::string_view text) const;
};

[[nodiscard]] const std::vector<Parser>& all_parsers();

}  // namespace weft
