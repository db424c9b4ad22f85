#pragma once

#include <string>

#include "core/systems/dynamic_table.hpp"
#include "core/systems/multicore_clusters.hpp"
#include "core/systems/network.hpp"
#include "core/systems/optical_switch.hpp"
#include "core/systems/shared_memory.hpp"
#include "core/systems/wormhole_clusters.hpp"
#include "platforms/fabric.hpp"

namespace weft {

/// Where a point stands among those on which the error of `refined` was measured, which scripts/population.py draws.
struct Coverage {
  std::string kind{};        ///< Empty if it is outside of them.
  std::string unmeasured{};  ///< What puts it outside, as in "with servers".
  /// How a curve's value is found where nothing waits: at next to no load, at a load of 1, or not at all.
  enum class Idle { no_load, one, none } idle = Idle::no_load;
};

[[nodiscard]] Coverage coverage_of(const network::Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Coverage coverage_of(const wormhole_clusters::Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Coverage coverage_of(const multicore_clusters::Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Coverage coverage_of(const shared_memory::Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Coverage coverage_of(const optical_switch::Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Coverage coverage_of(const dynamic_table::Parameters& parameters, const Fabric& fabric);

}  // namespace weft
