#pragma once

#include <functional>

#include "core/files.hpp"
#include "core/units.hpp"

namespace weft {

/// From this time on, a link or a switch has this share of its bandwidth.
using EventReader = std::function<void(Seconds time, const std::string& element, Ratio share)>;

/// Reads a table of `time,element,share`, or an availability log. Puts the place in front of what `take` refuses.
void read_events(const Path& file, Seconds unit, const std::string& ignored_columns, const EventReader& take);

}  // namespace weft
