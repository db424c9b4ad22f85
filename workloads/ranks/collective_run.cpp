#include <array>
#include <unordered_set>

#include <fmt/format.h>

#include "core/systems/network.hpp"
#include "core/text.hpp"
#include "workloads/ranks/collective.hpp"
#include "workloads/ranks/program.hpp"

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

  void begin() override {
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

constexpr double most_collective_messages = 1e9;
constexpr double most_messages_at_once = 4.2e6;
constexpr std::array algorithm_names{"ring", "halving-doubling", "pairwise", "all-at-once", "binomial"};

/// The first is the default.
std::vector<Algorithm> algorithms_of(CollectiveKind kind) {
  if (kind == CollectiveKind::broadcast) return {Algorithm::binomial};
  if (kind == CollectiveKind::all_to_all) return {Algorithm::pairwise, Algorithm::all_at_once};
  return {Algorithm::ring, Algorithm::halving_doubling};
}

struct CollectiveKeys {
  CollectiveKind kind;
  std::optional<Algorithm> given_algorithm;
  Bytes size;
  std::optional<std::size_t> ranks;  ///< Of each group.
  std::size_t groups;

  static CollectiveKeys declare(ParameterReader& read) {
    return {
        .kind = read.choice<CollectiveKind>(
            {.key = "collective.kind",
             .preset = "all-reduce",
             .choices = {"all-reduce", "all-gather", "reduce-scatter", "all-to-all", "broadcast"},
             .help = "What the ranks do together"}),
        .given_algorithm = read.optional_choice<Algorithm>(
            {.key = "collective.algorithm",
             .choices = {algorithm_names.begin(), algorithm_names.end()},
             .help = "If absent, `pairwise` for all-to-all, `binomial` for broadcast, and else `ring`"}),
        .size = read.quantity({.key = "collective.size",
                               .unit = Unit::bytes,
                               .preset = "1 MiB",
                               .range = {0, 1e15},
                               .help = "The whole vector. For all-to-all, all that one rank sends"}),
        .ranks = read.optional_integer({.key = "collective.ranks",
                                        .range = {2, 1e6},
                                        .absent = "all",
                                        .role = Role::checked,
                                        .help = "Ranks in each group. `all` shares the hosts out among the groups"}),
        .groups = read.integer({.key = "collective.groups",
                                .preset = "1",
                                .range = {1, 1e6},
                                .role = Role::checked,
                                .help = "How many such collectives run at once, each on ranks of its own"}),
    };
  }

  [[nodiscard]] Algorithm algorithm() const { return given_algorithm.value_or(algorithms_of(kind).front()); }
};

class CollectiveProgram final : public Program {
 public:
  CollectiveProgram(const network::Parameters& parameters, const std::vector<std::string>& names)
      : Program(parameters.workload, names) {
    const auto keys = parameters.read<CollectiveKeys>();
    const std::size_t each = keys.ranks.value_or(places() / keys.groups);
    each_ = {keys.kind, keys.algorithm(), static_cast<Rank>(each), keys.size};
    groups_ = static_cast<double>(keys.groups);
    ranks = static_cast<Rank>(std::min<std::size_t>(each * keys.groups, no_rank));
  }

  [[nodiscard]] KeyErrors errors() const override {
    if (KeyErrors found = placement_errors("collective.ranks"); !found.empty()) return found;
    if (each_.ranks < 2) return {{"collective.groups", "leaves fewer than 2 ranks to a group"}};
    const double limit = each_.has_order() ? most_collective_messages : most_messages_at_once;
    if (const double count = each_.messages() * groups_; count > limit)
      return {{"collective.ranks",
               fmt::format("gives {:.0f} messages, and this algorithm's limit is {:.0f}", count, limit)}};
    return {};
  }

  [[nodiscard]] Totals totals() const override {
    Totals sums;
    for (std::uint32_t step = 0; step < each_.steps(); ++step)
      sums.add(each_.step(0, step).size, each_.messages() / each_.steps() * groups_);
    return sums;
  }

  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    return std::make_unique<CollectiveRun>(each_, std::move(hosts), ranks);
  }
  void resize(double size) override { each_.size = size; }
  [[nodiscard]] const Collective* collective() const override { return &each_; }

 private:
  Collective each_{};
  double groups_;
};

KeyErrors algorithm_errors(const network::Parameters& parameters) {
  const auto collective = parameters.read<CollectiveKeys>();
  const std::vector<Algorithm> fitting = algorithms_of(collective.kind);
  if (std::ranges::find(fitting, collective.algorithm()) != fitting.end()) return {};
  std::vector<std::string> names;
  for (const Algorithm each : fitting) names.emplace_back(algorithm_names.at(static_cast<std::size_t>(each)));
  return {{"collective.algorithm", fmt::format("this kind of collective takes {}", listed(names))}};
}

Values collective_values(const network::Parameters& parameters, std::size_t hosts) {
  const std::size_t ranks = hosts / parameters.read<CollectiveKeys>().groups;
  return {{"collective.ranks", static_cast<double>(ranks)}};
}

const Registration<WorkloadKind> collective_kind({
    .name = "collective",
    .own_keys = declarations_of<CollectiveKeys>(),
    .shared_keys = {"placement"},
    .load = "collective.size",
    .metrics = {gain({"bus_bandwidth", Unit::bytes_per_second,
                      "A collective's size divided by its time, scaled as in NCCL's tests"})},
    .errors = algorithm_errors,
    .derived_values = collective_values,
    .make = program_of<CollectiveProgram>,
});

}  // namespace
}  // namespace weft
