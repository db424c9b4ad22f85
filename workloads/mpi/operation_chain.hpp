#pragma once

#include <optional>

#include "workloads/ranks/schedule.hpp"

namespace weft {

/// Whom a message is to or from, as a rank of the whole program, and what a receive knows it by.
struct Envelope {
  Rank peer;
  Tag tag;
  Context context;
};

/// Turns what one rank does, in its order, into operations of a schedule.
class OperationChain {
 public:
  OperationChain(Schedule& schedule, Rank rank) : schedule_(&schedule), rank_(rank) {}

  void compute(Seconds time) { computing_ += time; }
  /// The next operation may start as soon as this one has.
  OperationId issue(Operation::Kind kind, Envelope envelope, Bytes size = 0);
  /// The next operation starts once this one has ended.
  void wait(OperationId operation);
  void call(Operation::Kind kind, Envelope envelope, Bytes size = 0) { wait(issue(kind, envelope, size)); }
  /// An operation that ends as soon as the rank has come this far. More may be made to wait for it, or it for more.
  OperationId mark();
  /// A second chain, which starts here and goes on beside this one.
  [[nodiscard]] OperationChain fork();
  /// After the last call.
  void finish() { end_computing(); }

  [[nodiscard]] Rank rank() const { return rank_; }
  std::uint32_t line = 0;  ///< Of the calls to come.

 private:
  void end_computing();

  Schedule* schedule_;
  Rank rank_;
  Seconds computing_ = 0;  ///< Since the last operation.
  std::optional<OperationId> last_;
  std::vector<OperationId> awaited_;  ///< By the next operation.
};

}  // namespace weft
