#include "core/router_settings.hpp"

namespace weft {

RouterSettings RouterSettings::declare(ParameterReader& read) {
  const auto of_router = [](Parameter parameter) {
    parameter.key = "router." + parameter.key;
    return parameter;
  };
  const auto cycles = [&](const char* key, const char* preset, double least, const char* help) {
    return static_cast<std::int64_t>(
        read.integer(of_router({.key = key, .preset = preset, .range = {least, 1000}, .help = help})));
  };
  const auto allocator = [&](const char* key, const char* help) {
    return read.choice<Allocator>(
        of_router({.key = key, .preset = "islip", .choices = {"islip", "separable"}, .help = help}));
  };
  const auto passes = [&](const char* key, const char* help) {
    return read.integer(of_router({.key = key, .preset = "1", .range = {1, 1000}, .help = help}));
  };
  const auto speedup = [&](const char* key, const char* help) {
    return static_cast<std::uint32_t>(
        read.integer(of_router({.key = key, .preset = "1", .range = {1, 16}, .help = help})));
  };
  return {
      .routing = cycles("routing_cycles", "1", 0, "Cycles of route computation. 0 stands for look-ahead routing"),
      .vc_allocation = cycles("vc_allocation_cycles", "1", 1, "Cycles of virtual-channel allocation"),
      .switch_allocation = cycles("switch_allocation_cycles", "1", 1, "Cycles of switch allocation"),
      .traversal = cycles("traversal_cycles", "1", 1, "Cycles of switch traversal"),
      .stages = read.choice<StageTiming>(of_router({.key = "stages",
                                                    .preset = "pipelined",
                                                    .choices = {"pipelined", "batched"},
                                                    .help = "Whether a stage of several cycles takes on new work in "
                                                            "each, or only once it has finished, as in BookSim"})),
      .credit_delay = cycles("credit_delay", "0", 0, "Cycles from a credit's arrival at a router to its use"),
      .vc_allocator = allocator("vc_allocator", "iSLIP, or separable with the inputs choosing first"),
      .switch_allocator = allocator("switch_allocator", "The switch's allocator, with the same choices"),
      .vc_passes =
          passes("vc_passes", "Passes of the virtual-channel allocator, each over what those before have left"),
      .switch_passes = passes("switch_passes", "Passes of the switch's allocator"),
      .input_speedup = speedup("input_speedup", "Inputs of the switch per port"),
      .output_speedup = speedup("output_speedup", "Outputs of the switch per port"),
      .internal_speedup = read.quantity(of_router({.key = "internal_speedup",
                                                   .preset = "1",
                                                   .range = {1, 16},
                                                   .help = "The router's clock over that of its links"})),
      .holds_switch = read.flag(
          of_router({.key = "hold_switch", .help = "A packet keeps the switch while its flits can follow each other"})),
      .waits_for_tail_credit = read.flag(of_router(
          {.key = "wait_for_tail_credit", .help = "A virtual channel is free only once the tail's credit is back"})),
  };
}

}  // namespace weft
