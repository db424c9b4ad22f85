#include "core/run_settings.hpp"

namespace weft {

RunSettings RunSettings::declare(ParameterReader& read) {
  constexpr Range sample_counts{.low = 2, .high = 1e11};
  RunSettings settings{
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
      .max_samples = read.optional_integer({.key = "run.max_samples",
                                            .range = sample_counts,
                                            .help = "A point gives up here, as `imprecise`. If absent it is 2e7, or "
                                                    "more where very large messages need that"})
                         .value_or(0),
      .samples = read.optional_integer({.key = "run.samples",
                                        .range = sample_counts,
                                        .help = "Measure exactly this many samples, whatever the precision"}),
      .time_limit = read.optional_quantity(
          {.key = "run.time_limit",
           .unit = Unit::seconds,
           .range = {.high = 1e8, .excludes_low = true},
           .help = "Each point or search ends after this wall time, with what is known by then"}),
  };
  settings.may_raise_max_samples = settings.max_samples == 0;
  if (settings.may_raise_max_samples) settings.max_samples = 20'000'000;
  return settings;
}

}  // namespace weft
