#include "analytic/programs/program_models.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analytic/programs/alpha_beta.hpp"
#include "analytic/programs/collective_time.hpp"
#include "analytic/programs/pipeline_time.hpp"
#include "analytic/programs/replay_time.hpp"
#include "analytic/programs/training_time.hpp"
#include "analytic/rules/rule_models.hpp"
#include "core/random.hpp"

namespace weft::network {
namespace {

/// A mean over placements or routes takes this many messages, in at most so many draws.
constexpr double messages_for_mean = 3e5;
constexpr double most_draws = 200;

Prediction prediction_of(Seconds time, std::vector<Detail> details, const Program& program) {
  Prediction prediction{{{"completion_time", time}}, std::move(details)};
  for (const auto& [metric, amount] : program.amounts())
    if (time > 0) prediction.metrics[metric] = amount / time;
  return prediction;
}

Prediction prediction_of(const std::optional<CriticalPath>& path, const Program& program) {
  if (!path) return {.refusal = "the schedule cannot finish"};
  return prediction_of(path->length(), path->terms(), program);
}

Prediction prediction_of(const StepAccount& account, const Program& program) {
  Prediction prediction = prediction_of(account.total(), account.details(), program);
  prediction.metrics["exposed_communication"] = account.exposed_communication();
  prediction.metrics["memory_per_gpu"] = program.training_step()->memory_per_gpu();
  return prediction;
}

/// The mean time of a lone empty message between ranks in different servers. Of very many pairs it takes a fixed
/// sample.
Seconds alpha_of(const std::vector<NodeId>& hosts, const ServerSettings& servers, MessageCosts& costs) {
  constexpr std::size_t most_pairs = 100'000;
  const std::size_t all = hosts.size() * hosts.size();
  Random random(1);
  Seconds sum = 0;
  double pairs = 0;
  for (std::size_t i = 0; i < std::min(all, most_pairs); ++i) {
    const std::size_t pair = all <= most_pairs ? i : random.below(all);
    const NodeId from = hosts[pair / hosts.size()];
    const NodeId to = hosts[pair % hosts.size()];
    if (servers.server_of(from) == servers.server_of(to)) continue;
    sum += costs.path({.from = from, .to = to}, i).latency;
    ++pairs;
  }
  return pairs > 0 ? sum / pairs : 0;
}

TwoLevels levels_of(const Parameters& parameters, const Fabric& fabric, const std::vector<NodeId>& hosts) {
  Parameters plain = parameters;
  plain.load.reset();
  plain.routing = kind_named<RoutingKind>("minimal");
  MessageCosts costs(plain, fabric);
  const ServerSettings& servers = parameters.servers;
  TwoLevels levels{servers.inside(), {infinity, alpha_of(hosts, servers, costs)}};
  if (servers.gpus > 1) levels.inside.latency = costs.path({.from = 0, .to = 1}, 0).latency;
  for (const NodeId host : hosts)
    levels.between.bandwidth =
        std::min(levels.between.bandwidth, fabric.host_bandwidth(host) * servers.gpus / servers.nics);
  return levels;
}

Prediction prediction_of(const CriticalPath& path, const CollectivePlan& plan, const Program& program) {
  Prediction prediction = prediction_of(path + CriticalPath{.computing = plan.start}, program);
  std::ranges::copy(plan.choices(), std::back_inserter(prediction.details));
  return prediction;
}

Prediction textbook_prediction(const Parameters& parameters, const Program& program, const TwoLevels& levels) {
  const CollectivePlan plan = program.collective()->plan(program.placement(0));
  Prediction prediction = prediction_of(textbook_cost(plan, levels), plan, program);
  const Seconds least =
      least_time(plan, plan.servers.link.bandwidth, levels.between.bandwidth / parameters.topology.efficiency);
  prediction.details.insert(
      prediction.details.end(),
      {{tables::bound, "completion_time", "least", Unit::seconds, least},
       {tables::bound, "bus_bandwidth", "most", Unit::bytes_per_second, plan.collective.bus_size() / least}});
  return prediction;
}

/// A NIC sends one message at a time, and so does a GPU inside its server.
std::optional<CriticalPath> replay_on_two_levels(Application& application, const ServerSettings& servers,
                                                 const TwoLevels& levels) {
  const auto is_inside = [&](const Message& message) {
    return servers.server_of(message.from) == servers.server_of(message.to);
  };
  application.lone_time = [&](const Message& message) {
    const LinkSpeed level = is_inside(message) ? levels.inside : levels.between;
    return LoneTime{message.size / level.bandwidth, message.size / level.bandwidth, level.latency};
  };
  std::unordered_map<NodeId, Seconds> gpus_free_at;
  std::unordered_map<NodeId, Seconds> nics_free_at;
  return longest_chain(application, [&](const Message& message, Seconds now) {
    const NodeId nic = servers.server_of(message.from) * servers.nics +
                       (message.rail == own_nic ? servers.rail_of(message.from) : message.rail);
    Seconds& free_at = is_inside(message) ? gpus_free_at[message.from] : nics_free_at[nic];
    const LoneTime alone = application.lone_time(message);
    free_at = std::max(now, free_at) + alone.sending;
    return MessageTimes{free_at, free_at + alone.wire};
  });
}

/// Each channel carries the messages' work one after another, in the order of their births.
std::optional<CriticalPath> replay_along_paths(Application& application, MessageCosts& costs, std::uint64_t draw) {
  std::vector<Seconds> free_at(costs.bundles());
  application.keeps_connections = costs.keeps_connections();
  const auto path_of = [&](const Message& message) -> const MessagePath& {
    return costs.path(message,
                      mixed(draw, message.connection == no_connection ? message.id : mixed(message.from, message.to)));
  };
  application.lone_time = [&](const Message& message) {
    const CriticalPath alone = costs.alone(path_of(message), message.size);
    return LoneTime{alone.sending, alone.sending, alone.wire};
  };
  return longest_chain(application, [&](const Message& message, Seconds now) {
    const MessagePath& path = path_of(message);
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

std::optional<CriticalPath> time_on(const std::vector<NodeId>& hosts, const Program& program, MessageCosts& costs,
                                    std::uint64_t draw) {
  if (program.collective() == nullptr) return replay_along_paths(*program.run_on(hosts, draw), costs, draw);
  const CollectivePlan plan = program.collective()->plan(hosts);
  return plan.is_pipelined ? pipeline_time(pipeline_of(plan, hosts), hosts, costs, mixed(draw, 1))
                           : collective_time(plan, hosts, costs, mixed(draw, 1));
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

Prediction training_prediction(const Parameters& parameters, const Program& program, MessageCosts& costs) {
  constexpr double ranks_for_mean = 4096;
  const bool has_chance = program.has_chance() || costs.has_chance();
  const auto draws =
      static_cast<std::uint64_t>(has_chance ? std::clamp(ranks_for_mean / program.rank_count(), 1.0, 32.0) : 1);
  StepAccount mean;
  for (std::uint64_t draw = 0; draw < draws; ++draw)
    mean.add(step_along_paths(*program.training_step(), program.placement(draw), costs, draw),
             1 / static_cast<double>(draws));
  Prediction prediction = prediction_of(mean, program);
  prediction.add_note("completion_time", "each exchange meets all those of its own kind, and no other");
  if (const std::string notes = assumptions_of(parameters, nullptr, {}); !notes.empty())
    prediction.add_note("completion_time", notes);
  return prediction;
}

}  // namespace

Prediction alpha_beta(const Parameters& parameters, const Fabric& fabric, const Program& program) {
  const TwoLevels levels = levels_of(parameters, fabric, program.possible_hosts());
  if (program.collective() != nullptr) return textbook_prediction(parameters, program, levels);
  if (const TrainingStep* step = program.training_step())
    return prediction_of(textbook_step(*step, program.placement(0), levels), program);
  return prediction_of(replay_on_two_levels(*program.run(0), parameters.servers, levels), program);
}

Prediction along_paths(const Parameters& parameters, const Fabric& fabric, const Program& program) {
  MessageCosts costs(parameters, fabric);
  if (costs.is_overloaded()) return {{{"completion_time", infinity}}};
  if (program.training_step() != nullptr) return training_prediction(parameters, program, costs);
  const CollectivePlanner* planner = program.collective();
  const Collective* collective = planner != nullptr ? &planner->each : nullptr;
  std::uint64_t draws = 1;
  if (program.has_chance() || costs.has_chance()) {
    // A ring's paths are found once, and each further step is quick.
    const bool is_quick = collective != nullptr && collective->algorithm == Algorithm::ring && !costs.has_chance();
    const double effort = std::max(1.0, program.totals().messages) / (is_quick ? 20 : 1);
    draws = static_cast<std::uint64_t>(std::clamp(messages_for_mean / effort, 1.0, most_draws));
  }
  CriticalPath sum;
  for (std::uint64_t draw = 0; draw < draws; ++draw) {
    const auto time = time_on(program.placement(draw), program, costs, draw);
    if (!time) return prediction_of(time, program);
    sum = sum + *time;
  }
  const CriticalPath mean = sum * (1 / static_cast<double>(draws));
  Prediction prediction = planner != nullptr ? prediction_of(mean, planner->plan(program.placement(0)), program)
                                             : prediction_of(mean, program);
  if (const std::string notes = assumptions_of(parameters, collective, sum); !notes.empty())
    prediction.notes["completion_time"] = notes;
  return prediction;
}

}  // namespace weft::network
