#include "analytic/programs/program_models.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analytic/programs/collective_time.hpp"
#include "analytic/programs/replay_time.hpp"
#include "analytic/rules/rule_models.hpp"
#include "core/random.hpp"

namespace weft::network {
namespace {

/// A mean over placements or routes takes this many messages, in at most so many draws.
constexpr double messages_for_mean = 3e5;
constexpr double most_draws = 200;

Prediction prediction_of(const std::optional<CriticalPath>& path, const Program& program) {
  if (!path) return {.refusal = "the schedule cannot finish"};
  Prediction prediction{{{"completion_time", path->length()}}, path->terms()};
  if (program.collective() != nullptr && path->length() > 0)
    prediction.metrics["bus_bandwidth"] = program.collective()->bus_size() / path->length();
  return prediction;
}

/// The mean time of a lone empty message between two ranks. Of very many pairs it takes a fixed sample.
Seconds alpha_of(const std::vector<NodeId>& hosts, MessageCosts& costs) {
  constexpr std::size_t most_pairs = 100'000;
  const std::size_t all = hosts.size() * hosts.size();
  Random random(1);
  Seconds sum = 0;
  double pairs = 0;
  for (std::size_t i = 0; i < std::min(all, most_pairs); ++i) {
    const std::size_t pair = all <= most_pairs ? i : random.below(all);
    const NodeId from = hosts[pair / hosts.size()];
    const NodeId to = hosts[pair % hosts.size()];
    if (from == to) continue;
    sum += costs.path(from, to, i).latency;
    ++pairs;
  }
  return pairs > 0 ? sum / pairs : 0;
}

/// Thakur, Rabenseifner and Gropp's costs, with log N rounded up.
CriticalPath textbook_cost(const Collective& collective, Seconds alpha, BytesPerSecond beta) {
  const double ranks = collective.ranks;
  const double log = std::ceil(std::log2(ranks));
  const Seconds whole = collective.size / beta;
  const Seconds others = (ranks - 1) / ranks * whole;
  const double phases = collective.kind == CollectiveKind::all_reduce ? 2 : 1;
  switch (collective.algorithm) {
    case Algorithm::ring:
    case Algorithm::pairwise: return CriticalPath{.sending = others, .wire = (ranks - 1) * alpha} * phases;
    case Algorithm::halving_doubling: return CriticalPath{.sending = others, .wire = log * alpha} * phases;
    case Algorithm::all_at_once: return {.sending = others, .wire = alpha};
    case Algorithm::binomial: break;
  }
  return CriticalPath{.sending = whole, .wire = alpha} * log;
}

/// Each channel carries the messages' work one after another, in the order of their births.
std::optional<CriticalPath> replay_along_paths(Application& application, MessageCosts& costs, std::uint64_t draw) {
  std::vector<Seconds> free_at(costs.bundles());
  application.lone_time = [&](const Message& message) {
    const CriticalPath alone = costs.alone(costs.path(message.from, message.to, mixed(draw, message.id)), message.size);
    return LoneTime{alone.sending, alone.sending, alone.wire};
  };
  return longest_chain(application, [&](const Message& message, Seconds now) {
    const MessagePath& path = costs.path(message.from, message.to, mixed(draw, message.id));
    Seconds slowest = message.size / path.ceiling;
    Seconds departure = now + slowest;
    for (const Share& share : path.shares) {
      const Seconds work = costs.work(share, message.size);
      slowest = std::max(slowest, work);
      free_at[share.bundle] = std::max(now, free_at[share.bundle]) + work;
      departure = std::max(departure, free_at[share.bundle]);
    }
    const CriticalPath alone = costs.alone(path, message.size);
    return MessageTimes{departure, departure + std::max(0.0, alone.sending - slowest) + alone.wire};
  });
}

std::string assumptions_of(const Parameters& parameters, const Collective* collective, const CriticalPath& path) {
  std::vector<std::string> notes;
  const RuleModels& rule = *kind_named<RuleModels>(parameters.switching->name);
  if (path.contention > 0.02 * path.length()) notes.push_back(rule.note_under_contention);
  if (collective != nullptr && collective->algorithm == Algorithm::pairwise && path.sending > 3 * path.wire &&
      path.contention < 0.1 * path.length())
    notes.emplace_back("where paths differ in length, long messages of different steps can meet, which is left out");
  if (parameters.has_traffic()) notes.emplace_back("the background is taken to use up its mean share of each channel");
  if (const RoutingKind& routing = *parameters.routing; !routing.modelled_as.empty())
    notes.push_back(fmt::format("`{}` is taken as `{}`", routing.name, routing.modelled_as));
  notes.push_back(rule.note);
  std::erase(notes, "");
  return fmt::format("{}", fmt::join(notes, "; "));
}

}  // namespace

Prediction alpha_beta(const Parameters& parameters, const Fabric& fabric, const Program& program) {
  Parameters plain = parameters;
  plain.load.reset();
  plain.routing = kind_named<RoutingKind>("minimal");
  MessageCosts costs(plain, fabric);
  const std::vector<NodeId> candidates = program.possible_hosts();
  const Seconds alpha = alpha_of(candidates, costs);
  BytesPerSecond beta = infinity;
  for (const NodeId host : candidates) beta = std::min(beta, fabric.host_bandwidth(host));
  if (program.collective() != nullptr) return prediction_of(textbook_cost(*program.collective(), alpha, beta), program);

  std::vector<Seconds> free_at(fabric.nodes.size());
  const auto application = program.start(program.placement(0));
  application->lone_time = [&](const Message& message) {
    return LoneTime{message.size / beta, message.size / beta, alpha};
  };
  // A host sends one message at a time.
  const auto times_of = [&](const Message& message, Seconds now) {
    free_at[message.from] = std::max(now, free_at[message.from]) + message.size / beta;
    return MessageTimes{free_at[message.from], free_at[message.from] + alpha};
  };
  return prediction_of(longest_chain(*application, times_of), program);
}

Prediction along_paths(const Parameters& parameters, const Fabric& fabric, const Program& program) {
  MessageCosts costs(parameters, fabric);
  if (costs.is_overloaded()) return {{{"completion_time", infinity}}};
  const bool has_chance = parameters.workload.is_placed_at_random() || costs.has_chance();
  const Collective* collective = program.collective();
  const bool is_ring = collective != nullptr && collective->algorithm == Algorithm::ring;
  // A ring's paths are found once, and each further step is quick.
  const double effort = std::max(1.0, program.totals().messages) / (is_ring && !costs.has_chance() ? 20 : 1);
  const auto draws =
      static_cast<std::uint64_t>(has_chance ? std::clamp(messages_for_mean / effort, 1.0, most_draws) : 1);
  CriticalPath sum;
  for (std::uint64_t draw = 0; draw < draws; ++draw) {
    const std::vector<NodeId> hosts = program.placement(draw);
    const auto time = collective != nullptr ? collective_time(*collective, hosts, costs, mixed(draw, 1))
                                            : replay_along_paths(*program.start(hosts), costs, draw);
    if (!time) return prediction_of({}, program);
    sum = sum + *time;
  }
  Prediction prediction = prediction_of(sum * (1 / static_cast<double>(draws)), program);
  if (const std::string notes = assumptions_of(parameters, collective, sum); !notes.empty())
    prediction.notes["completion_time"] = notes;
  return prediction;
}

}  // namespace weft::network
