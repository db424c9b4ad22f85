#pragma once

#include <string>
#include <vector>

// What people type that YAML would refuse obscurely, or read in a way that they did not mean.

namespace weft {

/// The text with its indentation in spaces. Refuses a mix of tabs and spaces, and a bare title on the first line.
[[nodiscard]] std::string with_plain_layout(const std::string& text, const std::string& origin);

/// An item of a list, or a key or value of a map.
struct TypedScalar {
  std::string text;
  int position;  ///< In the file.
  std::string place;
  bool is_key;
};

/// In brackets and braces, YAML splits `1,500` and `0,5` in two. Refuses where one number may have been meant.
void check_commas(const std::vector<TypedScalar>& scalars);

/// Refuses a scalar at the start of `rest` whose quote is not closed, as yaml-cpp would take all that follows as its
/// text.
void check_quotes(std::string_view rest, const std::string& place);

}  // namespace weft
