#pragma once

#include "platforms/fabric.hpp"
#include "sim/engine.hpp"
#include "sim/table/entries.hpp"

namespace weft::dynamic_table {

/// How long it takes to move entries. Under `costs: network` it must be asked by an actor.
class Prices {
 public:
  Prices(const Parameters& parameters, const Fabric& fabric, Engine* engine)
      : parameters_(&parameters), fabric_(&fabric), engine_(engine) {}

  [[nodiscard]] Seconds reshuffle(const Mapping& before, const Mapping& after) const;
  [[nodiscard]] Seconds copy(Seat from, Seat to) const;

  // Roughly what one would take, where none has occurred.
  [[nodiscard]] Seconds typical_reshuffle() const;
  [[nodiscard]] Seconds typical_copy() const;

 private:
  const Parameters* parameters_;
  const Fabric* fabric_;
  Engine* engine_;
};

}  // namespace weft::dynamic_table
