#include "platforms/topologies/tree.hpp"

namespace weft {

Tree::Tree(std::size_t arity, std::size_t levels, std::size_t leaves) {
  for (NodeId size = 1; levels_.size() < levels; size *= static_cast<NodeId>(arity)) {
    std::vector<NodeId> starts(leaves);
    for (NodeId leaf = 0; leaf < leaves; ++leaf) starts[leaf] = leaf - leaf % size;
    const NodeId links = starts.back() + size;
    levels_.push_back({size, links_, links, std::move(starts)});
    links_ += links;
  }
}

}  // namespace weft
