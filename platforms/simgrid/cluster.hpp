#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

namespace weft {

/// The hosts that a `radical` such as "0-3,8" numbers. Refuses any other text, of which SimGrid would read a part.
[[nodiscard]] std::size_t count_radical(std::string_view radical);

/// A `<cluster>` of a platform file.
struct Cluster {
  enum class Layout { flat, torus, fat_tree, dragonfly };

  /// Refuses what SimGrid cannot build, or would build otherwise than it is written.
  explicit Cluster(const pugi::xml_node& element);

  /// The links of a fat tree. SimGrid numbers them through all the fat trees of a file.
  [[nodiscard]] std::size_t fat_tree_links() const;

  std::string id;
  Layout layout = Layout::flat;
  std::vector<std::vector<std::size_t>> parameters;  ///< `topo_parameters`, split at `;` and then at `,`.
  std::size_t hosts;
  bool has_fat_pipes;
  bool has_limiters;
};

}  // namespace weft
