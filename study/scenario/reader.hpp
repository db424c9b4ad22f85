#pragma once

#include "study/scenario/scenario.hpp"

namespace weft {

/// Reads a scenario file and applies `KEY=VALUE` settings. Refuses it with all of its errors at once.
/// `snapshots` are read in place of the scenario and the files that it names.
[[nodiscard]] Scenario read_scenario(const Path& file, const std::vector<std::string>& overrides = {},
                                     const Snapshots& snapshots = {});

/// The models that a value of `validate.require` names. Refuses an unknown one.
[[nodiscard]] std::vector<std::string> required_models(const std::string& value, const std::vector<std::string>& known);

/// Reads a scenario from a file's text.
[[nodiscard]] Scenario parse_scenario(const std::string& text, const Path& file,
                                      const std::vector<std::string>& overrides = {});

}  // namespace weft
