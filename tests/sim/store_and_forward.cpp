#include <cstdint>

#include "core/random.hpp"
#include "platforms/platform.hpp"
#include "platforms/systems/multicore_clusters.hpp"
#include "platforms/systems/network.hpp"
#include "sim/engine.hpp"
#include "study/encoding.hpp"
#include "tests/sim/switching.hpp"
#include "tests/support.hpp"
#include "workloads/systems/multicore_clusters.hpp"
#include "workloads/systems/network.hpp"

namespace weft {

TEST_CASE("a packet waits for room before it starts") {
  // Three packets cross a quick channel toward a slow one, and a fourth turns off before it.
  const std::vector<Sending> sendings{{0, {0, 1}}, {0, {0, 1}}, {0, {0, 1}}, {0, {0, 2}}};
  const auto last_with = [&](std::int32_t room) {
    return deliveries_of(store_and_forward_limited, timing_of({{.crossing = 10, .buffer = room}, {100}, {10}}, 1),
                         sendings)
        .back()
        .time;
  };
  CHECK(last_with(1) == 230);
  CHECK(last_with(2) == 130);
  CHECK(last_with(3) == 50);
}

TEST_CASE("both store-and-forward paths deliver alike where there is room") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    auto parameters = filled_in<multicore_clusters::Parameters>(
        {{"cores", 2.0}, {"chips", 2.0}, {"on_chip.latency", random.below(2) * us}});
    parameters.shape = {1 + random.below(9U), 4, 1 + random.below(3U)};
    Fabric channels = fabric(parameters, platform(parameters));
    for (Channel& channel : channels.channels) channel.delay = seed % 2 == 0 ? 0 : random.below(3) * us;
    const auto timing = Timing::of(channels, 8192, 1, 1000);
    const auto sendings = random_sendings(channels, timing, traffic(parameters).senders(), random);
    REQUIRE((deliveries_of(store_and_forward, timing, sendings) ==
             deliveries_of(store_and_forward_limited, timing, sendings)));
  }
}

TEST_CASE("the fast paths deliver as the plain ones do on a user's routes") {
  for (const char* name : {"tapered-tree.xml", "dragonfly.xml"}) {
    const auto parameters = filled_in<network::Parameters>({});
    const Fabric routes = decode_surveyed(in_worker(
        [&] { return encode_surveyed(survey(parameters, Engine(source("scenarios/network") / name).contents())); }));
    REQUIRE(routes.nodes.size() == 64);
    Random random(1);
    const auto packets = Timing::of(routes, 8192, 1, 1000);
    const auto sendings = random_sendings(routes, packets, 64, random);
    CHECK((deliveries_of(store_and_forward, packets, sendings) ==
           deliveries_of(store_and_forward_limited, packets, sendings)));
    const auto worms = Timing::of(routes, 2048, 16, 2);
    CHECK((deliveries_of(wormhole, worms, sendings) == deliveries_of(flit_by_flit, worms, sendings)));
  }
}

}  // namespace weft
