#pragma once

#include "core/description.hpp"
#include "core/parameter.hpp"

namespace weft {

enum class WorkloadType { traffic, collective, schedule, mpi_trace, messages };
enum class CollectiveKind { all_reduce, all_gather, reduce_scatter, all_to_all, broadcast };
enum class Algorithm { ring, halving_doubling, pairwise, all_at_once, binomial };
enum class SendOrder { in_order, at_once };
enum class Communicators { unknown, world };
enum class PartialWaitall { unknown, oldest, all };

/// The keys under `collective`.
struct CollectiveSettings {
  CollectiveKind kind;
  std::optional<Algorithm> given_algorithm;
  Bytes size;
  std::optional<std::size_t> ranks;  ///< Of each group.
  std::size_t groups;

  static CollectiveSettings declare(ParameterReader& read);
  [[nodiscard]] Algorithm algorithm() const;
};

/// The key `workload`, and those of the workloads that run to an end.
struct WorkloadSettings {
  WorkloadType type;
  CollectiveSettings collective;
  std::string file;
  std::string ignored_columns;
  std::optional<Seconds> time_unit;
  double size_scale;
  FlopsPerSecond host_speed;
  Communicators communicators;
  PartialWaitall partial_waitall;
  std::optional<Bytes> eager_limit;
  SendOrder send_order;
  std::string placement;

  static WorkloadSettings declare(ParameterReader& read);
  [[nodiscard]] Objections objections() const;

  [[nodiscard]] bool has_end() const { return type != WorkloadType::traffic; }
  /// MPI's non-blocking sends all make progress together.
  [[nodiscard]] bool sends_in_order() const {
    return type == WorkloadType::schedule && send_order == SendOrder::in_order;
  }
  [[nodiscard]] bool is_packed() const { return placement == "packed"; }
  [[nodiscard]] bool is_placed_at_random() const { return placement == "random"; }
};

}  // namespace weft
