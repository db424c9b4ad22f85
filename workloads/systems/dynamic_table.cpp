#include "workloads/systems/dynamic_table.hpp"

#include "core/errors.hpp"
#include "workloads/availability_log.hpp"
#include "workloads/churn.hpp"

namespace weft::dynamic_table {

std::size_t seats(const Parameters& parameters) {
  return parameters.churn == ChurnKind::trace ? Churn::replayed(parameters).seats() : parameters.machines;
}

void check_files(const Parameters& parameters) {
  if (parameters.churn != ChurnKind::trace) return;
  if (const double lookups = parameters.lookups * Churn::replayed(parameters).span(); lookups > most_lookups)
    refuse("{}: lookups: gives {:.2g} over this trace, and the limit is {:g}", parameters.trace, lookups, most_lookups);
}

std::string files_read(const Parameters& parameters) {
  if (parameters.churn != ChurnKind::trace) return "";
  const AvailabilityLog log = read_availability(parameters.trace, parameters.trace_unit);
  return fmt::format("{}: {}{}", parameters.trace, log.in_words(), log.unit ? " (`trace_unit`)" : "");
}

}  // namespace weft::dynamic_table
