#pragma once

#include "core/files.hpp"
#include "validate/results.hpp"

namespace weft {

/// Adds a model whose predictions are in a CSV file, or replaces one that was added so. The file has a column per swept
/// key, and either `metric` and `predicted` or a column per metric. Returns how many of its rows match no point.
std::size_t join_predictions(Results& results, const std::string& model, const Path& file);

/// Whether a model was added so.
[[nodiscard]] bool is_joined(const ModelSummary& model);

}  // namespace weft
