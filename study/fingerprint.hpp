#pragma once

#include "study/system.hpp"

namespace weft {

/// A text that is equal for values that agree on the parameters that `counts` picks.
[[nodiscard]] std::string fingerprint(const System& system, const Values& values,
                                      const std::function<bool(const Parameter&)>& counts);

/// The same for the parameters that make the platform.
[[nodiscard]] std::string platform_fingerprint(const System& system, const Values& values);

}  // namespace weft
