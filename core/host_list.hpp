#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The names in a list such as `login,node[01-16,20]`, as Slurm writes them. Commas or spaces set them apart. Refuses
/// a bad range, and more than a million names.
[[nodiscard]] std::vector<std::string> expand_host_list(std::string_view list);

}  // namespace weft
