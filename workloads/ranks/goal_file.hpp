#pragma once

#include "workloads/ranks/schedule.hpp"

namespace weft {

/// The text form of Hoefler, Siebert and Lumsdaine's Group Operation Assembly Language. Refuses a bad line with its
/// file, number and cause.
[[nodiscard]] Schedule read_goal(const Path& file);

}  // namespace weft
