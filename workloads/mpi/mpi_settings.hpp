#pragma once

#include "core/workload_settings.hpp"

namespace weft {

enum class Communicators { unknown, world };
enum class PartialWaitall { unknown, oldest, all };

/// The keys of `workload: mpi-trace`.
struct MpiKeys {
  FlopsPerSecond host_speed;
  Communicators communicators;
  PartialWaitall partial_waitall;

  static MpiKeys declare(ParameterReader& read) {
    return {
        .host_speed =
            read.quantity({.key = "host_speed",
                           .unit = Unit::flops,
                           .preset = "1 Gflop/s",
                           .range = positive,
                           .help = "Speed of every rank of a trace of SimGrid's, whatever a platform file says"}),
        .communicators = read.choice<Communicators>(
            {.key = "communicators",
             .preset = "unknown",
             .choices = {"unknown", "world"},
             .help = "`world` says that every collective in a trace of SimGrid's ran among all ranks"}),
        .partial_waitall = read.choice<PartialWaitall>(
            {.key = "partial_waitall",
             .preset = "unknown",
             .choices = {"unknown", "oldest", "all"},
             .help = "The requests that a `waitall` in such a trace ends, if it is for fewer than are open"}),
    };
  }
};

using MpiSettings = Joined<WorkloadSettings, MpiKeys>;

}  // namespace weft
