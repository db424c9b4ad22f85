#pragma once

#include "core/topology_settings.hpp"

namespace weft {

/// The keys under `gpu`. The peaks are those of an H100 on 16-bit numbers.
struct Gpu {
  FlopsPerSecond speed;
  Ratio efficiency;
  BytesPerSecond memory_bandwidth;
  Ratio memory_efficiency;

  static Gpu declare(ParameterReader& read) {
    return {read.quantity({.key = "gpu.speed",
                           .unit = Unit::flops,
                           .preset = "989 Tflop/s",
                           .range = positive,
                           .help = "A GPU's peak on matrix products"}),
            read.quantity({.key = "gpu.efficiency",
                           .unit = Unit::ratio,
                           .preset = "0.75",
                           .range = efficiency_range,
                           .help = "The share of that peak which they reach"}),
            read.quantity({.key = "gpu.memory_bandwidth",
                           .unit = Unit::bytes_per_second,
                           .preset = "3.35 TB/s",
                           .range = positive,
                           .help = "The peak of its memory, which sets the pace of all other work"}),
            read.quantity({.key = "gpu.memory_efficiency",
                           .unit = Unit::ratio,
                           .preset = "0.75",
                           .range = efficiency_range,
                           .help = "The share of that peak which this work reaches"})};
  }

  [[nodiscard]] Seconds time_of(double flops, Bytes bytes) const {
    return flops / (speed * efficiency) + bytes / (memory_bandwidth * memory_efficiency);
  }
};

}  // namespace weft
