#include "analytic/systems/network.hpp"

#include "analytic/messages/mixed_messages.hpp"
#include "analytic/messages/traffic_models.hpp"
#include "analytic/programs/program_models.hpp"
#include "analytic/rules/rule_models.hpp"
#include "core/errors.hpp"
#include "platforms/systems/network.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

using ProgramModel = Prediction (*)(const Parameters&, const Fabric&, const Program&);

/// A model along the rate, turned into one along whichever of `rate` and `load` is given.
Curve along_load(TrafficModel model, const Parameters& parameters, const Fabric& fabric) {
  const Hosts hosts = fabric.hosts();
  return
      [curve = model(at_mean_size(parameters), with_virtual_channels(parameters, fabric), traffic(parameters, hosts)),
       unit = parameters.load ? rate_at_full_load(parameters, hosts) : 1](double load) { return curve(load * unit); };
}

Curve along_size(ProgramModel model, const Parameters& parameters, const Fabric& fabric) {
  return [model, parameters, &fabric,
          program = std::shared_ptr(parameters.workload.kind->make(parameters, fabric.hosts()))](double size) {
    program->resize(size);
    if (const KeyErrors found = program->size_errors(); !found.empty())
      return Prediction{.refusal = found.front().key + ": " + found.front().reason};
    if (program->has_endless_traffic())
      return Prediction{.refusal = "it has no model of endless traffic as a job, but only as the background `load`"};
    return model(parameters, fabric, *program);
  };
}

auto by_workload(TrafficModel of_traffic, ProgramModel of_program, WorkloadModels::Model WorkloadModels::* own) {
  return [=](const Parameters& parameters, const Fabric& fabric) -> Curve {
    if (kind_named<RuleModels>(parameters.switching->name) == nullptr)
      return no_prediction("it has no model of this switching rule");
    if (parameters.events.any()) return no_prediction("it has no model of links that change during a run");
    const auto along_own_load = [&] {
      const WorkloadKind& kind = *parameters.workload.kind;
      if (const auto* models = kind_named<WorkloadModels>(kind.name)) return (models->*own)(parameters, fabric);
      if (kind.simulate != nullptr) return no_prediction("it has no model of this workload");
      return parameters.workload.has_end() ? along_size(of_program, parameters, fabric)
                                           : along_load(of_traffic, parameters, fabric);
    };
    return [curve = along_own_load(), exact = exact_metrics(parameters, fabric)](double load) {
      Prediction prediction = curve(load);
      if (prediction.refusal.empty()) prediction.metrics.insert(exact.begin(), exact.end());
      return prediction;
    };
  };
}

void require_route(const Fabric& fabric, NodeId from, NodeId to) {
  if (from == to || !fabric.route(from, to).empty()) return;
  refuse("there is no route from {} to {}; add {}, or leave a host out with `hosts`", fabric.nodes[from],
         fabric.nodes[to],
         fabric.zones[from] == fabric.zones[to] ? "one" : "a zoneRoute, and routes from the hosts to its gateways");
}

}  // namespace

std::vector<Model<Parameters>> models() {
  return {{"published",
           "The textbook estimate: for traffic an M/D/1 or processor-sharing queue at every link, for requests mean "
           "value analysis, and for a workload that ends the α-β cost",
           by_workload(textbook_traffic, alpha_beta, &WorkloadModels::published)},
          {"refined", "Follows the traffic or the workload along the real routes",
           by_workload(refined_with_sizes, along_paths, &WorkloadModels::refined)}};
}

void check_routes(const Parameters& parameters, const Fabric& fabric) {
  if (!fabric.lacks_routes) return;
  if (parameters.has_traffic())
    for_each_flow(traffic(parameters, fabric.hosts()), [&](NodeId from, NodeId to, Flow flow) {
      if (flow.total() == 0) return;
      require_route(fabric, from, to);
      if (parameters.workload.kind->simulate != nullptr) require_route(fabric, to, from);
    });
  if (!parameters.workload.has_end()) return;
  const std::vector<NodeId> hosts = parameters.workload.kind->make(parameters, fabric.hosts())->possible_hosts();
  for (const NodeId from : hosts)
    for (const NodeId to : hosts) require_route(fabric, from, to);
}

}  // namespace weft::network
