#pragma once

#include <string>
#include <vector>

#include "core/outcome.hpp"
#include "platforms/fabric.hpp"

namespace weft {

// Outcomes as bytes, to pass between processes. Numbers keep every bit.

[[nodiscard]] std::string encode(const Estimates& estimates);
[[nodiscard]] Estimates decode_estimates(const std::string& bytes);

[[nodiscard]] std::string encode(const std::vector<Estimates>& list);
[[nodiscard]] std::vector<Estimates> decode_estimates_list(const std::string& bytes);

[[nodiscard]] std::string encode(const std::vector<std::vector<Prediction>>& predictions);
[[nodiscard]] std::vector<std::vector<Prediction>> decode_predictions(const std::string& bytes);

/// For a fabric whose routing is a `RouteTable`.
[[nodiscard]] std::string encode_surveyed(const Fabric& fabric);
[[nodiscard]] Fabric decode_surveyed(std::string_view bytes);

}  // namespace weft
