#pragma once

#include <string>

#include "study/system.hpp"

namespace weft {

[[nodiscard]] std::string describe_systems();
[[nodiscard]] std::string describe(const System& system);
[[nodiscard]] std::string example_scenario(const System& system);

/// The manual's page of every key and metric.
[[nodiscard]] std::string reference_markdown();

}  // namespace weft
