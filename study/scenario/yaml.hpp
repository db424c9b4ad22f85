#pragma once

#include <string>
#include <vector>

namespace weft {

/// A YAML node with its scalars left as text, its aliases and merge keys resolved, and its repeated keys kept.
struct Node {
  enum class Type { scalar, list, map };

  Type type = Type::scalar;
  std::string place{};  ///< "file:line"
  std::string key{};    ///< Its key in the map that holds it.
  std::string text{};
  std::vector<Node> children{};

  [[nodiscard]] bool is_blank() const { return type == Type::scalar && text.empty(); }
};

/// `origin` is the file's name. Refuses bad syntax, and nesting or aliases past the limits.
[[nodiscard]] Node parse_yaml(const std::string& text, const std::string& origin);

}  // namespace weft
