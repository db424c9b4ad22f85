#pragma once

#include <string>

#include "core/parameter.hpp"
#include "core/run_settings.hpp"

namespace weft {

/// All that one simulation needs.
struct Job {
  const Values* values;
  RunSettings settings;  ///< With the point's own seed.
  std::string label;
  bool lists_messages = false;
};

}  // namespace weft
