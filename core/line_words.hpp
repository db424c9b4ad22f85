#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace weft {

/// The words of a line, taken one by one. What is missing or wrong is refused by its name.
class LineWords {
 public:
  explicit LineWords(std::span<const std::string_view> words) : words_(words) {}

  [[nodiscard]] bool is_at_end() const { return words_.empty(); }
  [[nodiscard]] std::size_t left() const { return words_.size(); }
  std::string_view word(std::string_view what);
  /// Takes the next word only if it is this one, in any letter case.
  bool skip(std::string_view word);
  /// At least 0.
  double amount(std::string_view what);
  std::int64_t integer(std::string_view what, std::int64_t low, std::int64_t high);
  /// From 0 to `count` - 1.
  std::uint32_t index(std::string_view what, std::size_t count) {
    return static_cast<std::uint32_t>(integer(what, 0, static_cast<std::int64_t>(count) - 1));
  }
  std::uint32_t rank(std::size_t ranks) { return index("a rank", ranks); }
  void expect_end() const;

 private:
  std::span<const std::string_view> words_;
};

}  // namespace weft
