#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/units.hpp"
#include "workloads/ranks/rank.hpp"

namespace weft {

using Tag = std::uint32_t;
inline constexpr Rank any_rank = no_rank;
inline constexpr Tag any_tag = ~Tag{0};
/// Of the messages of an MPI collective. No receive for any tag takes them.
inline constexpr Tag collective_tag = any_tag - 1;

using OperationId = std::uint32_t;

struct Operation {
  enum class Kind : std::uint8_t {
    send,
    synchronous_send,  ///< It waits for its receive, however small it is.
    receive,
    compute
  };

  Kind kind = Kind::compute;
  std::uint8_t cpu = 0;
  Rank rank = 0;
  Rank peer = 0;
  Tag tag = 0;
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

/// The operations of all ranks, and the order among those of each.
class Schedule {
 public:
  static constexpr std::size_t most_operations = 100'000'000;

  /// Refuses one too many.
  OperationId add(const Operation& operation);
  void order(OperationId first, Dependent then);
  /// After the last of those calls, and before `dependents`.
  void close();

  [[nodiscard]] OperationId size() const { return static_cast<OperationId>(operations_.size()); }
  [[nodiscard]] const Operation& operator[](OperationId id) const { return operations_[id]; }
  [[nodiscard]] std::span<const Dependent> dependents(OperationId id) const {
    return std::span(dependents_).first(ends_[id]).subspan(id == 0 ? 0 : ends_[id - 1]);
  }
  /// "file:line", without the folder.
  [[nodiscard]] std::string place(OperationId id) const;

  Rank ranks = 0;
  std::vector<Path> files;           ///< One for all ranks, or one for each.
  std::vector<std::string> remarks;  ///< On what the file has and weft leaves out.

 private:
  // A vector would for a moment take three times its size as it grows.
  std::deque<Operation> operations_;
  std::deque<std::pair<OperationId, Dependent>> orders_;
  std::vector<Dependent> dependents_;
  std::vector<std::uint32_t> ends_;  ///< By operation, of its dependents.
};

// Each refuses a bad line with its file, number and cause.

/// The text form of Hoefler, Siebert and Lumsdaine's Group Operation Assembly Language.
[[nodiscard]] Schedule read_goal(const Path& file);
/// SimGrid's time-independent trace: the index that `smpirun` writes, a pattern for the ranks' files, or one file.
[[nodiscard]] Schedule read_mpi_trace(const Path& file, FlopsPerSecond host_speed);

}  // namespace weft
