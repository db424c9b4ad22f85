#include "workloads/mpi/operation_chain.hpp"

#include <algorithm>
#include <utility>

namespace weft {

OperationId OperationChain::issue(Operation::Kind kind, Envelope envelope, Bytes size) {
  const OperationId id = schedule_->add({.kind = kind,
                                         .rank = rank_,
                                         .peer = envelope.peer,
                                         .tag = envelope.tag,
                                         .context = envelope.context,
                                         .line = line,
                                         .amount = size},
                                        std::exchange(computing_, 0));
  if (last_ && std::ranges::find(awaited_, *last_) == awaited_.end()) schedule_->order(*last_, {id, true});
  for (const OperationId earlier : awaited_) schedule_->order(earlier, {id, false});
  awaited_.clear();
  last_ = id;
  return id;
}

void OperationChain::end_computing() {
  if (computing_ > 0) issue(Operation::Kind::compute, {});
}

void OperationChain::wait(OperationId operation) {
  end_computing();
  awaited_.push_back(operation);
}

OperationId OperationChain::mark() {
  end_computing();
  return issue(Operation::Kind::compute, {});
}

OperationChain OperationChain::fork() {
  issue(Operation::Kind::compute, {});
  return *this;
}

}  // namespace weft
