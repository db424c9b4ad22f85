#pragma once

#include <array>
#include <vector>

#include "core/outcome.hpp"
#include "workloads/ranks/rank.hpp"

namespace weft {

/// What a few ranks, spread evenly over all, do over time. Its memory is fixed: bins grow wider as the run goes on.
class Timeline {
 public:
  explicit Timeline(Rank ranks);

  /// Notes the start (+1) or the end (-1) of so many computations and sends. With none, it notes that the rank lives.
  void note(Rank rank, Seconds now, int computations = 0, int sends = 0) {
    if (rank % stride_ == 0) note(rows_[rank / stride_], now, computations, sends);
  }

  /// The table `timeline`. Each bin shows one activity, and their shares are kept from bin to bin.
  [[nodiscard]] std::vector<Detail> details() const;

 private:
  static constexpr std::size_t bins = 128;
  using Times = std::array<Seconds, 3>;  ///< Computing, sending and waiting.
  struct Row {
    Seconds until = 0;
    int computations = 0;
    int sends = 0;
    std::array<Times, bins> times{};
  };

  void note(Row& row, Seconds now, int computations, int sends);
  void widen();

  Rank stride_;
  std::vector<Row> rows_;
  Seconds width_ = 1e-15;
};

}  // namespace weft
