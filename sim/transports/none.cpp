// No control of congestion: PFC alone.

#include "sim/ethernet/transport.hpp"

namespace weft::ethernet {
namespace {

Transport make_uncontrolled(const network::Parameters& /*parameters*/, const LongestRoute& /*longest*/) {
  return {.connect = [](BytesPerSecond) { return std::make_unique<CongestionControl>(); }};
}

const Registration<TransportKind> none_kind({.name = "none", .make = make_uncontrolled});

}  // namespace
}  // namespace weft::ethernet
