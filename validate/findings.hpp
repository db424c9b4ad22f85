#pragma once

#include "validate/table.hpp"

namespace weft {

/// What the results show, in plain sentences: the limit, how far each model holds, and which term is to blame.
[[nodiscard]] std::vector<std::string> findings(const Results& results);

[[nodiscard]] Table validity_table(const Results& results);

/// For the results of a search: each source's limit and bottleneck.
[[nodiscard]] Table limit_table(const Results& results);

}  // namespace weft
