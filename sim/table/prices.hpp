#pragma once

#include "sim/table/entries.hpp"
#include "sim/table/machines.hpp"

namespace weft::dynamic_table {

/// How long it takes to move entries. Under `costs: network` the machines run the transfers, so only the coordinator's
/// actor may ask.
class Prices {
 public:
  Prices(const Parameters& parameters, const Fabric& fabric, Machines* machines)
      : parameters_(&parameters), fabric_(&fabric), machines_(machines) {}

  [[nodiscard]] Seconds reshuffle(const Mapping& before, const Mapping& after) const;
  [[nodiscard]] Seconds copy(Seat from, Seat to) const;
  /// Of bringing every copy of a replicated map up to date. A single map takes none.
  [[nodiscard]] Seconds new_map(const Mapping& mapping) const;
  /// Of the messages by which a machine looks an entry up, on links that carry nothing else.
  [[nodiscard]] Seconds lookup(Seat asker, Seat owner) const;
  /// Empty unless the machines handle their own entries.
  [[nodiscard]] Entries::Ask asking_machines() const;

  // Estimates, which size the interval of a run that has seen no reshuffle or copy.
  [[nodiscard]] Seconds typical_reshuffle() const;
  [[nodiscard]] Seconds typical_copy() const;

 private:
  const Parameters* parameters_;
  const Fabric* fabric_;
  Machines* machines_;
};

}  // namespace weft::dynamic_table
