#pragma once

#include "study/measured/measured_rows.hpp"

// The logs of nccl-tests and of the OSU micro-benchmarks, as they are printed.

namespace weft {

/// What the scenario says, for a log that does not.
struct LogContext {
  std::optional<double> ranks;
  std::optional<std::string> kind;
};

/// Without what a launcher puts in, such as `[1,0]<stdout>:`.
[[nodiscard]] std::string untagged(std::string_view tagged);
/// The words between its spaces.
[[nodiscard]] std::vector<std::string> fields_of(std::string_view line);

// Each takes an untagged line.
[[nodiscard]] bool is_from_nccl_tests(std::string_view line);
[[nodiscard]] bool is_from_osu(std::string_view line);

void read_nccl_tests(const Path& file, const LogContext& context, MeasuredRows& found);
void read_osu(const Path& file, const LogContext& context, MeasuredRows& found);

}  // namespace weft
