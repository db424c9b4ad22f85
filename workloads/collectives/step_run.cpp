#include "workloads/collectives/step_run.hpp"

#include <unordered_set>

namespace weft {
namespace {

/// A rank's step ends when its own message has left, and the other has reached it.
class StepRun final : public Application {
 public:
  StepRun(const CollectivePlan& plan, const std::vector<NodeId>& hosts)
      : Application(hosts, plan.start), plan_(plan), hosts_(hosts), steps_(hosts.size()), awaited_(hosts.size()) {
    choices = plan.choices();
  }

  [[nodiscard]] std::string remark() const override { return plan_.remark(); }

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

  void begin() override {
    for (Rank rank = 0; rank < steps_.size(); ++rank) go_on(rank, {});
  }

  void go_on(Rank rank, const CriticalPath& path) {
    for (std::uint32_t& number = steps_[rank]; number < step_count_; ++number) {
      const auto [to, from, size] = step(rank, number);
      if (to != no_rank)
        send(rank, to, size, token_of(rank, number), path, {plan_.rail_between(hosts_[rank], hosts_[to])});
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

  CollectivePlan plan_;
  std::vector<NodeId> hosts_;
  Collective collective_ = plan_.collective;
  std::uint32_t step_count_ = collective_.steps();
  std::vector<std::uint32_t> steps_;  ///< By rank: the one that it is in.
  std::vector<int> awaited_;          ///< By rank: how many of those two are yet to happen.
  std::unordered_set<Token> early_;   ///< Messages that have come before their step.
};

}  // namespace

std::unique_ptr<Application> run_in_steps(const CollectivePlan& plan, const std::vector<NodeId>& hosts) {
  return std::make_unique<StepRun>(plan, hosts);
}

}  // namespace weft
