#pragma once

#include <string>

namespace weft {

/// A JSON Schema of scenario files, for editors.
[[nodiscard]] std::string scenario_schema();

}  // namespace weft
