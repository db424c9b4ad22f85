#pragma once

#include <string>
#include <vector>

// The files under `scenarios/`, which the program carries with it.

namespace weft {

/// Their paths under `scenarios/`, in order.
[[nodiscard]] std::vector<std::string> shipped_paths();

/// The text of one. Refuses an unknown path.
[[nodiscard]] std::string shipped_file(const std::string& path);

}  // namespace weft
