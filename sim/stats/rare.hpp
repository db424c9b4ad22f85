#pragma once

#include <optional>

#include "sim/stats/series.hpp"

namespace weft {

/// Whether fewer than 20 batches, and fewer than half, are among the `hits`. Student's interval needs more.
[[nodiscard]] bool is_seldom(std::size_t hits, std::size_t batches);

/// For a series in which a total above 0 is seldom, and otherwise nothing: Fay and Feuer's gamma interval, which takes
/// each such total for one event of a Poisson process. `event` is the size of an event where none was seen.
[[nodiscard]] std::optional<Interval> rare_event_interval(const Series& series, double event, Ratio confidence);

}  // namespace weft
