#pragma once

#include <span>

#include "workloads/mpi/operation_chain.hpp"

namespace weft {

struct Communicator {
  std::span<const Rank> members;  ///< As ranks of the whole program.
  Rank own;                       ///< This rank's place among them.
  Context context;                ///< Even.
};

/// One rank's part in a collective of MPI.
struct CollectiveCall {
  /// `all_to_all` is any exchange in which each rank has its own data for each other.
  enum class Kind { barrier, broadcast, reduce, all_reduce, scan, all_gather, all_to_all, gather, scatter };

  Kind kind;
  // By member, or one for all. Of what is received, it only matters whether there is any.
  std::vector<Bytes> sent{};
  std::vector<Bytes> received = sent;
  Rank root = 0;
};

/// Adds its messages, by the algorithms that docs/guide/mpi.md lists. `number` counts the communicator's collectives.
void run(OperationChain& chain, const Communicator& communicator, const CollectiveCall& call, Tag number);

/// The same without blocking. Returns the operation that ends with it.
[[nodiscard]] OperationId start(OperationChain& chain, const Communicator& communicator, const CollectiveCall& call,
                                Tag number);

}  // namespace weft
