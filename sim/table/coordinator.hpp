#pragma once

#include <array>

#include "sim/stats/batches.hpp"
#include "sim/table/prices.hpp"

namespace weft::dynamic_table {

enum Columns : Column {
  elapsed,
  work,
  reshuffles,
  expansions,
  contractions,
  copies,
  active_time,
  available_time,
  fraction_time,
  paused,
  lookups,
  hits,
  lookup_time,
  entries_moved,
  entries_lost,
  column_count
};
using Totals = std::array<double, column_count>;

/// Keeps the mapping table and the spares, and accounts for the work. The adaptive policy replays a window on a copy of
/// it.
class Coordinator {
 public:
  /// With `fixed_size`, the table always has that many machines.
  Coordinator(const Parameters& parameters, const Prices& prices, const Churn& churn,
              std::optional<std::size_t> fixed_size = {});

  /// From now on, moves these entries along with the mapping. Null for none.
  void keep(Entries* entries);

  void advance(Seconds time);
  void take(const ChurnEvent& event);
  void set_fraction(Ratio fraction);

  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] Ratio fraction() const { return fraction_; }
  [[nodiscard]] const Mapping& mapping() const { return mapping_; }
  [[nodiscard]] std::size_t available() const { return mapping_.size() + spares_.size(); }

  Totals totals{};

 private:
  void leave(Seat seat);
  void expand_if_due();
  /// To the fraction of the available machines. `before` is the mapping that holds the entries.
  void reshuffle(const Mapping& before, Column kind);
  void resize(std::size_t size);
  void pause(Seconds time) { pause_left_ += time; }

  double alpha_;
  const Prices* prices_;
  Entries* entries_ = nullptr;
  Ratio fraction_;
  bool is_static_;
  Mapping mapping_;
  std::vector<Seat> spares_;
  double speed_ = 0;
  Seconds now_ = 0;
  Seconds pause_left_ = 0;  ///< Not kept as an instant, which would round a short pause away late in a run.
};

}  // namespace weft::dynamic_table
