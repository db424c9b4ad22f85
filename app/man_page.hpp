#pragma once

#include <string>

namespace CLI {
class App;
}

namespace weft {

/// weft(1), from the declarations of the command line.
[[nodiscard]] std::string man_page(const CLI::App& program);

}  // namespace weft
