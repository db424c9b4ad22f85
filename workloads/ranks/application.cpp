#include "workloads/ranks/application.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/mixed.hpp"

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

template <class Action>
void Application::call_at(Seconds time, std::uint64_t order, Action action) {
  ++pending_;
  network().set_timer(delay + time, order, [this, action] {
    read_clock();
    action();
    count_down();
  });
}

void Application::start(Network& network, JobId job) {
  constexpr std::size_t timeline_bins = 128;
  exchanges_ = std::make_unique<Exchanges>(Exchanges{&network, job});
  exchanges_->computations_and_sends.resize(hosts_.size());
  timeline_.emplace(hosts_.size(), "rank", std::vector<std::string>{"computing", "sending", "waiting"}, timeline_bins);
  call_at(0, 0, [this] {
    now_ = 0;
    begin();
  });
}

void Application::start_part(std::unique_ptr<Application> part, std::vector<Rank> ranks, Token token,
                             const CriticalPath& path) {
  Application* started = part.get();
  started->whole_ = whole_;
  started->parent_ = this;
  for (Rank& rank : ranks) rank = in_whole(rank);
  started->ranks_in_whole_ = std::move(ranks);
  started->delay = network().now() + started->origin_;
  if (started->owner == 0) started->owner = owner;
  whole_->is_pipelined_ = whole_->is_pipelined_ || started->is_pipelined_;
  parts_.emplace(started, Part{std::move(part), token, path});
  ++pending_;
  started->call_at(0, token, [started] {
    started->now_ = 0;
    started->begin();
  });
}

void Application::count_down() {
  if (--pending_ > 0 || parent_ == nullptr) return;
  Application& parent = *parent_;
  const auto own = parent.parts_.extract(this);
  const CriticalPath path = own.mapped().path + critical_path();
  parent.read_clock();
  parent.note_progress(path);
  parent.has_ended(own.mapped().token, *this, path);
  parent.count_down();
}

std::vector<NodeId> Application::hosts_of(std::span<const Rank> ranks) const {
  std::vector<NodeId> hosts;
  hosts.reserve(ranks.size());
  for (const Rank rank : ranks) hosts.push_back(hosts_[rank]);
  return hosts;
}

LoneTime Application::alone(Rank from, Rank to, Rail rail) const {
  if (hosts_[from] == hosts_[to]) return {.wire = whole_->inside_host.latency};
  return whole_->lone_time({.from = hosts_[from], .to = hosts_[to], .rail = rail});
}

// A part's paths do not depend on what else is sent, and the next part between the same hosts takes them again.
ConnectionId Application::connection_of(const Message& message, std::uint64_t number) const {
  const bool shares_one = whole_->keeps_connections && !sends_flows();
  const ConnectionId given = message.connection == no_connection && shares_one ? 0 : message.connection;
  if (parent_ == nullptr) return given;
  const std::uint64_t ends = mixed(owner, std::uint64_t{message.from} << 32U | message.to);
  return static_cast<ConnectionId>(mixed(ends, given != no_connection ? given : number) % no_connection);
}

void Application::send(Rank from, Rank to, Bytes size, Token token, const CriticalPath& path, Via via) {
  Exchanges& all = *whole_->exchanges_;
  if (all.outbox.size() + all.under_way.size() == most_under_way)
    refuse("the messages that are under way at once pass the limit of {}", most_under_way);
  Message message{.from = hosts_[from],
                  .to = hosts_[to],
                  .size = size,
                  .connection = via.connection,
                  .job = all.job,
                  .rail = via.rail};
  message.connection = connection_of(message, sent_++);
  bytes_sent_ += size;
  ++pending_;
  all.outbox.push_back({this, in_whole(from), in_whole(to), message, token, path, all.sent++});
  all.network->soon([whole = whole_] { whole->send_next(); });
}

void Application::compute(Rank rank, Seconds time, Token token, const CriticalPath& path) {
  whole_->note_activity(in_whole(rank), 1, 0);
  set_timer(now_ + time, token, rank, path + CriticalPath{.computing = time});
}

void Application::set_timer(Seconds time, Token token, Rank computing, const CriticalPath& path) {
  call_at(time, token, [this, token, computing, path] {
    if (computing != no_rank) whole_->note_activity(in_whole(computing), -1, 0);
    note_progress(path);
    is_due(token, path);
  });
}

void Application::send_next() {
  Transfer transfer = exchanges_->outbox.front();
  exchanges_->outbox.pop_front();
  transfer.sender->read_clock();
  transfer.birth = transfer.sender->now_;
  note_activity(transfer.from, 0, 1);
  if (transfer.message.from == transfer.message.to) return transfer.sender->send_inside_host(transfer);
  transfer.message.id = network().send(transfer.message);
  transfer.alone = lone_time(transfer.message);
  exchanges_->under_way.emplace(transfer.message.id, transfer);
}

void Application::send_inside_host(Transfer transfer) {
  const LinkSpeed inside = whole_->inside_host;
  const Seconds sending = transfer.message.size / inside.bandwidth;
  transfer.alone = {sending, sending, inside.latency};
  Seconds& free_at = whole_->exchanges_->copying_until[transfer.from];
  free_at = std::max(free_at, delay + now_) + sending;
  call_at(free_at - delay, transfer.number, [this, transfer] {
    leave(transfer);
    call_at(now_ + transfer.alone.wire, transfer.number, [this, transfer] { arrive(transfer); });
  });
  count_down();
}

void Application::departed(const Message& message) {
  const Transfer& transfer = exchanges_->under_way.at(message.id);
  transfer.sender->read_clock();
  transfer.sender->leave(transfer);
}

void Application::delivered(const Message& message) {
  const Transfer transfer = exchanges_->under_way.extract(message.id).mapped();
  transfer.sender->read_clock();
  transfer.sender->arrive(transfer);
  transfer.sender->count_down();
}

void Application::leave(const Transfer& transfer) {
  whole_->note_activity(transfer.from, 0, -1);
  has_left(transfer.token, transfer.path + causes_of(now_ - transfer.birth, transfer.alone.leaving, 0));
}

void Application::arrive(const Transfer& transfer) {
  const CriticalPath path =
      transfer.path + causes_of(now_ - transfer.birth, transfer.alone.sending, transfer.alone.wire);
  whole_->note_activity(transfer.to, 0, 0);
  note_progress(path);
  if (whole_->on_arrival)
    whole_->on_arrival({parent_ == nullptr ? number_of(transfer.token).value_or(transfer.number) : transfer.number,
                        transfer.from, transfer.to, transfer.message,
                        whole_->origin_ + (delay - whole_->delay) + transfer.birth, now_ - transfer.birth,
                        transfer.message.from == transfer.message.to});
  has_arrived(transfer.token, path);
}

void Application::note_progress(const CriticalPath& path) {
  if (!is_timed_) return;
  end_ = now_;
  last_path_ = path;
}

void Application::note_activity(Rank rank, int computations, int sends) {
  if (!timeline_->shows(rank)) return;
  auto& [computing, sending] = exchanges_->computations_and_sends[rank];
  computing += computations;
  sending += sends;
  const Timeline::Activity otherwise = sending > 0 ? 1 : 2;
  timeline_->note(rank, origin_ + (network().now() - delay), computing > 0 ? 0 : otherwise);
}

}  // namespace weft
