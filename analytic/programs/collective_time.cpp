#include "analytic/programs/collective_time.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace weft::network {
namespace {

/// What the messages of a step ask of one bundle, and when they start.
struct Crowd {
  Seconds work = 0;
  double messages = 0;
  Seconds mean_start = 0;
  double squares = 0;  ///< Of the starts' distances from their mean.

  void add(Seconds more, Seconds start) {
    work += more;
    const Seconds before = start - mean_start;
    mean_start += before / ++messages;
    squares += before * (start - mean_start);
  }
  /// From one of the starts to the others, as a root mean square.
  [[nodiscard]] Seconds distance_from(Seconds start) const {
    return messages < 2 ? 0 : std::sqrt((squares + messages * std::pow(start - mean_start, 2)) / (messages - 1));
  }
};

/// A message's time on a bundle if the others there, which need `others` in all, each send for as long and then pause
/// for `wire`. It solves time = own + others · time / (time + wire).
Seconds out_of_step(Seconds own, Seconds others, Seconds wire) {
  const Seconds half = (own + others - wire) / 2;
  return half + std::sqrt(half * half + own * wire);
}

/// The messages of one step, and the bundles that they share.
class Step {
 public:
  struct Transfer {
    Rank from;
    Rank to;
    Seconds start;
    CriticalPath alone;
    Seconds least;  ///< Its work on its slowest channel.
    std::size_t first_use;
    std::size_t uses;
  };

  Step(const CollectivePlan& plan, const std::vector<NodeId>& hosts, MessageCosts& costs, std::uint64_t draw)
      : plan_(&plan), hosts_(&hosts), costs_(&costs), draw_(draw), crowds_(costs.bundles()) {}

  /// Adds a step's messages to those on the bundles. `starts` are by rank.
  void load(std::uint32_t number, const std::vector<CriticalPath>& starts) {
    transfers.clear();
    uses_.clear();
    for (Rank rank = 0; rank < hosts_->size(); ++rank) {
      const Rank first = rank - rank % plan_->collective.ranks;
      const auto [to, from, size] = plan_->collective.step(rank - first, number);
      if (to == no_rank) continue;
      Message message{.from = (*hosts_)[rank], .to = (*hosts_)[first + to]};
      message.rail = plan_->rail_between(message.from, message.to);
      const MessagePath& path = costs_->path(message, mixed(costs_->keeps_connections() ? draw_ + to : draw_++, rank));
      Transfer transfer{
          rank,         first + to,        starts[rank].length(), costs_->alone(path, size), size / path.ceiling,
          uses_.size(), path.shares.size()};
      for (const Share& share : path.shares) {
        const Seconds work = costs_->work(share, size);
        transfer.least = std::max(transfer.least, work);
        crowds_[share.bundle].add(work, transfer.start);
        uses_.push_back({share.bundle, work});
      }
      transfers.push_back(transfer);
    }
  }

  void unload() {
    for (const Use& use : uses_) crowds_[use.bundle] = {};
  }

  /// Its time in an empty fabric, and what its most crowded bundle adds.
  [[nodiscard]] CriticalPath time_of(const Transfer& transfer, bool has_drifted) const {
    Seconds longest = transfer.least;
    for (const auto& [bundle, own] : std::span(uses_).subspan(transfer.first_use, transfer.uses)) {
      const Crowd& crowd = crowds_[bundle];
      const Seconds together = has_drifted ? 0 : crowd.work - crowd.distance_from(transfer.start);
      longest = std::max({longest, together, out_of_step(own, crowd.work - own, transfer.alone.wire)});
    }
    return transfer.alone + CriticalPath{.contention = longest - std::min(transfer.least, transfer.alone.sending)};
  }

  /// A leaf of a tree sends at once, whatever its step, so messages of different steps meet on their way to the root.
  /// Returns when its bundles have carried this one, after those that they were given before.
  Seconds queue_up(const Transfer& transfer) {
    busy_until_.resize(crowds_.size());
    Seconds end = 0;
    for (const auto& [bundle, work] : std::span(uses_).subspan(transfer.first_use, transfer.uses))
      end = std::max(end, busy_until_[bundle] = std::max(busy_until_[bundle], transfer.start) + work);
    return end;
  }

  std::vector<Transfer> transfers;

 private:
  struct Use {
    ChannelId bundle;
    Seconds work;
  };

  const CollectivePlan* plan_;
  const std::vector<NodeId>* hosts_;
  MessageCosts* costs_;
  std::uint64_t draw_;
  std::vector<Crowd> crowds_;        ///< By bundle.
  std::vector<Seconds> busy_until_;  ///< By bundle.
  std::vector<Use> uses_;
};

}  // namespace

CriticalPath collective_time(const CollectivePlan& plan, const std::vector<NodeId>& hosts, MessageCosts& costs,
                             std::uint64_t draw) {
  const Collective& collective = plan.collective;
  Step step(plan, hosts, costs, draw);
  std::vector<CriticalPath> ready(hosts.size());  // By rank: when it starts its next step.
  CriticalPath end;
  if (!collective.has_order()) {
    for (std::uint32_t number = 0; number < collective.steps(); ++number) {
      step.load(number, ready);
      for (const Step::Transfer& transfer : step.transfers) end = longer(end, step.time_of(transfer, false));
    }
    return end;
  }

  // A ring's steps join the same ranks, and are so many that those drift apart.
  const bool is_ring = collective.algorithm == Algorithm::ring;
  const auto time_of = [&](const Step::Transfer& transfer) {
    CriticalPath time = step.time_of(transfer, is_ring);
    if (collective.kind == CollectiveKind::reduce)
      time.contention = std::max(time.contention, step.queue_up(transfer) - transfer.start - time.sending);
    return time;
  };
  std::vector<CriticalPath> times;
  std::vector<CriticalPath> arrivals(hosts.size());
  for (std::uint32_t number = 0; number < collective.steps(); ++number) {
    if (number == 0 || !is_ring || costs.has_chance()) {
      step.load(number, ready);
      times.clear();
      for (const Step::Transfer& transfer : step.transfers) times.push_back(time_of(transfer));
      step.unload();
    }
    for (std::size_t i = 0; i < times.size(); ++i) {
      CriticalPath& sender = ready[step.transfers[i].from];
      arrivals[i] = sender + times[i];
      // Where switches store a message, its sender is free while it crosses the other hops.
      sender = sender + CriticalPath{.sending = std::min(times[i].sending, step.transfers[i].least),
                                     .contention = times[i].contention};
    }
    for (std::size_t i = 0; i < times.size(); ++i)
      ready[step.transfers[i].to] = longer(ready[step.transfers[i].to], arrivals[i]);
  }
  for (const CriticalPath& time : ready) end = longer(end, time);
  return end;
}

}  // namespace weft::network
