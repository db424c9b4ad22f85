#include "workloads/ranks/matching.hpp"

namespace weft {

std::optional<OperationId> Matching::match_send(OperationId id, const Operation& send) {
  auto oldest = receives_.end();
  const auto consider = [&](Rank from, Tag tag) {
    const auto found = receives_.lower_bound({send.peer, send.context, from, tag, 0, 0});
    const bool fits = found != receives_.end() && found->to == send.peer && found->context == send.context &&
                      found->from == from && found->tag == tag;
    if (fits && (oldest == receives_.end() || found->age < oldest->age)) oldest = found;
  };
  consider(send.rank, send.tag);
  if (has_wildcards_) {
    consider(any_rank, send.tag);
    consider(send.rank, any_tag);
    consider(any_rank, any_tag);
  }
  if (oldest != receives_.end()) return receives_.extract(oldest).value().operation;
  sends_.insert({send.peer, send.context, send.rank, send.tag, entries_++, id});
  return {};
}

std::optional<OperationId> Matching::match_receive(OperationId id, const Operation& receive) {
  const bool from_any = receive.peer == any_rank;
  const bool with_any_tag = receive.tag == any_tag;
  has_wildcards_ = has_wildcards_ || from_any || with_any_tag;
  auto oldest = sends_.end();
  auto send = sends_.lower_bound(
      {receive.rank, receive.context, from_any ? 0 : receive.peer, with_any_tag ? 0 : receive.tag, 0, 0});
  // Only the first send of each rank and tag can be the oldest.
  for (; send != sends_.end() && send->to == receive.rank && send->context == receive.context &&
         (from_any || send->from == receive.peer);
       send = sends_.lower_bound({send->to, send->context, send->from, send->tag + 1, 0, 0})) {
    const bool fits = with_any_tag || send->tag == receive.tag;
    if (fits && (oldest == sends_.end() || send->age < oldest->age)) oldest = send;
    if (!from_any && !with_any_tag) break;
  }
  if (oldest != sends_.end()) return sends_.extract(oldest).value().operation;
  receives_.insert({receive.rank, receive.context, receive.peer, receive.tag, entries_++, id});
  return {};
}

}  // namespace weft
