#include "workloads/collectives/library.hpp"

#include "workloads/collectives/step_run.hpp"

namespace weft {

CollectiveLibrary::CollectiveLibrary(const network::Parameters& parameters, const Hosts& hosts)
    : keys(parameters.read<CollectiveKeys>()),
      pieces(pieces_for(parameters)),
      servers_(parameters.servers),
      nominal_nic_(hosts.bandwidth(0) * servers_.gpus / servers_.nics / parameters.topology.efficiency) {}

CollectivePlanner CollectiveLibrary::planner(CollectiveKind kind, Rank ranks, Bytes size) const {
  return {{kind, keys.algorithm_for(kind), ranks, size}, keys.protocol, keys.launch_time, servers_, nominal_nic_};
}

std::unique_ptr<Application> CollectiveLibrary::run(const CollectivePlan& plan,
                                                    const std::vector<NodeId>& hosts) const {
  return plan.is_pipelined ? run_pipeline(plan, hosts, pieces) : run_in_steps(plan, hosts);
}

void CollectiveLibrary::count(const CollectivePlan& plan, const std::vector<NodeId>& hosts, double times,
                              Program::Totals& sums) const {
  const Collective& each = plan.collective;
  const auto ranks = static_cast<double>(hosts.size());
  if (plan.is_pipelined) {
    const Pipeline pipeline = pipeline_of(plan, hosts);
    const double messages = messages_per_stream(pipeline, pieces);
    for (const Pipeline::Stream& stream : pipeline.streams)
      sums.add(plan.repeats * stream.size / messages, times * messages);
    sums.waiting += times * plan.repeats * 2 * ranks * std::max(plan.overheads.inside, plan.overheads.between);
  } else {
    for (std::uint32_t step = 0; step < each.steps(); ++step)
      sums.add(each.step(0, step).size, times * each.messages() / each.steps() * ranks / each.ranks);
  }
}

void add_idle_reduction_keys(const network::Parameters& parameters, IdleKeys& idle) {
  const Algorithm algorithm = parameters.read<CollectiveKeys>().algorithm;
  idle.unless((algorithm == Algorithm::nccl && parameters.servers.reduces) || algorithm == Algorithm::in_network,
              "collective.algorithm is in-network, or nccl with server.reduces", {"server.reduce_efficiency"});
}

bool has_protocols(const network::Parameters& parameters) {
  return parameters.read<CollectiveKeys>().protocol != Protocol::none;
}

}  // namespace weft
