#include "core/workload_settings.hpp"

namespace weft {
namespace {
const Registration<WorkloadKind> endless_traffic({.name = "traffic", .shared_keys = {"rate"}});
}  // namespace

WorkloadSettings WorkloadSettings::declare(ParameterReader& read) {
  return {
      .kind = choose<WorkloadKind>(
          read, {.preset = "traffic", .help = "Endless traffic, requests and replies, or work whose end is timed"}),
      .file = read.file(shared_among<WorkloadKind>(
          {.key = "file",
           .help = "The GOAL schedule, the MPI recording, the traces, or the list of messages",
           .endings = {"/rank-*.calls", "/*.et", "/*.et.gz", ".*.et", ".*.et.gz"}})),
      .ignored_columns = read.text(
          {.key = "ignore_columns",
           .absent = "none",
           .help = "Columns of a list of messages, a placement, `events` or `message_sizes` that have no bearing",
           .lists_names = true}),
      .size_scale =
          read.quantity(shared_among<WorkloadKind>({.key = "size_scale",
                                                    .preset = "1",
                                                    .range = {0, 1e9},
                                                    .help = "Multiplies the size of every message in that file"})),
      .eager_limit = read.optional_quantity(
          shared_among<WorkloadKind>({.key = "eager_limit",
                                      .unit = Unit::bytes,
                                      .absent = "unlimited",
                                      .help = "A message of this size or more waits until its receive is posted"})),
      .placement = read.file(shared_among<WorkloadKind>(
          {.key = "placement",
           .preset = "packed",
           .choices = {"packed", "spread", "random"},
           .help = "Where the ranks run: on the first hosts, as many in each server, at random, or as a file lists"})),
  };
}

}  // namespace weft
