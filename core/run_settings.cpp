#include "core/run_settings.hpp"

namespace weft {

RunSettings RunSettings::declare(ParameterReader& read) {
  constexpr Range sample_counts{.low = 2, .high = 1e11};
  return {
      .seed = read.integer({.key = "run.seed",
                            .preset = "1",
                            .range = {.high = 0x1p53 - 1},
                            .help = "Every point's own seed derives from it"}),
      .precision = read.quantity({.key = "run.precision",
                                  .unit = Unit::ratio,
                                  .preset = "1%",
                                  .range = {.high = 1, .excludes_low = true, .excludes_high = true},
                                  .help = "A point stops at this relative half-width of its headline metrics"}),
      .confidence = read.quantity({.key = "run.confidence",
                                   .unit = Unit::ratio,
                                   .preset = "95%",
                                   .range = {.low = 0.5, .high = 1, .excludes_high = true},
                                   .help = "Level of the intervals"}),
      .max_samples = read.integer({.key = "run.max_samples",
                                   .preset = "2e7",
                                   .range = sample_counts,
                                   .help = "A point gives up here, as `imprecise`"}),
      .samples = read.optional_integer({.key = "run.samples",
                                        .range = sample_counts,
                                        .help = "Measure exactly this many samples, whatever the precision"}),
  };
}

}  // namespace weft
