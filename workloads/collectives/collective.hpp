#pragma once

#include <array>

#include "core/units.hpp"
#include "workloads/ranks/rank.hpp"

namespace weft {

enum class CollectiveKind { all_reduce, all_gather, reduce_scatter, all_to_all, broadcast, reduce, send_receive };
/// Trees run only as pipelines, and the last two stand for a library's choice among the others.
enum class Algorithm { ring, halving_doubling, pairwise, all_at_once, binomial, tree, in_network, nccl, mpi };
inline constexpr std::array algorithm_names{"ring", "halving-doubling", "pairwise", "all-at-once", "binomial",
                                            "tree", "in-network",       "nccl",     "mpi"};

/// A collective of one group, as steps in each of which a rank sends at most one message and receives at most one.
struct Collective {
  struct Step {
    Rank to = no_rank;
    Rank from = no_rank;
    Bytes size = 0;  ///< Of every message of the step.
  };

  CollectiveKind kind;
  Algorithm algorithm;
  Rank ranks;
  Bytes size;

  /// With the algorithm that Thakur, Rabenseifner and Gropp take for its kind and size.
  [[nodiscard]] static Collective as_in_mpi(CollectiveKind kind, Rank ranks, Bytes size);

  [[nodiscard]] std::uint32_t steps() const;
  [[nodiscard]] Step step(Rank rank, std::uint32_t number) const;
  /// Whether a rank waits between its steps.
  [[nodiscard]] bool has_order() const { return algorithm != Algorithm::all_at_once; }
  [[nodiscard]] bool has_root() const { return kind == CollectiveKind::broadcast || kind == CollectiveKind::reduce; }
  [[nodiscard]] double messages() const;
  /// What NCCL's convention divides by the time.
  [[nodiscard]] Bytes bus_size() const;

 private:
  [[nodiscard]] std::uint32_t doublings() const;
  [[nodiscard]] Step halving_or_doubling(Rank rank, std::uint32_t number) const;
  [[nodiscard]] Step from_root(Rank rank, std::uint32_t number) const;
  [[nodiscard]] Step shifted(Rank rank, Rank distance, Bytes part) const {
    return {(rank + distance) % ranks, (rank + ranks - distance) % ranks, part};
  }
};

}  // namespace weft
