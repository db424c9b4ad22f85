#include "platforms/routings/named_routing.hpp"

namespace weft {
namespace {

template <Paths Which>
std::shared_ptr<const Routing> by_chance(const network::Parameters& /*parameters*/, const SharedTopology& topology) {
  return std::make_shared<Shortest>(topology, Which, Routing::Choice::by_chance);
}

const Registration<RoutingKind> minimal({.name = "minimal",
                                         .shared_keys = {"topology.ties"},
                                         .follows_platform_files = true,
                                         .make = by_chance<Paths::one>});
const Registration<RoutingKind> ecmp({.name = "ecmp",
                                      .chooses = RoutingKind::Choosing::by_message,
                                      .make = by_chance<Paths::all>});
const Registration<RoutingKind> spray(
    {.name = "spray", .chooses = RoutingKind::Choosing::by_packet, .sprays = true, .make = by_chance<Paths::all>});

}  // namespace
}  // namespace weft
