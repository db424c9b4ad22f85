#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {

/// Gathers the mistakes in a file, so that the user sees them all at once.
class ErrorList {
 public:
  void add(std::string_view place, std::string_view key, std::string_view message) {
    std::string line = fmt::format("{}: {}: {}", place, one_line(key.substr(0, 80)), message);
    if (lines_.size() < most_listed && std::ranges::find(lines_, line) == lines_.end())
      lines_.push_back(std::move(line));
  }

  /// Runs `read`, and notes what it refuses.
  template <class Read>
  void attempt(std::string_view place, std::string_view key, Read read) {
    try {
      read();
    } catch (const InputError& error) {
      add(place, key, error.what());
    }
  }

  void refuse_if_any() const {
    if (!lines_.empty()) refuse("{}", fmt::join(lines_, "\n"));
  }

 private:
  static constexpr std::size_t most_listed = 100;
  std::vector<std::string> lines_;
};

}  // namespace weft
