#include "workloads/mpi/open_requests.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"

namespace weft {
namespace {
/// No communicator of such a trace has it.
constexpr Context signal_context = 2;
}  // namespace

void OpenRequests::add(Key key, std::optional<OperationId> operation) {
  ages_.emplace(key, added_);
  untested_.emplace(added_++, Request{key, operation});
  if (operation) ++with_operation_;
}

OpenRequests::Key OpenRequests::as_posted(Key key) const {
  const auto [from, to, tag] = key;
  for (const Key& each : {key, Key{any_rank, to, tag}, Key{from, to, any_tag}, Key{any_rank, to, any_tag}})
    if (oldest(each) || tested_.contains(each)) return each;
  return key;
}

OpenRequests::Request OpenRequests::take(std::map<std::uint64_t, Request>::iterator entry) {
  const std::uint64_t age = entry->first;
  const Request request = untested_.extract(entry).mapped();
  ages_.erase({request.key, age});
  if (request.operation) --with_operation_;
  return request;
}

std::optional<OpenRequests::Request> OpenRequests::take_oldest(Key key) {
  const auto age = oldest(key);
  return age ? std::optional(take(untested_.find(*age))) : std::nullopt;
}

std::optional<std::uint64_t> OpenRequests::oldest(Key key) const {
  const auto found = ages_.lower_bound({key, 0});
  return found != ages_.end() && found->first == key ? std::optional(found->second) : std::nullopt;
}

void OpenRequests::take_signal() { chain_->call(Operation::Kind::receive, {chain_->rank(), 0, signal_context}); }

void OpenRequests::wait_for(const Request& request) {
  if (!request.operation) return;
  chain_->wait(*request.operation);
  // Each signal is taken once, here or by a `waitAny`.
  if (request.signals && ended_by_any_ > with_operation_)
    --ended_by_any_;
  else if (request.signals)
    take_signal();
}

void OpenRequests::wait(Key key) {
  key = as_posted(key);
  if (const auto request = take_oldest(key))
    wait_for(*request);
  else if (tested_.contains(key))
    chain_->wait(tested_.extract(std::prev(tested_.upper_bound(key))).mapped().operation);
  if (owed_ > 0) wait_if_all_are_owed();
}

void OpenRequests::test(Key key) {
  key = as_posted(key);
  const auto request = take_oldest(key);
  if (request && request->signals)
    refuse("the trace does not say whether this test or a waitAny ends the request; {}", use_the_recorder);
  if (request && request->operation)
    tested_.emplace(key, Tested{*request->operation, chain_->mark()});
  else if (!request && tested_.contains(key))
    std::prev(tested_.upper_bound(key))->second.last_test = chain_->mark();
}

void OpenRequests::wait_for_all(std::size_t count) {
  if (partial_ == PartialWaitall::oldest && count < untested_.size() && ended_by_any_ == 0) {
    while (count-- > 0) wait_for(take(untested_.begin()));
    return;
  }
  owed_ += partial_ == PartialWaitall::all ? std::max(count, pending()) : count;
  wait_if_all_are_owed();
}

void OpenRequests::wait_if_all_are_owed() {
  if (owed_ < pending()) return;
  // There may be room for some that were tested, the latest first. The others had ended at their last tests.
  const std::size_t room = std::exchange(owed_, 0) - pending();
  std::vector<Tested> tested;
  for (const auto& entry : std::exchange(tested_, {})) tested.push_back(entry.second);
  std::ranges::sort(tested, std::greater(), &Tested::last_test);
  for (std::size_t index = 0; index < tested.size(); ++index) {
    if (index < room)
      chain_->wait(tested[index].operation);
    else
      schedule_->order(tested[index].operation, {tested[index].last_test, false});
  }
  while (!untested_.empty()) wait_for(take(std::prev(untested_.end())));
}

void OpenRequests::wait_for_any(std::size_t count) {
  if (count < pending() || (pending() == 0 && !tested_.empty()))
    refuse("the trace does not say which {} of the open requests this waitAny is for; {}", count, use_the_recorder);
  if (pending() == 0) return;
  for (auto entry = untested_.lower_bound(first_without_signal_); entry != untested_.end(); ++entry) {
    Request& request = entry->second;
    if (!request.operation) continue;
    const Rank rank = chain_->rank();
    schedule_->order(*request.operation, {schedule_->add({.kind = Operation::Kind::signal,
                                                          .rank = rank,
                                                          .peer = rank,
                                                          .context = signal_context,
                                                          .line = chain_->line}),
                                          false});
    request.signals = true;
  }
  first_without_signal_ = added_;
  take_signal();
  if (++ended_by_any_ == with_operation_)
    while (!untested_.empty()) wait_for(take(untested_.begin()));
}

void OpenRequests::end_waits() {
  if (owed_ > 0)
    refuse(
        "the waitall before this is for {} of {} open requests, and the trace does not say which; set partial_waitall "
        "to "
        "`oldest` or `all`, or {}",
        owed_, pending(), use_the_recorder);
}

std::optional<OperationId> OpenRequests::finish() {
  for (const auto& [key, tested] : tested_) schedule_->order(tested.operation, {tested.last_test, false});
  for (auto entry = untested_.rbegin(); entry != untested_.rend() && pending() > 0; ++entry)
    if (entry->second.operation) return entry->second.operation;
  return {};
}

}  // namespace weft
