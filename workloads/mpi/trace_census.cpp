#include "workloads/mpi/trace_census.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "workloads/mpi/open_requests.hpp"

namespace weft {

void TraceCensus::count_send(Rank from, Rank to, bool is_in_sendrecv) {
  if (to == no_rank) return;
  Inbox& inbox = inboxes_[to];
  ++inbox.unclaimed;
  if (!is_in_sendrecv) return;
  has_sendrecv_ = true;
  ++inbox.sendrecv_balance[from];
  ++inbox.sendrecv_total;
}

void TraceCensus::count_receive(Rank from, Rank to, bool is_in_sendrecv) {
  Inbox& inbox = inboxes_[to];
  // A Sendrecv with MPI_PROC_NULL leaves no line at all.
  if (from == no_rank && !is_in_sendrecv)
    ++inbox.doubtful_receives;
  else
    --inbox.unclaimed;
  if (!is_in_sendrecv) return;
  --inbox.sendrecv_balance[from];
  --inbox.sendrecv_total;
}

bool TraceCensus::has_null_receives(Rank rank) const {
  const Inbox& inbox = inboxes_.at(rank);
  if (inbox.unclaimed > 0 && inbox.unclaimed < inbox.doubtful_receives)
    refuse("rank {} has receives both from any source and from MPI_PROC_NULL, and the trace writes them alike; {}",
           rank, use_the_recorder);
  return inbox.unclaimed <= 0;
}

bool TraceCensus::drops_tags(Rank from, Rank to) const {
  if (!has_sendrecv_) return false;
  const auto& balance = inboxes_.at(to).sendrecv_balance;
  if (balance.contains(no_rank)) return inboxes_.at(to).sendrecv_total != 0;
  if (from == no_rank) return std::ranges::any_of(balance, [](const auto& entry) { return entry.second != 0; });
  return balance.contains(from) && balance.at(from) != 0;
}

void TraceCensus::check() const {
  for (const auto& [rank, inbox] : inboxes_)
    if (has_sendrecv_ && (inbox.unclaimed < 0 || inbox.unclaimed > inbox.doubtful_receives))
      refuse(
          "rank {} has {} receives than messages. SimGrid leaves out a Sendrecv that has MPI_PROC_NULL on one side; {}",
          rank, inbox.unclaimed < 0 ? "more" : "fewer", use_the_recorder);
}

}  // namespace weft
