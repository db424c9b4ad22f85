#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/units.hpp"
#include "workloads/collectives/collective.hpp"
#include "workloads/ranks/rank.hpp"

namespace weft {

using Tag = std::uint32_t;
inline constexpr Rank any_rank = no_rank;
inline constexpr Tag any_tag = ~Tag{0};
/// From here on, a tag stands for one that the file has not given, or that is too large.
inline constexpr Tag first_unnamed_tag = Tag{1} << 31U;
/// A receive takes only messages of its own context. An MPI communicator has two: the odd one is for its collectives.
using Context = std::uint32_t;

using OperationId = std::uint32_t;

struct Operation {
  enum class Kind : std::uint8_t {
    send,
    synchronous_send,  ///< It waits for its receive, however small it is.
    receive,
    compute,
    signal,      ///< It ends a receive of its own rank, and is no message.
    collective,  ///< Its tag is its place in `Schedule::collectives`.
  };

  Kind kind = Kind::compute;
  std::uint8_t nic = 0;
  std::uint16_t cpu = 0;
  Rank rank = 0;
  Rank peer = 0;
  Tag tag = 0;
  Context context = 0;
  std::uint32_t line = 0;
  double amount = 0;  ///< Bytes, or seconds of computing.

  [[nodiscard]] bool is_send() const { return kind == Kind::send || kind == Kind::synchronous_send; }
};

/// An operation that waits for another to end, or only to start.
class Dependent {
 public:
  Dependent() = default;
  Dependent(OperationId operation, bool on_start) : bits_(2 * operation + (on_start ? 1 : 0)) {}

  [[nodiscard]] OperationId operation() const { return bits_ / 2; }
  [[nodiscard]] bool on_start() const { return bits_ % 2 == 1; }

 private:
  std::uint32_t bits_ = 0;
};

/// One collective, which starts when all its ranks have reached it, and ends for all at once.
struct GroupCall {
  CollectiveKind kind;
  Bytes size;
  std::uint32_t group;  ///< As a place in `Schedule::groups`.
};

/// The operations of all ranks, and the order among those of each.
class Schedule {
 public:
  static constexpr std::size_t most_operations = 100'000'000;

  /// `lead` is a time of computing before it starts, which saves an operation for each call of a program. Refuses one
  /// too many.
  OperationId add(const Operation& operation, Seconds lead = 0);
  void order(OperationId first, Dependent then);
  /// After the last of those calls, and before `dependents`.
  void close();

  [[nodiscard]] OperationId size() const { return static_cast<OperationId>(operations_.size()); }
  [[nodiscard]] const Operation& operator[](OperationId id) const { return operations_[id]; }
  [[nodiscard]] Operation& operator[](OperationId id) { return operations_[id]; }
  [[nodiscard]] Seconds lead(OperationId id) const { return id < leads_.size() ? leads_[id] : 0; }
  [[nodiscard]] std::span<const Dependent> dependents(OperationId id) const {
    return std::span(dependents_).first(ends_[id]).subspan(id == 0 ? 0 : ends_[id - 1]);
  }
  /// "file:line", without the folder.
  [[nodiscard]] std::string place(OperationId id) const;

  Rank ranks = 0;
  std::uint32_t nics = 1;  ///< One more than the highest that a send names.
  std::vector<std::vector<Rank>> groups;
  std::vector<GroupCall> collectives;
  std::vector<Path> files;           ///< One for all ranks, or one for each.
  std::vector<std::string> remarks;  ///< On what the file has and weft leaves out.

 private:
  // A vector would for a moment take three times its size as it grows.
  std::deque<Operation> operations_;
  std::deque<Seconds> leads_;  ///< By operation, up to the last that has one.
  std::deque<std::pair<OperationId, Dependent>> orders_;
  std::vector<Dependent> dependents_;
  std::vector<std::uint32_t> ends_;  ///< By operation, of its dependents.
};

}  // namespace weft
