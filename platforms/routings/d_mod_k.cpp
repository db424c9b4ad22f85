#include "platforms/routings/d_mod_k.hpp"

namespace weft {

void DModK::extend(Route& route, NodeId from, NodeId to) const {
  const Partition& nodes = trees_.nodes();
  const NodeId home = nodes.cluster_of(from);
  const NodeId away = nodes.cluster_of(to);
  const Tree& own = trees_.local_tree(home);
  from -= nodes.first(home);
  if (home == away) return own.cross(route, trees_.inner(home), from, to - nodes.first(home));
  for (std::size_t level = 0; level < own.levels(); ++level)
    route.push_back(trees_.outer(home) + own.up_and_out(level, from, to));
  trees_.global_tree().cross(route, trees_.global(), home, away);
  const Tree& other = trees_.local_tree(away);
  other.descend(route, trees_.outer(away), other.levels(), to - nodes.first(away));
}

}  // namespace weft
