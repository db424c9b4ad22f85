#pragma once

#include "core/message.hpp"
#include "core/topology_settings.hpp"

namespace weft {

/// The keys that put a fabric's hosts into servers. The hosts are then the servers' GPUs, numbered in a row.
struct ServerSettings {
  std::optional<std::size_t> count;
  NodeId gpus;
  std::uint32_t nics;
  std::uint32_t planes;
  LinkSpeed link;  ///< Between a GPU and its server's switch.
  Ratio efficiency;
  bool reduces;
  Ratio reduce_efficiency;

  static ServerSettings declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;

  /// If not, each host hangs on the topology by a link of its own.
  [[nodiscard]] bool are_built() const { return count || gpus > 1 || nics > 1 || planes > 1; }
  [[nodiscard]] NodeId server_of(NodeId gpu) const { return gpu / gpus; }
  /// The first of the GPU's own NICs, or the one that it shares.
  [[nodiscard]] Rail rail_of(NodeId gpu) const { return static_cast<Rail>(gpu % gpus * nics / gpus); }
  [[nodiscard]] std::uint32_t nics_of(NodeId gpu) const {
    return std::max(1U, (gpu % gpus + 1) * nics / gpus - rail_of(gpu));
  }
  /// From one GPU of a server to another, or between two ranks of one host.
  [[nodiscard]] LinkSpeed inside() const { return {link.bandwidth * efficiency, 2 * link.latency}; }
};

}  // namespace weft
