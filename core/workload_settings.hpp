#pragma once

#include "core/systems/network_parts.hpp"

namespace weft {

/// The key `workload`, and those that several workloads share.
struct WorkloadSettings {
  const WorkloadKind* kind;
  std::string file;
  std::string ignored_columns;
  double size_scale;
  std::optional<Bytes> eager_limit;
  std::string placement;

  static WorkloadSettings declare(ParameterReader& read);

  [[nodiscard]] bool has_end() const { return kind->make != nullptr; }
  [[nodiscard]] bool reads_file() const { return std::ranges::count(kind->shared_keys, "file") > 0; }
  [[nodiscard]] bool is_packed() const { return placement == "packed"; }
  [[nodiscard]] bool is_spread() const { return placement == "spread"; }
  [[nodiscard]] bool is_placed_at_random() const { return placement == "random"; }
};

}  // namespace weft
