#pragma once

#include "analytic/model.hpp"
#include "core/systems/network.hpp"
#include "workloads/traffic.hpp"

namespace weft::network {

// Each gives a curve along the rate. The fabric has its virtual channels.
using TrafficModel = Curve (*)(const Parameters&, const Fabric&, const Traffic&);

/// The textbook's estimate: uniform Poisson traffic, and every link an M/D/1 queue of its own.
[[nodiscard]] Curve textbook_traffic(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic);
/// The same under this traffic.
[[nodiscard]] Curve independent_links(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic);
/// The switching rule's own model, on the real routes. It may take all messages to be of one size.
[[nodiscard]] Curve refined_traffic(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic);

/// The rate that fills the busiest link. It is 0 if the flows are too many to count.
[[nodiscard]] PerSecond link_capacity(const Parameters& parameters, const Fabric& fabric, const Traffic& traffic);

/// What the user should know of the switching rule on this fabric. Empty if nothing.
[[nodiscard]] std::string caution(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::network
