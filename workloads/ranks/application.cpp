#include "workloads/ranks/application.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"

namespace weft {
namespace {

/// It bounds the memory.
constexpr std::size_t most_under_way = 5'000'000;

/// Whatever a message took longer than it would alone is contention.
CriticalPath causes_of(Seconds took, Seconds sending, Seconds wire) {
  CriticalPath causes{.sending = std::min(sending, took)};
  causes.wire = std::min(wire, took - causes.sending);
  causes.contention = took - causes.sending - causes.wire;
  return causes;
}

}  // namespace

Application::Application(std::vector<NodeId> hosts, Seconds origin)
    : hosts_(std::move(hosts)), origin_(origin), timeline_(static_cast<Rank>(hosts_.size())) {
  wake_at(0, 0);
}

Seconds Application::time_to_next() const {
  if (!outbox_.empty()) return 0;
  return timers_.empty() ? infinity : std::max(0.0, timers_.top().time - now_);
}

void Application::send(Rank from, Rank to, Bytes size, Token token, const CriticalPath& path) {
  if (outbox_.size() + under_way_.size() == most_under_way)
    refuse("the messages that are under way at once pass the limit of {}", most_under_way);
  outbox_.push_back({from, to, size, token, path, sent_++});
}

void Application::compute(Rank rank, Seconds time, Token token, const CriticalPath& path) {
  timeline_.note(rank, origin_ + now_, 1);
  timers_.push({now_ + time, token, rank, path + CriticalPath{.computing = time}});
}

void Application::wake_at(Seconds time, Token token) { timers_.push({time, token, no_rank, {.computing = time}}); }

std::optional<Message> Application::bear(MessageId id) {
  if (outbox_.empty()) {
    run_timer();
    return {};
  }
  Transfer transfer = outbox_.front();
  outbox_.pop_front();
  transfer.id = id;
  transfer.birth = now_;
  timeline_.note(transfer.from, origin_ + now_, 0, 1);
  const Message message{id, hosts_[transfer.from], hosts_[transfer.to], transfer.size};
  if (message.from == message.to) {
    leave(transfer);
    arrive(transfer);
    return {};
  }
  transfer.alone = lone_time(message);
  under_way_.emplace(id, transfer);
  return message;
}

void Application::run_timer() {
  const Timer timer = timers_.top();
  timers_.pop();
  if (!std::exchange(has_started_, true)) {
    now_ = 0;
    return start();
  }
  if (timer.computing != no_rank) timeline_.note(timer.computing, origin_ + now_, -1);
  note_progress(timer.path);
  is_due(timer.token, timer.path);
}

void Application::departed(const Message& message) {
  if (const auto found = under_way_.find(message.id); found != under_way_.end()) leave(found->second);
}

void Application::delivered(const Message& message) {
  if (const auto entry = under_way_.extract(message.id)) arrive(entry.mapped());
}

void Application::leave(const Transfer& transfer) {
  timeline_.note(transfer.from, origin_ + now_, 0, -1);
  has_left(transfer.token, transfer.path + causes_of(now_ - transfer.birth, transfer.alone.leaving, 0));
}

void Application::arrive(const Transfer& transfer) {
  const CriticalPath path =
      transfer.path + causes_of(now_ - transfer.birth, transfer.alone.sending, transfer.alone.wire);
  timeline_.note(transfer.to, origin_ + now_);
  note_progress(path);
  if (on_arrival)
    on_arrival({number_of(transfer.token).value_or(transfer.number),
                transfer.from,
                transfer.to,
                {transfer.id, hosts_[transfer.from], hosts_[transfer.to], transfer.size},
                origin_ + transfer.birth,
                now_ - transfer.birth});
  has_arrived(transfer.token, path);
}

void Application::note_progress(const CriticalPath& path) {
  end_ = now_;
  last_path_ = path;
}

}  // namespace weft
