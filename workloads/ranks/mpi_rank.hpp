#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "workloads/ranks/collective.hpp"
#include "workloads/ranks/schedule.hpp"

namespace weft {

/// Turns the MPI calls of one rank, in their order, into operations of a schedule.
class MpiRank {
 public:
  /// By the rank at the other end. Nothing if no message goes there.
  using Sizes = std::function<std::optional<Bytes>(Rank)>;

  MpiRank(Schedule& schedule, Rank rank) : schedule_(&schedule), rank_(rank) {}

  void compute(Seconds time);
  /// A send or a receive that blocks.
  void call(Operation::Kind kind, Rank peer, Tag tag, Bytes size);
  /// One that does not, and leaves a request.
  void request(Operation::Kind kind, Rank peer, Tag tag, Bytes size);
  /// For the oldest such request, if there is any.
  void wait(Rank from, Rank to, Tag tag);
  void wait_for_all();
  /// Either rank may be `no_rank`.
  void send_and_receive(Rank to, Rank from, Tag tag, Bytes size);

  // The collectives, by the algorithms that docs/replay.md lists.
  void barrier();
  void broadcast(Rank root, Bytes size);
  void reduce(Rank root, Bytes size);
  void all_reduce(Bytes size);
  void all_gather(Bytes each);
  /// To one rank after another, each further on.
  void exchange_pairwise(const std::function<Bytes(Rank)>& size_for);
  /// All messages at once.
  void exchange(const Sizes& size_for, const std::function<bool(Rank)>& receives_from);

  [[nodiscard]] Rank rank() const { return rank_; }
  std::uint32_t line = 0;  ///< Of the calls to come.

 private:
  /// The next operation may start as soon as this one has.
  OperationId issue(Operation::Kind kind, Rank peer, Tag tag, double amount);
  void wait(OperationId operation) { awaited_.push_back(operation); }
  void run(const Collective& collective, Rank root = 0);
  void double_recursively(Bytes size);

  Schedule* schedule_;
  Rank rank_;
  std::optional<OperationId> last_;
  std::vector<OperationId> awaited_;  ///< By the next operation.
  std::multimap<std::tuple<Rank, Rank, Tag>, OperationId> requests_;
};

}  // namespace weft
