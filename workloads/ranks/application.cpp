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
    : hosts_(std::move(hosts)), origin_(origin), timeline_(static_cast<Rank>(hosts_.size())) {}

void Application::start(Network& network, JobId job) {
  network_ = &network;
  job_ = job;
  ++timers_;
  network.set_timer(delay, 0, [this] {
    --timers_;
    begin();
  });
}

void Application::call_at(Seconds time, std::uint64_t order, std::function<void()> action) {
  ++timers_;
  network_->set_timer(delay + time, order, [this, action = std::move(action)] {
    --timers_;
    read_clock();
    action();
  });
}

void Application::send(Rank from, Rank to, Bytes size, Token token, const CriticalPath& path, Via via) {
  if (outbox_.size() + under_way_.size() == most_under_way)
    refuse("the messages that are under way at once pass the limit of {}", most_under_way);
  if (keeps_connections && via.connection == no_connection && !sends_flows()) via.connection = 0;
  const Message message{.from = hosts_[from],
                        .to = hosts_[to],
                        .size = size,
                        .connection = via.connection,
                        .job = job_,
                        .rail = via.rail};
  outbox_.push_back({from, to, message, token, path, sent_++});
  network_->soon([this] { send_next(); });
}

void Application::compute(Rank rank, Seconds time, Token token, const CriticalPath& path) {
  timeline_.note(rank, origin_ + now_, 1);
  set_timer(now_ + time, token, rank, path + CriticalPath{.computing = time});
}

void Application::set_timer(Seconds time, Token token, Rank computing, const CriticalPath& path) {
  ++timers_;
  network_->set_timer(delay + time, token, [this, token, computing, path] {
    --timers_;
    read_clock();
    if (computing != no_rank) timeline_.note(computing, origin_ + now_, -1);
    note_progress(path);
    is_due(token, path);
  });
}

void Application::send_next() {
  read_clock();
  Transfer transfer = outbox_.front();
  outbox_.pop_front();
  transfer.birth = now_;
  timeline_.note(transfer.from, origin_ + now_, 0, 1);
  if (transfer.message.from == transfer.message.to) return send_inside_host(transfer);
  transfer.message.id = network_->send(transfer.message);
  transfer.alone = lone_time(transfer.message);
  under_way_.emplace(transfer.message.id, transfer);
}

void Application::send_inside_host(Transfer transfer) {
  const Seconds sending = transfer.message.size / inside_host.bandwidth;
  transfer.alone = {sending, sending, inside_host.latency};
  Seconds& free_at = copying_until_[transfer.from];
  free_at = std::max(free_at, now_) + sending;
  call_at(free_at, transfer.number, [this, transfer] {
    leave(transfer);
    call_at(now_ + inside_host.latency, transfer.number, [this, transfer] { arrive(transfer); });
  });
}

void Application::departed(const Message& message) {
  read_clock();
  leave(under_way_.at(message.id));
}

void Application::delivered(const Message& message) {
  read_clock();
  arrive(under_way_.extract(message.id).mapped());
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
    on_arrival({number_of(transfer.token).value_or(transfer.number), transfer.from, transfer.to, transfer.message,
                origin_ + transfer.birth, now_ - transfer.birth, transfer.message.from == transfer.message.to});
  has_arrived(transfer.token, path);
}

void Application::note_progress(const CriticalPath& path) {
  end_ = now_;
  last_path_ = path;
}

}  // namespace weft
