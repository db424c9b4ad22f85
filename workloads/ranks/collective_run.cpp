#include "workloads/ranks/collective_run.hpp"

#include <unordered_set>

namespace weft {
namespace {

/// A rank's step ends when its own message has left, and the other has reached it.
class CollectiveRun final : public Application {
 public:
  CollectiveRun(const Collective& collective, std::vector<NodeId> hosts, std::size_t ranks)
      : Application(std::move(hosts)), collective_(collective), steps_(ranks), awaited_(ranks) {}

 private:
  // A message is known by its sender and its step.
  static Token token_of(Rank rank, std::uint32_t step) { return Token{rank} << 32U | step; }
  static Rank sender_of(Token token) { return static_cast<Rank>(token >> 32U); }
  static std::uint32_t step_of(Token token) { return static_cast<std::uint32_t>(token); }

  /// With the ranks numbered over all groups.
  [[nodiscard]] Collective::Step step(Rank rank, std::uint32_t number) const {
    const Rank first = rank - rank % collective_.ranks;
    Collective::Step found = collective_.step(rank - first, number);
    if (found.to != no_rank) found.to += first;
    if (found.from != no_rank) found.from += first;
    return found;
  }

  void start() override {
    for (Rank rank = 0; rank < steps_.size(); ++rank) go_on(rank, {});
  }

  void go_on(Rank rank, const CriticalPath& path) {
    for (std::uint32_t& number = steps_[rank]; number < step_count_; ++number) {
      const auto [to, from, size] = step(rank, number);
      if (to != no_rank) send(rank, to, size, token_of(rank, number), path);
      const bool receives = from != no_rank && early_.erase(token_of(from, number)) == 0;
      awaited_[rank] = (to != no_rank ? 1 : 0) + (receives ? 1 : 0);
      if (awaited_[rank] > 0 && collective_.has_order()) return;
    }
  }

  void end_part_of_step(Rank rank, const CriticalPath& path) {
    if (!collective_.has_order() || --awaited_[rank] > 0) return;
    ++steps_[rank];
    go_on(rank, path);
  }

  void has_left(Token token, const CriticalPath& path) override { end_part_of_step(sender_of(token), path); }

  void has_arrived(Token token, const CriticalPath& path) override {
    const Rank rank = step(sender_of(token), step_of(token)).to;
    if (steps_[rank] < step_of(token))
      early_.insert(token);
    else
      end_part_of_step(rank, path);
  }

  Collective collective_;
  std::uint32_t step_count_ = collective_.steps();
  std::vector<std::uint32_t> steps_;  ///< By rank: the one that it is in.
  std::vector<int> awaited_;          ///< By rank: how many of those two are yet to happen.
  std::unordered_set<Token> early_;   ///< Messages that have come before their step.
};

}  // namespace

std::unique_ptr<Application> running(const Collective& collective, std::vector<NodeId> hosts) {
  const std::size_t ranks = hosts.size();
  return std::make_unique<CollectiveRun>(collective, std::move(hosts), ranks);
}

}  // namespace weft
