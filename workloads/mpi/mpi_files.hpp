#pragma once

#include "workloads/mpi/mpi_settings.hpp"
#include "workloads/ranks/schedule.hpp"

namespace weft {

// Each refuses a bad line with its file, number and cause.

/// A recording of `weft record`, or else a trace of SimGrid's.
[[nodiscard]] Schedule read_mpi_program(const MpiSettings& settings);

// These two leave the schedule open.

/// The ranks' files of a recording, in the order of the ranks.
[[nodiscard]] Schedule read_recording(const std::vector<Path>& files);

/// SimGrid's time-independent trace, from the ranks' files or from one for all.
[[nodiscard]] Schedule read_simgrid_trace(const std::vector<Path>& files, const MpiSettings& settings);

/// Refuses a recording that is not whole, or that has a call which cannot be replayed. It keeps nothing in memory.
void check_recording(const std::vector<Path>& files);

/// The first word of a recording's file.
inline constexpr std::string_view recording_mark = "weft-recording";

}  // namespace weft
