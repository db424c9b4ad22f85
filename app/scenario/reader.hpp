#pragma once

#include "app/scenario/scenario.hpp"

namespace weft {

/// Reads a scenario file and applies `KEY=VALUE` settings. Refuses it with all of its faults at once.
[[nodiscard]] Scenario read_scenario(const Path& file, const std::vector<std::string>& overrides = {});

/// The same for a file's text.
[[nodiscard]] Scenario parse_scenario(const std::string& text, const Path& file,
                                      const std::vector<std::string>& overrides = {});

}  // namespace weft
