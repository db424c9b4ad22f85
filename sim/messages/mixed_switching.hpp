#pragma once

#include "core/systems/network.hpp"
#include "sim/switching/switching.hpp"
#include "workloads/message_mix.hpp"

namespace weft {

/// The switching rule for a protocol's messages. The fabric has its virtual channels, and outlives the result.
[[nodiscard]] inline TimedRule switching_for(const MessageMix& mix, const network::Parameters& given,
                                             const Fabric& fabric, Seconds longest_run, std::uint64_t seed) {
  const network::Parameters parameters = given.for_messages_up_to(mix.largest());
  TimedRule result = parameters.switching->make(parameters, fabric, {mix.smallest(), longest_run});
  Timing& timing = result.timing;
  timing.mean_size = mix.mean_of([&](const MessageMix::Kind& kind) { return parameters.padded(kind.size); });
  timing.virtual_networks = mix.networks();
  timing.credit_shares.clear();  // They hold for one size in one virtual network.
  timing.seed = seed;
  return result;
}

}  // namespace weft
