#pragma once

#include "core/systems/network.hpp"
#include "workloads/message_sizes.hpp"

namespace weft {

/// Reads the file under `message_sizes`: rows of a size and a cumulative share, Homa's form with the mean on top, or
/// pFabric's with a constant between the two. The last share, 1 or 100, sets the scale. Refuses a bad file with its
/// line.
[[nodiscard]] MessageSizes read_size_table(const network::Parameters& parameters);

}  // namespace weft
