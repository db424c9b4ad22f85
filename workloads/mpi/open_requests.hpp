#pragma once

#include <map>
#include <set>
#include <tuple>

#include "workloads/mpi/mpi_settings.hpp"
#include "workloads/mpi/operation_chain.hpp"

namespace weft {

/// Works out which of a rank's requests each wait and test ends, as SimGrid's traces do not say.
class OpenRequests {
 public:
  /// The source, the destination and the tag: all that a `wait` or a `test` gives of its request.
  using Key = std::tuple<Rank, Rank, Tag>;

  OpenRequests(Schedule& schedule, OperationChain& chain, PartialWaitall partial)
      : schedule_(&schedule), chain_(&chain), partial_(partial) {}

  /// It has no operation if its peer is MPI_PROC_NULL, or if it is buffered.
  void add(Key key, std::optional<OperationId> operation);
  void wait(Key key);
  /// A request's last test is its wait, unless a wait follows.
  void test(Key key);
  void wait_for_all(std::size_t count);
  void wait_for_any(std::size_t count);
  /// Before each action that is no wait. Refuses a `waitall` that could have been for these requests or for those.
  void end_waits();
  /// After the rank's last action. Returns a request that is never waited for, if there is one.
  std::optional<OperationId> finish();

 private:
  struct Request {
    Key key;
    std::optional<OperationId> operation;
    bool signals = false;  ///< Its end lets a `waitAny` go on.
  };
  struct Tested {
    OperationId operation;
    OperationId last_test;
  };

  /// The key under which there is a request for this one, which may have wildcards.
  [[nodiscard]] Key as_posted(Key key) const;
  /// Its age.
  [[nodiscard]] std::optional<std::uint64_t> oldest(Key key) const;
  std::optional<Request> take_oldest(Key key);
  Request take(std::map<std::uint64_t, Request>::iterator entry);
  void wait_for(const Request& request);
  void wait_if_all_are_owed();
  void take_signal();
  /// Those that have an operation, and that no test or `waitAny` may have ended.
  [[nodiscard]] std::size_t pending() const { return with_operation_ - ended_by_any_; }

  Schedule* schedule_;
  OperationChain* chain_;
  PartialWaitall partial_;
  std::uint64_t added_ = 0;
  std::map<std::uint64_t, Request> untested_;  ///< By age.
  std::set<std::pair<Key, std::uint64_t>> ages_;
  std::multimap<Key, Tested> tested_;
  std::size_t with_operation_ = 0;
  std::size_t ended_by_any_ = 0;
  std::uint64_t first_without_signal_ = 0;
  std::size_t owed_ = 0;  ///< What the last `waitall` actions have been for.
};

/// For a message about what SimGrid's traces lack.
inline constexpr const char* use_the_recorder = "record the program with `weft record`";

}  // namespace weft
