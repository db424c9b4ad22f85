#include "workloads/ranks/mpi_rank.hpp"

#include <algorithm>

namespace weft {
namespace {

using enum Operation::Kind;

// Where Thakur, Rabenseifner and Gropp change algorithms.
constexpr Bytes longest_short_all_reduce = 2048;
constexpr Bytes shortest_long_all_gather = 512 * 1024;

}  // namespace

OperationId MpiRank::issue(Operation::Kind kind, Rank peer, Tag tag, double amount) {
  const OperationId id = schedule_->add({kind, 0, rank_, peer, tag, line, amount});
  if (last_ && std::ranges::find(awaited_, *last_) == awaited_.end()) schedule_->order(*last_, {id, true});
  for (const OperationId earlier : awaited_) schedule_->order(earlier, {id, false});
  awaited_.clear();
  last_ = id;
  return id;
}

void MpiRank::compute(Seconds time) {
  if (time > 0) wait(issue(Operation::Kind::compute, 0, 0, time));
}

void MpiRank::call(Operation::Kind kind, Rank peer, Tag tag, Bytes size) { wait(issue(kind, peer, tag, size)); }

void MpiRank::request(Operation::Kind kind, Rank peer, Tag tag, Bytes size) {
  requests_.emplace(kind == receive ? std::tuple(peer, rank_, tag) : std::tuple(rank_, peer, tag),
                    issue(kind, peer, tag, size));
}

void MpiRank::wait(Rank from, Rank to, Tag tag) {
  const auto [oldest, end] = requests_.equal_range({from, to, tag});
  if (oldest != end) wait(requests_.extract(oldest).mapped());
}

void MpiRank::wait_for_all() {
  for (const auto& entry : requests_) wait(entry.second);
  requests_.clear();
}

void MpiRank::send_and_receive(Rank to, Rank from, Tag tag, Bytes size) {
  const auto received = from == no_rank ? std::nullopt : std::optional(issue(receive, from, tag, 0));
  if (to != no_rank) call(send, to, tag, size);
  if (received) wait(*received);
}

void MpiRank::run(const Collective& collective, Rank root) {
  const Rank ranks = schedule_->ranks;
  const auto in_world = [&](Rank rank) { return rank == no_rank ? no_rank : (rank + root) % ranks; };
  for (std::uint32_t number = 0; number < collective.steps(); ++number) {
    const auto [to, from, size] = collective.step((rank_ + ranks - root) % ranks, number);
    send_and_receive(in_world(to), in_world(from), collective_tag, size);
  }
}

void MpiRank::double_recursively(Bytes size) {
  const Collective doubling{CollectiveKind::reduce_scatter, Algorithm::halving_doubling, schedule_->ranks, 0};
  for (std::uint32_t number = 0; number < doubling.steps(); ++number) {
    const Collective::Step step = doubling.step(rank_, number);
    send_and_receive(step.to, step.from, collective_tag, size);
  }
}

void MpiRank::barrier() { double_recursively(0); }

void MpiRank::broadcast(Rank root, Bytes size) {
  run({CollectiveKind::broadcast, Algorithm::binomial, schedule_->ranks, size}, root);
}

void MpiRank::reduce(Rank root, Bytes size) {
  const Rank ranks = schedule_->ranks;
  const Collective tree{CollectiveKind::broadcast, Algorithm::binomial, ranks, size};
  for (std::uint32_t number = tree.steps(); number-- > 0;) {
    const Collective::Step step = tree.step((rank_ + ranks - root) % ranks, number);
    if (step.to != no_rank) call(receive, (step.to + root) % ranks, collective_tag, size);
    if (step.from != no_rank) call(send, (step.from + root) % ranks, collective_tag, size);
  }
}

void MpiRank::all_reduce(Bytes size) {
  if (size <= longest_short_all_reduce) return double_recursively(size);
  run({CollectiveKind::all_reduce, Algorithm::halving_doubling, schedule_->ranks, size});
}

void MpiRank::all_gather(Bytes each) {
  const Bytes size = each * schedule_->ranks;
  run({CollectiveKind::all_gather, size < shortest_long_all_gather ? Algorithm::halving_doubling : Algorithm::ring,
       schedule_->ranks, size});
}

void MpiRank::exchange_pairwise(const std::function<Bytes(Rank)>& size_for) {
  const Collective shifts{CollectiveKind::all_to_all, Algorithm::pairwise, schedule_->ranks, 0};
  for (std::uint32_t number = 0; number < shifts.steps(); ++number) {
    const Collective::Step step = shifts.step(rank_, number);
    send_and_receive(step.to, step.from, collective_tag, size_for(step.to));
  }
}

void MpiRank::exchange(const Sizes& size_for, const std::function<bool(Rank)>& receives_from) {
  std::vector<OperationId> all;
  for (Rank distance = 1; distance < schedule_->ranks; ++distance) {
    const Rank peer = (rank_ + distance) % schedule_->ranks;
    if (receives_from(peer)) all.push_back(issue(receive, peer, collective_tag, 0));
  }
  for (Rank distance = 1; distance < schedule_->ranks; ++distance) {
    const Rank peer = (rank_ + distance) % schedule_->ranks;
    if (const auto size = size_for(peer)) all.push_back(issue(send, peer, collective_tag, *size));
  }
  for (const OperationId each : all) wait(each);
}

}  // namespace weft
