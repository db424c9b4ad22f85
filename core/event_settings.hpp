#pragma once

#include "core/parameter.hpp"

namespace weft {

/// The keys by which links and switches slow down, fail and return during a run.
struct EventSettings {
  std::string file;
  Seconds log_unit;
  std::optional<Seconds> mtbf;
  std::optional<Seconds> repair;
  Seconds reroute_time;

  static EventSettings declare(ParameterReader& read);

  [[nodiscard]] bool any() const { return !file.empty() || mtbf; }
  [[nodiscard]] const char* key() const { return file.empty() ? "failures.mtbf" : "events"; }
};

}  // namespace weft
