#pragma once

#include "core/systems/network.hpp"
#include "platforms/fabric.hpp"
#include "platforms/link.hpp"
#include "platforms/path_finder.hpp"

namespace weft::network {

/// For `weft platform`.
[[nodiscard]] Platform platform(const Parameters& parameters);
/// The named topology under its routing. Refuses a bad file.
[[nodiscard]] Fabric named_fabric(const Parameters& parameters);

/// The fabric as the switching rule needs it. A platform file has neither routers nor classes of virtual channel.
[[nodiscard]] Fabric with_virtual_channels(const Parameters& parameters, const Fabric& fabric);
/// Of each channel of a fabric that has them.
[[nodiscard]] std::uint32_t virtual_channels(const Parameters& parameters, const Fabric& fabric);
/// Of each channel or virtual channel, under a rule with flits.
[[nodiscard]] std::size_t buffer_flits(const Parameters& parameters, const Fabric& fabric);
/// With the latencies and switch delays that the switching rule gives an empty fabric.
[[nodiscard]] PathFinder path_finder(const Parameters& parameters, const Fabric& fabric, bool sprays);
/// Why the switching rule cannot run on this fabric.
[[nodiscard]] KeyErrors switching_errors(const Parameters& parameters, const Fabric& fabric);
/// The values in force of keys that may be left out. A buffer's is the largest of any channel.
[[nodiscard]] Values derived_values(const Parameters& parameters, const Fabric& fabric);
/// `hosts`, and of a named topology `switches`, `cables` and `diameter`.
[[nodiscard]] std::map<std::string, double> counts_of(const Fabric& fabric);
/// Those, and any of the workload.
[[nodiscard]] std::map<std::string, double> exact_metrics(const Parameters& parameters, const Fabric& fabric);
/// The routing of a named topology once these cables of its graph are out too. Some hosts may then have no route.
[[nodiscard]] std::shared_ptr<const Routing> routing_without(const Parameters& parameters, const Fabric& fabric,
                                                             const Route& cables);

/// The routes between the hosts that take part.
[[nodiscard]] Fabric survey(const Parameters& parameters, const PlatformContents& platform);

/// What a topology's file gives for other keys.
[[nodiscard]] Values defaults_in_files(const Parameters& parameters);

}  // namespace weft::network
