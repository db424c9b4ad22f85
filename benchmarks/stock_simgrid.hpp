#pragma once

#include <cstddef>
#include <string>

#include "benchmarks/measure.hpp"

// What the same work costs with SimGrid's own means.
namespace weft {

/// SimGrid's own fat tree of 1,024 hosts, as a platform file's text.
[[nodiscard]] std::string stock_fat_tree();

/// Poisson messages between random hosts, each a `Comm::sendto` under the stock network model.
[[nodiscard]] Cost sendto_cost(const std::string& platform, PerSecond rate_per_host, std::size_t messages);

/// One actor that does nothing but sleep.
[[nodiscard]] Cost sleep_cost(std::size_t sleeps);

}  // namespace weft
