#include "core/systems/queue.hpp"

namespace weft::queue {

Parameters Parameters::declare(ParameterReader& read) {
  return {
      .rate = read.quantity(
          {.key = "rate", .unit = Unit::per_second, .preset = "500 /s", .range = positive, .help = "Poisson arrivals"}),
      .service_time = read.quantity({.key = "service_time",
                                     .unit = Unit::seconds,
                                     .preset = "1 ms",
                                     .range = positive,
                                     .role = Role::link,
                                     .help = "Mean time to serve a customer"}),
      .service = read.choice<Service>({.key = "service",
                                       .preset = "constant",
                                       .choices = {"constant", "exponential"},
                                       .help = "Distribution of service times: M/D/1 or M/M/1"}),
  };
}

Description description() {
  return {
      .name = "queue",
      .summary = "One server with Poisson arrivals, whose mean wait is known exactly",
      .assumptions = {"Customers are served one at a time, first come, first served.", "The waiting room never fills."},
      .metrics = {{"wait", Unit::seconds, "Mean time from arrival to the start of service", true},
                  {"latency", Unit::seconds, "Mean time from arrival to the end of service"},
                  {"latency_p50", Unit::seconds, "Median latency"},
                  {"latency_p99", Unit::seconds, "99th percentile of latency"},
                  gain({"offered_rate", Unit::per_second, "Arrivals"}),
                  gain({"throughput", Unit::per_second, "Departures"})},
      .load = "rate",
      .example = "rate: {from: 100 /s, to: 900 /s, points: 9}",
  };
}

}  // namespace weft::queue
