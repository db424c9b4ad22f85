#pragma once

#include "analytic/model.hpp"
#include "workloads/churn.hpp"

namespace weft::dynamic_table {

/// The Markov chain on the numbers of available and active machines, along the fraction.
[[nodiscard]] Curve table_chain(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::dynamic_table
