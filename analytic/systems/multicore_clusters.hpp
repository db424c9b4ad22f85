#pragma once

#include "analytic/messages/turns.hpp"
#include "analytic/model.hpp"
#include "core/systems/multicore_clusters.hpp"

namespace weft::multicore_clusters {

[[nodiscard]] std::vector<Model<Parameters>> models();

/// The flows between cores, counted without following every route.
[[nodiscard]] Turns turns_of(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::multicore_clusters
