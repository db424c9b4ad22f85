#pragma once

#include <cstddef>
#include <vector>

#include "platforms/routing.hpp"

namespace weft {

/// The numbering of an m-port n-tree's links, and d-mod-k routing over them. Level 0 touches the leaves.
/// Link i is channel 2i on the way up and 2i + 1 on the way down.
class Tree {
 public:
  /// There may be fewer leaves than the 2·arityⁿ that fit: they fill the tree in order.
  Tree(std::size_t arity, std::size_t levels, std::size_t leaves);

  [[nodiscard]] std::size_t levels() const { return levels_.size(); }
  [[nodiscard]] NodeId leaves() const { return static_cast<NodeId>(levels_.front().block_start.size()); }
  [[nodiscard]] ChannelId channels() const { return 2 * links_; }

  /// Leaves under the lower end of a link of this level. As many links of the level lead up from them.
  [[nodiscard]] NodeId block_size(std::size_t level) const { return levels_[level].block_size; }
  [[nodiscard]] NodeId links_at(std::size_t level) const { return levels_[level].links; }

  /// The channel of this level above `leaf`, on the way to `destination`.
  [[nodiscard]] ChannelId up(std::size_t level, NodeId leaf, NodeId destination) const {
    const Level& at = levels_[level];
    return 2 * (at.first_link + at.block_start[leaf] + destination - at.block_start[destination]);
  }
  /// The same for a destination that need be no leaf of this tree.
  [[nodiscard]] ChannelId up_and_out(std::size_t level, NodeId leaf, NodeId destination) const {
    const Level& at = levels_[level];
    return 2 * (at.first_link + at.block_start[leaf] + destination % at.block_size);
  }
  [[nodiscard]] ChannelId down(std::size_t level, NodeId destination) const {
    return 2 * (levels_[level].first_link + destination) + 1;
  }

  /// Levels climbed to the nearest common ancestor.
  [[nodiscard]] std::size_t height(NodeId a, NodeId b) const {
    std::size_t climbed = 1;
    while (climbed < levels() && levels_[climbed].block_start[a] != levels_[climbed].block_start[b]) ++climbed;
    return climbed;
  }

  // Each adds to `route`, with the tree's channels numbered from `first`.
  void climb(Route& route, ChannelId first, std::size_t height, NodeId from, NodeId to) const {
    for (std::size_t level = 0; level < height; ++level) route.push_back(first + up(level, from, to));
  }
  void descend(Route& route, ChannelId first, std::size_t height, NodeId to) const {
    for (std::size_t level = height; level-- > 0;) route.push_back(first + down(level, to));
  }
  void cross(Route& route, ChannelId first, NodeId from, NodeId to) const {
    const std::size_t climbed = height(from, to);
    climb(route, first, climbed, from, to);
    descend(route, first, climbed, to);
  }

 private:
  struct Level {
    NodeId block_size;
    NodeId first_link;
    NodeId links;
    std::vector<NodeId> block_start;  ///< By leaf. A table, as division is slow.
  };

  std::vector<Level> levels_;
  NodeId links_ = 0;
};

}  // namespace weft
