#pragma once

// The constants are those of NCCL 2.30.

#include "workloads/collectives/collective.hpp"

namespace weft {

enum class Protocol { none, ll, ll128, simple };
inline constexpr std::array protocol_names{"none", "LL", "LL128", "Simple"};

/// What a library's software adds to the fabric's own times.
struct Overheads {
  Ratio payload = 1;  ///< Of the bytes that are sent.
  Seconds start = 0;
  Seconds inside = 0;  ///< For each hop inside a server.
  Seconds between = 0;
};

struct Method {
  Algorithm algorithm;
  Protocol protocol;

  [[nodiscard]] Overheads overheads() const;
};

/// How one group's ranks lie in servers.
struct Footprint {
  std::uint32_t servers = 0;
  Rank gpus = 0;           ///< The most in any of them.
  std::uint32_t nics = 0;  ///< The fewest in use in any of them.
};

/// What NCCL knows of a machine. Its bandwidths are the nominal ones.
struct NominalMachine {
  BytesPerSecond server;
  BytesPerSecond nic;
  bool reduces;
};

/// The one that NCCL's own estimate has as the fastest, among those of this algorithm unless that is `nccl`, and of
/// this protocol if there is one.
[[nodiscard]] Method chosen_by_nccl(const Collective& collective, std::optional<Protocol> protocol, Footprint footprint,
                                    const NominalMachine& machine);

/// The chunks into which NCCL cuts what one of its channels carries through a pipeline of this depth.
[[nodiscard]] std::uint32_t chunks_of(Bytes size, double depth);

}  // namespace weft
