#include "analytic/programs/alpha_beta.hpp"

#include <cmath>

namespace weft::network {
namespace {

/// Thakur, Rabenseifner and Gropp's costs, with logarithms rounded up, and those by which NCCL chooses.
class Textbook {
 public:
  Textbook(const CollectivePlan& plan, const TwoLevels& levels)
      : plan_(&plan),
        a_(levels.inside.latency + plan.overheads.inside),
        b_(levels.between.latency + plan.overheads.between),
        in_server_(size_ / levels.inside.bandwidth),
        on_gpu_link_(plan.servers.are_built() || servers_ == 1 ? in_server_ : 0),
        on_one_nic_(servers_ > 1 ? size_ / levels.between.bandwidth : 0) {}

  [[nodiscard]] CriticalPath cost() const {
    switch (plan_->collective.algorithm) {
      case Algorithm::ring: return ring();
      case Algorithm::halving_doubling:
        return CriticalPath{.sending = (1 - 1 / gpus_) * in_server_ + (1 - 1 / servers_) * on_nics(),
                            .wire = (depth(ranks_) - depth(servers_)) * a_ + depth(servers_) * b_} *
               phases();
      case Algorithm::pairwise:
        return {.sending = (gpus_ - 1) / ranks_ * in_server_ + to_other_servers(),
                .wire = (gpus_ - 1) * a_ + (ranks_ - gpus_) * b_};
      case Algorithm::all_at_once: return all_at_once();
      case Algorithm::binomial:
        return CriticalPath{.sending = in_server_, .wire = a_} * (depth(ranks_) - depth(servers_)) +
               CriticalPath{.sending = on_one_nic_, .wire = b_} * depth(servers_);
      case Algorithm::tree: return trees(2 * (gpus_ - 1) * a_, 2 * (ranks_ - 1) / ranks_ * on_gpu_link_);
      case Algorithm::in_network:
      case Algorithm::nccl:
      case Algorithm::mpi: break;
    }
    return gpus_ > 1 ? trees(a_, (1 + 1 / gpus_) * in_server_ / plan_->servers.reduce_efficiency) : trees(0, 0);
  }

 private:
  static double depth(double count) { return std::ceil(std::log2(count)); }
  [[nodiscard]] double phases() const { return plan_->collective.kind == CollectiveKind::all_reduce ? 2 : 1; }
  [[nodiscard]] Seconds on_nics() const { return on_one_nic_ / plan_->footprint.nics; }
  /// Of an all-to-all.
  [[nodiscard]] Seconds to_other_servers() const { return gpus_ * (ranks_ - gpus_) / ranks_ * on_nics(); }

  [[nodiscard]] CriticalPath ring() const {
    const Ratio share = plan_->collective.has_root() ? 1 : (ranks_ - 1) / ranks_;
    return CriticalPath{.sending = share * std::max(on_gpu_link_, on_nics()),
                        .wire = (ranks_ - servers_) * a_ + (servers_ - 1) * b_} *
           phases();
  }

  [[nodiscard]] CriticalPath all_at_once() const {
    const Seconds sending = plan_->collective.kind == CollectiveKind::send_receive
                                ? std::max(on_gpu_link_, on_one_nic_)
                                : std::max((ranks_ - 1) / ranks_ * on_gpu_link_, to_other_servers());
    return {.sending = sending, .wire = servers_ > 1 ? b_ : a_};
  }

  /// On two servers each tree has one branch, and so a NIC carries half as much.
  [[nodiscard]] CriticalPath trees(Seconds latency_inside, Seconds sending_inside) const {
    return {.sending = std::max(sending_inside, (servers_ == 2 ? 1 : 2) * on_nics()),
            .wire = latency_inside + 2 * depth(servers_) * b_};
  }

  const CollectivePlan* plan_;
  double ranks_ = plan_->collective.ranks;
  double servers_ = plan_->footprint.servers;
  double gpus_ = ranks_ / servers_;
  Bytes size_ = plan_->collective.size / plan_->overheads.payload;
  // The latency of a hop inside a server, and between two.
  Seconds a_;
  Seconds b_;
  // The time of the whole vector.
  Seconds in_server_;
  Seconds on_gpu_link_;  ///< 0 where messages to other hosts cross no such link.
  Seconds on_one_nic_;
};

}  // namespace

CriticalPath textbook_cost(const CollectivePlan& plan, const TwoLevels& levels) {
  return Textbook(plan, levels).cost();
}

Seconds least_time(const CollectivePlan& plan, BytesPerSecond inside, BytesPerSecond nic) {
  const auto [kind, algorithm, ranks, size] = plan.collective;
  const double servers = plan.footprint.servers;
  const double gpus = ranks / servers;
  Bytes from_gpu = plan.collective.bus_size();
  Bytes from_server = size * (servers - 1) / servers;
  if (kind == CollectiveKind::all_reduce) {
    from_server *= 2;
    if (plan.servers.reduces || algorithm == Algorithm::in_network)
      from_gpu = std::min(from_gpu, size * (1 + 1 / gpus));
  }
  if (kind == CollectiveKind::all_to_all) from_server *= gpus;
  if (servers > 1 && (plan.collective.has_root() || kind == CollectiveKind::send_receive)) from_server = size;
  const double nics = kind == CollectiveKind::send_receive ? plan.servers.nics_of(0) : plan.footprint.nics;
  return std::max(plan.servers.are_built() || servers == 1 ? from_gpu / inside : 0, from_server / (nics * nic));
}

}  // namespace weft::network
