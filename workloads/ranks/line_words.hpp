#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "workloads/ranks/rank.hpp"

namespace weft {

/// The words of a line of a schedule or a trace, taken one by one. What is missing or wrong is refused by its name.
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
  Rank rank(Rank ranks) { return static_cast<Rank>(integer("a rank", 0, std::int64_t{ranks} - 1)); }
  void expect_end() const;

 private:
  std::span<const std::string_view> words_;
};

}  // namespace weft
