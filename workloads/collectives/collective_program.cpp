#include <fmt/format.h>

#include "workloads/collectives/collective_keys.hpp"
#include "workloads/collectives/pipeline_run.hpp"
#include "workloads/collectives/step_run.hpp"
#include "workloads/ranks/program.hpp"

namespace weft {
namespace {

constexpr double most_collective_messages = 1e9;
constexpr double most_messages_at_once = 4.2e6;

class CollectiveProgram final : public Program {
 public:
  CollectiveProgram(const network::Parameters& parameters, const Hosts& hosts)
      : Program(parameters, hosts),
        keys_(parameters.read<CollectiveKeys>()),
        planner_{{keys_.kind, keys_.algorithm, static_cast<Rank>(keys_.ranks.value_or(places() / keys_.groups)), 0},
                 keys_.protocol,
                 keys_.launch_time,
                 servers,
                 hosts.bandwidth(0) * servers.gpus / servers.nics / parameters.topology.efficiency},
        pieces_(parameters.detail == network::Method::fast && parameters.switching->splits_messages()
                    ? Pieces::long_flows
                    : Pieces::chunks) {
    resize(keys_.size);
    ranks = static_cast<Rank>(std::min<std::size_t>(planner_.each.ranks * keys_.groups, no_rank));
  }

  [[nodiscard]] KeyErrors errors() const override {
    if (KeyErrors found = placement_errors("collective.ranks"); !found.empty()) return found;
    if (planner_.each.ranks < 2) return {{"collective.groups", "leaves fewer than 2 ranks to a group"}};
    const CollectivePlan plan = planner_.plan(placement(0));
    const bool has_order = plan.collective.has_order();
    const double count = has_order ? totals().messages : plan.collective.messages() * groups();
    if (const double limit = has_order ? most_collective_messages : most_messages_at_once; count > limit)
      return {{"collective.ranks",
               fmt::format("gives {:.0f} messages, and this algorithm's limit is {:.0f}", count, limit)}};
    return {};
  }

  [[nodiscard]] Totals totals() const override {
    const std::vector<NodeId> hosts = placement(0);
    const CollectivePlan plan = planner_.plan(hosts);
    Totals sums;
    if (plan.is_pipelined) {
      const Pipeline pipeline = pipeline_of(plan, hosts);
      const double messages = messages_per_stream(pipeline, pieces_);
      for (const Pipeline::Stream& stream : pipeline.streams) sums.add(stream.size / messages, messages);
      sums.waiting = 2.0 * ranks * std::max(plan.overheads.inside, plan.overheads.between);
    } else {
      const Collective& each = plan.collective;
      for (std::uint32_t step = 0; step < each.steps(); ++step)
        sums.add(each.step(0, step).size, each.messages() / each.steps() * groups());
    }
    return sums;
  }

  void resize(double size) final {
    planner_.each.size = size * (keys_.kind == CollectiveKind::send_receive ? static_cast<double>(keys_.window) : 1);
  }
  [[nodiscard]] const CollectivePlanner* collective() const override { return &planner_; }

 private:
  [[nodiscard]] double groups() const { return static_cast<double>(keys_.groups); }
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override {
    const CollectivePlan plan = planner_.plan(hosts);
    return plan.is_pipelined ? run_pipeline(plan, hosts, pieces_) : run_in_steps(plan, hosts);
  }

  CollectiveKeys keys_;
  CollectivePlanner planner_;
  Pieces pieces_;
};

Values collective_values(const network::Parameters& parameters, std::size_t hosts) {
  const std::size_t ranks = hosts / parameters.read<CollectiveKeys>().groups;
  return {{"collective.ranks", static_cast<double>(ranks)}};
}

void add_idle_collective_keys(const network::Parameters& parameters, IdleKeys& idle) {
  const auto keys = parameters.read<CollectiveKeys>();
  const bool may_reduce = keys.algorithm == Algorithm::nccl && parameters.servers.reduces;
  idle.unless(keys.kind == CollectiveKind::send_receive, "collective.kind is send-receive", {"collective.window"});
  idle.unless(may_reduce || keys.algorithm == Algorithm::in_network,
              "collective.algorithm is in-network, or nccl with server.reduces", {"server.reduce_efficiency"});
}

const Registration<WorkloadKind> collective_kind({
    .name = "collective",
    .own_keys = declarations_of<CollectiveKeys>(),
    .shared_keys = {"placement"},
    .load = "collective.size",
    .metrics = {gain({"bus_bandwidth", Unit::bytes_per_second,
                      "A collective's size divided by its time, scaled as in NCCL's tests"})},
    .errors = [](const network::Parameters& parameters) { return parameters.read<CollectiveKeys>().errors(); },
    .derived_values = collective_values,
    .add_idle_keys = add_idle_collective_keys,
    .has_protocols =
        [](const network::Parameters& parameters) {
          return parameters.read<CollectiveKeys>().protocol != Protocol::none;
        },
    .make = program_of<CollectiveProgram>,
});

}  // namespace
}  // namespace weft
