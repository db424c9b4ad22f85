#include "core/event_settings.hpp"

namespace weft {

EventSettings EventSettings::declare(ParameterReader& read) {
  return {
      .file = read.file({.key = "events",
                         .help = "A table of `time,element,share` for links and switches, or their availability log"}),
      .log_unit = read.quantity({.key = "trace_unit",
                                 .unit = Unit::seconds,
                                 .preset = "1 s",
                                 .range = positive,
                                 .role = Role::checked,
                                 .help = "What a time of 1 stands for in that file"}),
      .mtbf =
          read.optional_quantity({.key = "failures.mtbf",
                                  .unit = Unit::seconds,
                                  .range = positive,
                                  .absent = "never",
                                  .role = Role::checked,
                                  .help = "The mean time for which each link between switches works until it fails"}),
      .repair = read.optional_quantity({.key = "failures.repair",
                                        .unit = Unit::seconds,
                                        .range = positive,
                                        .absent = "never",
                                        .help = "The mean time until it returns"}),
      .reroute_time = read.quantity({.key = "reroute_time",
                                     .unit = Unit::seconds,
                                     .preset = "0 ns",
                                     .help = "From a link's failure or return until the routes follow"}),
  };
}

}  // namespace weft
