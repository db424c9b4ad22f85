#pragma once

#include "sim/optical/machine.hpp"
#include "sim/stats/offered_load.hpp"

namespace weft::optical_switch {

/// Counts the packets that each unit and port of the first `slaves` is offered, as far as `reach` follows them.
[[nodiscard]] OfferedLoad take_census(const Parameters& parameters, const Fabric& fabric, std::size_t slaves,
                                      Reach reach);

}  // namespace weft::optical_switch
