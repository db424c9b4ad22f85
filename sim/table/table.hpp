#pragma once

#include <boost/random/discrete_distribution.hpp>

#include "sim/table/coordinator.hpp"

namespace weft::dynamic_table {

/// The table under its policy, with its lookups, over one run of churn.
class Table {
 public:
  /// The static policy looks ahead through `churn`, as `notices` would bring it, to find its size.
  Table(const Parameters& parameters, const Prices& prices, const Churn& churn, const Notices& notices,
        const Random& random);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  void advance(Seconds time);
  void take(const ChurnEvent& event);

  /// What has happened since the last call.
  Totals collect() { return std::exchange(coordinator_.totals, {}); }

  [[nodiscard]] const Coordinator& coordinator() const { return coordinator_; }
  [[nodiscard]] const std::optional<Entries>& entries() const { return entries_; }

 private:
  void work_until(Seconds time);
  void look_up();
  void adapt();

  const Parameters* parameters_;
  const Prices* prices_;
  Coordinator coordinator_;
  Random random_;

  std::optional<Entries> entries_;
  boost::random::discrete_distribution<Entries::Key> popularity_;
  std::uint64_t lookups_ = 0;
  Seconds to_next_lookup_ = infinity;  ///< Pauses do not count toward it.

  Coordinator window_start_;
  std::vector<ChurnEvent> window_events_;
  Seconds window_end_ = infinity;
};

}  // namespace weft::dynamic_table
