#pragma once

#include <cstddef>
#include <string>

#include "benchmarks/measure.hpp"
#include "workloads/ranks/message_list.hpp"

// What the same work costs with SimGrid's own means.
namespace weft {

/// SimGrid's own fat tree of 1,024 hosts, as a platform file's text.
[[nodiscard]] std::string stock_fat_tree();

/// Poisson messages between random hosts, each a `Comm::sendto` under the stock network model.
[[nodiscard]] Cost sendto_cost(const std::string& platform, PerSecond rate_per_host, std::size_t messages);

/// One actor that does nothing but sleep.
[[nodiscard]] Cost sleep_cost(std::size_t sleeps);

/// Each flow starts at its time, in seconds, and is a `Comm::sendto` between the hosts `n0`, `n1` and so on.
[[nodiscard]] Cost flows_cost(const std::string& platform, const MessageList& flows);

}  // namespace weft
