#pragma once

#include "analytic/model.hpp"
#include "workloads/churn.hpp"

namespace weft::dynamic_table {

/// The size that the rule gives the table after a join or a leave has made `available` machines.
[[nodiscard]] std::size_t size_after(bool join, std::size_t available, std::size_t active, Ratio fraction);
[[nodiscard]] std::size_t first_size(std::size_t available, Ratio fraction);

/// The Markov chain on the numbers of available and active machines, along the fraction.
[[nodiscard]] Curve table_chain(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::dynamic_table
