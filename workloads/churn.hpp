#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/random.hpp"
#include "core/systems/dynamic_table.hpp"
#include "workloads/machine_life.hpp"

namespace weft::dynamic_table {

/// A machine's place on the LAN. In a trace, a machine that joins takes a place that is free.
using Seat = std::uint32_t;

struct ChurnEvent {
  Seconds time;
  Seat seat;
  bool joins;
};

/// Generated churn: how often a machine joins and leaves, by the number available.
struct ChurnLaw {
  struct Phase {
    Seconds length;
    std::vector<PerSecond> joins;
    std::vector<PerSecond> leaves;
  };

  std::vector<Phase> phases;  ///< They repeat.
  std::size_t initial = 0;
  std::size_t always_on = 0;

  [[nodiscard]] static ChurnLaw of(const Parameters& parameters);
  [[nodiscard]] std::size_t machines() const { return phases.front().joins.size() - 1; }
};

/// Joins and leaves in their order. A copy goes on from the same place, and gives the same events.
class Churn {
 public:
  /// The events of a trace file, between its first instant and its last.
  [[nodiscard]] static Churn replayed(const Parameters& parameters);
  [[nodiscard]] static Churn generated(ChurnLaw law, Seconds span, const Random& random);
  /// The same law, with each machine drawing its own stays. It must be one of independent machines.
  [[nodiscard]] static Churn of_lives(const ChurnLaw& law, Seconds span, Random random);

  [[nodiscard]] std::size_t seats() const { return seats_; }
  /// The seats below this are taken at the start.
  [[nodiscard]] std::size_t initial() const { return initial_; }
  [[nodiscard]] Seconds span() const { return span_; }

  /// By seat, from the start. Churn that is `generated` has none.
  [[nodiscard]] std::vector<Life> lives() const { return lives_(); }

  /// Nothing at the end of the span.
  std::optional<ChurnEvent> next() { return next_(); }

 private:
  Churn() = default;

  std::size_t seats_ = 0;
  std::size_t initial_ = 0;
  Seconds span_ = 0;
  std::function<std::optional<ChurnEvent>()> next_;
  std::function<std::vector<Life>()> lives_;
};

}  // namespace weft::dynamic_table
