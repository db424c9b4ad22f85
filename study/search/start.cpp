#include "study/search/start.hpp"

#include <algorithm>

namespace weft {
namespace {

/// For a key that is unlimited. A search reaches a million times further each way.
double typical_value(Unit unit) {
  if (unit == Unit::bytes_per_second) return 1e9;
  return unit == Unit::bytes ? 65'536 : 1;
}

}  // namespace

double start_along(const Parameter& along, const Scenario& scenario, const Values& values) {
  if (const auto* given = std::get_if<double>(&values.at(along.key))) return *given;
  const System& system = *scenario.system;
  if (system.derived_values) {
    const Values derived = system.derived_values(values, *scenario.fabric(values, nullptr));
    if (const auto found = derived.find(along.key); found != derived.end()) return std::get<double>(found->second);
  }
  return std::clamp(typical_value(along.unit), along.range.low, along.range.high);
}

}  // namespace weft
