#pragma once

#include "analytic/messages/turns.hpp"

namespace weft {

/// Channels of which each leads into the next, and the last into the first. Worms can deadlock only on such a cycle
/// (Dally and Seitz). Empty if there is none.
[[nodiscard]] Route dependency_cycle(const Turns& turns, std::size_t channels);

}  // namespace weft
