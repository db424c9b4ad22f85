#include <cstdint>

#include "core/random.hpp"
#include "platforms/platform.hpp"
#include "platforms/systems/wormhole_clusters.hpp"
#include "tests/sim/switching.hpp"
#include "tests/support.hpp"
#include "workloads/systems/wormhole_clusters.hpp"

namespace weft {
namespace {

void require_equal_paths(const Timing& timing, const std::vector<Sending>& sendings) {
  const Played fast = play(wormhole, timing, sendings);
  const Played slow = play(flit_by_flit, timing, sendings);
  REQUIRE(fast.deliveries.size() == sendings.size());
  REQUIRE((fast.deliveries == slow.deliveries));
  REQUIRE((fast.held == slow.held));
}

}  // namespace

TEST_CASE("worms take the times worked out by hand") {
  const auto rule = GENERATE(wormhole, flit_by_flit);
  const auto times = [&](const std::vector<ChannelTimes>& channels, const std::vector<Sending>& sendings) {
    std::vector<Ticks> ends;
    for (const Delivery& delivery : deliveries_of(rule, timing_of(channels, 4), sendings))
      ends.push_back(delivery.time);
    return ends;
  };
  // The header's way, then three flits at the slowest channel's pace.
  CHECK(times({{10}, {30}, {20}}, {{0, {0, 1, 2}}}) == std::vector<Ticks>{150});
  // The second waits for channel 2 until 50. It holds channel 1 until its tail leaves at 80, which delays the third.
  const std::vector<Sending> meeting{{0, {0, 2}}, {1, {1, 2}}, {2, {1, 3}}};
  CHECK(times({{10}, {10}, {10}, {10}}, meeting) == std::vector<Ticks>{50, 90, 130});
  // A store takes the second's flits as they come, so channel 1 is free at 41.
  CHECK(times({{10}, {.crossing = 10, .into_store = true}, {10}, {10}}, meeting) == std::vector<Ticks>{50, 90, 91});
}

TEST_CASE("both wormhole paths deliver alike on random channels") {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Ticks slowest = 1 + random.below(6);  // Small numbers make many ties.
    const std::int32_t deepest = 1 + random.below(5);
    std::vector<ChannelTimes> channels(4 + random.below(12U));
    for (ChannelTimes& times : channels)
      times = {1 + random.below(slowest), 0, 1 + random.below(deepest), random.chance(0.15)};
    const Timing timing = timing_of(channels, 1 + random.below(random.chance(0.5) ? 4 : 20));
    std::vector<Sending> sendings(200);
    Ticks now = 0;
    for (Sending& sending : sendings) {
      sending.time = now += random.below(3 * slowest * timing.flits);
      for (ChannelId channel = 0; channel < channels.size(); ++channel)
        if (random.chance(0.4)) sending.route.push_back(channel);
    }
    require_equal_paths(timing, sendings);
  }
}

TEST_CASE("both wormhole paths deliver alike on random multi-clusters") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    auto parameters = filled_in<wormhole_clusters::Parameters>({});
    parameters.shape = {1 + random.below(9U), 4 + 2 * random.below(2U), 1 + random.below(3U)};
    Fabric channels = fabric(parameters, platform(parameters));
    for (Channel& channel : channels.channels)
      if (seed % 2 == 0) channel.bandwidth *= 1 + random.below(3);
    const auto timing = Timing::of(channels, 256, 1 + random.below(16U), 1 + random.below(4U));
    require_equal_paths(timing, random_sendings(channels, timing, traffic(parameters).senders(), random));
  }
}

}  // namespace weft
