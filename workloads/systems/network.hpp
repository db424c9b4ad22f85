#pragma once

#include "core/systems/network.hpp"
#include "workloads/traffic.hpp"

namespace weft::network {

/// Refuses a bad file.
[[nodiscard]] MessageSizes sizes_of(const Parameters& parameters);
/// What a message takes of a link on average.
[[nodiscard]] Bytes mean_padded_size(const Parameters& parameters);
/// With that as `message_size`, if sizes vary.
[[nodiscard]] Parameters at_mean_size(Parameters parameters);
[[nodiscard]] std::string files_read(const Parameters& parameters);

[[nodiscard]] Traffic traffic(const Parameters& parameters, const Hosts& hosts);
/// The `rate` at which a host with a link of the mean bandwidth offers a `load` of 1.
[[nodiscard]] PerSecond rate_at_full_load(const Parameters& parameters, const Hosts& hosts);
/// From whichever of `rate` and `load` is given.
[[nodiscard]] PerSecond rate_of(const Parameters& parameters, const Hosts& hosts);

/// The other of those two, and the mean size.
[[nodiscard]] Values implied_values(const Parameters& parameters, const Hosts& hosts);

/// Refuses a bad file.
[[nodiscard]] Fit fit(const Parameters& parameters, const Hosts& hosts);

}  // namespace weft::network
