#include "platforms/routings/d_mod_k.hpp"

namespace weft {

void DModK::extend(Route& route, NodeId from, NodeId to) const {
  const Tree& local = trees_.local_tree();
  const NodeId size = local.leaves();
  const NodeId home = from / size;
  const NodeId away = to / size;
  from %= size;
  to %= size;
  if (home == away) {
    local.cross(route, trees_.inner(home), from, to);
  } else {
    local.climb(route, trees_.outer(home), local.levels(), from, to);
    trees_.global_tree().cross(route, trees_.global(), home, away);
    local.descend(route, trees_.outer(away), local.levels(), to);
  }
}

}  // namespace weft
