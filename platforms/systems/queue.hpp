#pragma once

#include "core/systems/queue.hpp"
#include "platforms/fabric.hpp"

namespace weft::queue {

/// Two hosts and the link `server`, whose latency is the mean service time.
[[nodiscard]] Platform platform(const Parameters& parameters);
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);

}  // namespace weft::queue
