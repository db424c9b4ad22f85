#pragma once

#include <map>
#include <vector>

#include "workloads/ranks/schedule.hpp"

namespace weft {

/// Counts the point-to-point messages of a trace of SimGrid's, which tells what some of its lines leave open.
class TraceCensus {
 public:
  /// `from` is `no_rank` where the trace has a number below 0.
  void count_send(Rank from, Rank to, bool is_in_sendrecv);
  void count_receive(Rank from, Rank to, bool is_in_sendrecv);

  /// MPI_ANY_SOURCE and MPI_PROC_NULL are written alike. Refuses a rank that must have both.
  [[nodiscard]] bool has_null_receives(Rank rank) const;
  /// A `sendRecv` has no tags. Where it may meet a plain send or receive, those must go without theirs.
  [[nodiscard]] bool drops_tags(Rank from, Rank to) const;
  /// Refuses a trace that shows that it lacks a `Sendrecv`.
  void check() const;

 private:
  struct Inbox {
    std::int64_t unclaimed = 0;  ///< Messages, less the receives that are sure to take one.
    std::int64_t doubtful_receives = 0;
    /// Of `sendRecv` alone, by source: the sends less the receives.
    std::map<Rank, std::int64_t> sendrecv_balance;
    std::int64_t sendrecv_total = 0;
  };

  std::map<Rank, Inbox> inboxes_;
  bool has_sendrecv_ = false;
};

}  // namespace weft
