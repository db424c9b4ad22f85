#include "workloads/mpi/collective_call.hpp"

#include <functional>

#include "workloads/collectives/collective.hpp"

namespace weft {
namespace {

using enum Operation::Kind;

// Where Thakur, Rabenseifner and Gropp change algorithms.
constexpr Bytes longest_short_all_reduce = 2048;

Bytes size_for(const std::vector<Bytes>& sizes, Rank member) {
  return sizes.empty() ? 0 : sizes[sizes.size() == 1 ? 0 : member];
}

/// Ranks here are those of the communicator.
class Part {
 public:
  Part(OperationChain& chain, const Communicator& communicator, const CollectiveCall& call, Tag number)
      : chain_(&chain),
        communicator_(&communicator),
        call_(&call),
        number_(number),
        ranks_(static_cast<Rank>(communicator.members.size())),
        own_(communicator.own) {}

  void run() {
    using enum CollectiveCall::Kind;
    if (ranks_ == 1) return;
    const Bytes size = size_for(call_->sent, own_);
    const Rank root = call_->root;
    switch (call_->kind) {
      case barrier: return double_recursively(0);
      case all_to_all: return exchange_pairwise();
      case scan: return exchange([](Rank from, Rank to) { return from < to; });
      case gather: return exchange([&](Rank /*from*/, Rank to) { return to == root; });
      case scatter: return exchange([&](Rank from, Rank /*to*/) { return from == root; });
      case broadcast: return follow(CollectiveKind::broadcast, size);
      case reduce: return follow(CollectiveKind::reduce, size);
      case all_reduce:
        if (size > 0 && size <= longest_short_all_reduce) return double_recursively(size);
        return follow(CollectiveKind::all_reduce, size);
      case all_gather: return follow(CollectiveKind::all_gather, size * ranks_);
    }
  }

 private:
  [[nodiscard]] Envelope envelope(Rank member) const {
    return {communicator_->members[member], number_ % first_unnamed_tag, communicator_->context + 1};
  }
  /// Algorithms count their ranks from the root.
  [[nodiscard]] Rank member(Rank from_root) const {
    return from_root == no_rank ? no_rank : (from_root + call_->root) % ranks_;
  }
  [[nodiscard]] Collective::Step step(const Collective& collective, std::uint32_t number) const {
    const Collective::Step found = collective.step((own_ + ranks_ - call_->root) % ranks_, number);
    return {member(found.to), member(found.from), found.size};
  }

  /// Either rank may be `no_rank`.
  void send_and_receive(Rank to, Rank from, Bytes size) {
    const auto received = from == no_rank ? std::nullopt : std::optional(chain_->issue(receive, envelope(from)));
    if (to != no_rank) chain_->call(send, envelope(to), size);
    if (received) chain_->wait(*received);
  }

  void follow(CollectiveKind kind, Bytes whole) {
    const Collective collective = Collective::as_in_mpi(kind, ranks_, whole);
    for (std::uint32_t number = 0; number < collective.steps() && collective.size > 0; ++number) {
      const auto [to, from, size] = step(collective, number);
      send_and_receive(to, from, size);
    }
  }

  void double_recursively(Bytes size) {
    const Collective doubling{CollectiveKind::reduce_scatter, Algorithm::halving_doubling, ranks_, 0};
    for (std::uint32_t number = 0; number < doubling.steps(); ++number)
      send_and_receive(step(doubling, number).to, step(doubling, number).from, size);
  }

  /// With one rank after another, each further on.
  void exchange_pairwise() {
    for (Rank distance = 1; distance < ranks_; ++distance) {
      const Rank to = (own_ + distance) % ranks_;
      const Rank from = (own_ + ranks_ - distance) % ranks_;
      const Bytes size = size_for(call_->sent, to);
      send_and_receive(size > 0 ? to : no_rank, size_for(call_->received, from) > 0 ? from : no_rank, size);
    }
  }

  /// All messages at once.
  void exchange(const std::function<bool(Rank from, Rank to)>& is_pair) {
    std::vector<OperationId> all;
    for (Rank distance = 1; distance < ranks_; ++distance)
      if (const Rank peer = (own_ + distance) % ranks_; is_pair(peer, own_) && size_for(call_->received, peer) > 0)
        all.push_back(chain_->issue(receive, envelope(peer)));
    for (Rank distance = 1; distance < ranks_; ++distance)
      if (const Rank peer = (own_ + distance) % ranks_; is_pair(own_, peer) && size_for(call_->sent, peer) > 0)
        all.push_back(chain_->issue(send, envelope(peer), size_for(call_->sent, peer)));
    for (const OperationId each : all) chain_->wait(each);
  }

  OperationChain* chain_;
  const Communicator* communicator_;
  const CollectiveCall* call_;
  Tag number_;
  Rank ranks_;
  Rank own_;
};

}  // namespace

void run(OperationChain& chain, const Communicator& communicator, const CollectiveCall& call, Tag number) {
  Part(chain, communicator, call, number).run();
}

OperationId start(OperationChain& chain, const Communicator& communicator, const CollectiveCall& call, Tag number) {
  OperationChain beside = chain.fork();
  run(beside, communicator, call, number);
  return beside.mark();
}

}  // namespace weft
