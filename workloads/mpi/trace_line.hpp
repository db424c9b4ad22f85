#pragma once

#include "core/line_words.hpp"
#include "workloads/mpi/collective_call.hpp"

namespace weft {

/// The arguments on a line of a trace of SimGrid's.
class TraceLine : public LineWords {
 public:
  /// What a `wait` has for a collective.
  static constexpr Tag collective_tag = any_tag - 1;

  struct Type {
    /// Refuses a derived datatype, unless the count is 0.
    [[nodiscard]] Bytes times(double count) const;
    std::optional<Bytes> size;
  };

  TraceLine(LineWords words, Rank all, Bytes default_type)
      : LineWords(words), ranks(all), default_type_(default_type) {}

  double count() { return amount("a count"); }
  /// One for each rank.
  std::vector<double> counts();
  /// MPI_ANY_SOURCE and MPI_PROC_NULL have numbers below 0, and are both `no_rank` here.
  Rank peer();
  Tag tag();
  // These may be left out at the end of a line.
  Rank root() { return is_at_end() ? 0 : rank(ranks); }
  Type type();

  Rank ranks;
  double flops = 0;  ///< That follow a collective.

 private:
  Bytes default_type_;
};

using CollectiveReader = CollectiveCall (*)(TraceLine&, Rank own);

/// Null unless the action is a collective.
[[nodiscard]] CollectiveReader collective_reader(std::string_view action);

}  // namespace weft
