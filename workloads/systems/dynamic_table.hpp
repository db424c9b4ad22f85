#pragma once

#include "core/systems/dynamic_table.hpp"

namespace weft::dynamic_table {

/// The most machines that the churn has at once.
[[nodiscard]] std::size_t seats(const Parameters& parameters);
/// Refuses a bad trace.
void check_files(const Parameters& parameters);

/// What has been read from the log, so that a wrong unit shows. Empty for generated churn.
[[nodiscard]] std::string files_read(const Parameters& parameters);

}  // namespace weft::dynamic_table
