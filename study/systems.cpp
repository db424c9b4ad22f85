#include "analytic/bands/bands.hpp"
#include "analytic/messages/traffic_models.hpp"
#include "analytic/representable.hpp"
#include "analytic/systems/dynamic_table.hpp"
#include "analytic/systems/multicore_clusters.hpp"
#include "analytic/systems/network.hpp"
#include "analytic/systems/optical_switch.hpp"
#include "analytic/systems/queue.hpp"
#include "analytic/systems/shared_memory.hpp"
#include "analytic/systems/wormhole_clusters.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/platform.hpp"
#include "platforms/systems/dynamic_table.hpp"
#include "platforms/systems/multicore_clusters.hpp"
#include "platforms/systems/network.hpp"
#include "platforms/systems/optical_switch.hpp"
#include "platforms/systems/queue.hpp"
#include "platforms/systems/shared_memory.hpp"
#include "platforms/systems/wormhole_clusters.hpp"
#include "sim/events/disturbances.hpp"
#include "sim/systems/dynamic_table.hpp"
#include "sim/systems/multicore_clusters.hpp"
#include "sim/systems/network.hpp"
#include "sim/systems/optical_switch.hpp"
#include "sim/systems/queue.hpp"
#include "sim/systems/shared_memory.hpp"
#include "sim/systems/wormhole_clusters.hpp"
#include "study/system.hpp"
#include "workloads/systems/dynamic_table.hpp"
#include "workloads/systems/multicore_clusters.hpp"
#include "workloads/systems/network.hpp"
#include "workloads/systems/shared_memory.hpp"
#include "workloads/systems/wormhole_clusters.hpp"

namespace weft {
namespace {

template <class Parameters, class Result, class... More>
std::function<Result(const Values&, More...)> over_values(std::function<Result(const Parameters&, More...)> part) {
  if (!part) return {};
  return [part = std::move(part)](const Values& values, More... more) {
    return part(filled_in<Parameters>(values), more...);
  };
}

template <class Parameters>
System assemble(const Parts<Parameters>& parts) {
  const bool can_saturate = parts.description.limit.kind == Limit::Kind::saturation;
  std::vector<Model<Values>> models;
  for (const auto& model : parts.models) {
    const auto prepare = [model, can_saturate](const Values& values, const Fabric& fabric) {
      const auto parameters = filled_in<Parameters>(values);
      Curve curve = only_representable(model.prepare(parameters, fabric), can_saturate);
      if constexpr (requires { coverage_of(parameters, fabric); })
        if (model.name == "refined") return with_bands(std::move(curve), coverage_of(parameters, fabric));
      return curve;
    };
    models.push_back({model.name, model.summary, prepare, model.measured});
  }
  System system{{.description = parts.description,
                 .models = models,
                 .simulate = over_values(parts.simulate),
                 .description_at = over_values(parts.description_at),
                 .errors = over_values(parts.errors),
                 .idle_keys = over_values(parts.idle_keys),
                 .machine_keys = over_values(parts.machine_keys),
                 .plainer_values = over_values(parts.plainer_values),
                 .defaults_in_files = over_values(parts.defaults_in_files),
                 .check_files = over_values(parts.check_files),
                 .files_read = over_values(parts.files_read),
                 .platform = over_values(parts.platform),
                 .fabric = over_values(parts.fabric),
                 .used_channels = over_values(parts.used_channels),
                 .survey = over_values(parts.survey),
                 .named_fabric = over_values(parts.named_fabric),
                 .has_named_fabric = over_values(parts.has_named_fabric),
                 .fit = over_values(parts.fit),
                 .implied_values = over_values(parts.implied_values),
                 .derived_values = over_values(parts.derived_values),
                 .exact_metrics = over_values(parts.exact_metrics),
                 .check_routes = over_values(parts.check_routes),
                 .caution = over_values(parts.caution)},
                declarations_of<Parameters>()};
  if (!system.errors) system.errors = [](const Values&) { return KeyErrors{}; };
  if (!system.idle_keys) system.idle_keys = [](const Values&) { return IdleKeys{}; };
  if (!system.check_files) system.check_files = [](const Values&) {};
  return system;
}

}  // namespace

const std::vector<System>& all_systems() {
  static const std::vector<System> systems{
      assemble<queue::Parameters>({
          .description = queue::description(),
          .models = queue::models(),
          .simulate = queue::simulate,
          .platform = queue::platform,
          .fabric = queue::fabric,
      }),
      assemble<wormhole_clusters::Parameters>({
          .description = wormhole_clusters::description(),
          .models = wormhole_clusters::models(),
          .simulate = wormhole_clusters::simulate,
          .errors = &wormhole_clusters::Parameters::errors,
          .idle_keys = wormhole_clusters::idle_keys,
          .plainer_values = [](const auto& parameters) { return parameters.shape.plainer_values(); },
          .check_files = wormhole_clusters::check_files,
          .platform = wormhole_clusters::platform,
          .fabric = wormhole_clusters::fabric,
          .used_channels =
              [](const auto& parameters, const Fabric& fabric) {
                return wormhole_clusters::turns_of(parameters, fabric).used(fabric.channels.size());
              },
          .derived_values =
              [](const auto& parameters, const Fabric& /*fabric*/) {
                return Values{{"traffic.share", parameters.traffic.share()}};
              },
      }),
      assemble<multicore_clusters::Parameters>({
          .description = multicore_clusters::description(),
          .models = multicore_clusters::models(),
          .simulate = multicore_clusters::simulate,
          .errors = &multicore_clusters::Parameters::errors,
          .idle_keys = multicore_clusters::idle_keys,
          .plainer_values = [](const auto& parameters) { return parameters.shape.plainer_values(); },
          .check_files = multicore_clusters::check_files,
          .platform = multicore_clusters::platform,
          .fabric = multicore_clusters::fabric,
          .used_channels =
              [](const auto& parameters, const Fabric& fabric) {
                return multicore_clusters::turns_of(parameters, fabric).used(fabric.channels.size());
              },
          .derived_values =
              [](const auto& parameters, const Fabric& /*fabric*/) {
                return Values{{"traffic.share", parameters.traffic.share()},
                              {"locality", multicore_clusters::traffic(parameters).inside_shares.front()}};
              },
      }),
      assemble<shared_memory::Parameters>({
          .description = shared_memory::description(),
          .models = shared_memory::models(),
          .simulate = shared_memory::simulate,
          .errors = &shared_memory::Parameters::errors,
          .idle_keys = shared_memory::idle_keys,
          .defaults_in_files = shared_memory::defaults_in_files,
          .check_files =
              [](const auto& parameters) {
                if (parameters.has_fabric() && parameters.workload != shared_memory::AccessSource::trace) return;
                shared_memory::check_trace(parameters, shared_memory::node_count(parameters));
              },
          .platform = shared_memory::platform,
          .fabric = shared_memory::fabric,
          .used_channels = shared_memory::used_channels,
          .named_fabric = shared_memory::named_fabric,
          .has_named_fabric = &shared_memory::Parameters::has_fabric,
          .fit = shared_memory::fit,
          .derived_values = shared_memory::derived_values,
      }),
      assemble<optical_switch::Parameters>({
          .description = optical_switch::description(),
          .models = optical_switch::models(),
          .simulate = optical_switch::simulate,
          .errors = &optical_switch::Parameters::errors,
          .idle_keys = optical_switch::idle_keys,
          .plainer_values = optical_switch::plainer_values,
          .platform = optical_switch::platform,
          .fabric = optical_switch::fabric,
          .used_channels = optical_switch::used_channels,
          .derived_values =
              [](const auto& parameters, const Fabric& /*fabric*/) {
                return Values{{"loop_delay", parameters.longest_loop()},
                              {"wavelengths", static_cast<double>(parameters.wavelengths)}};
              },
      }),
      assemble<dynamic_table::Parameters>({
          .description = dynamic_table::description(),
          .models = dynamic_table::models(),
          .simulate = dynamic_table::simulate,
          .errors = &dynamic_table::Parameters::errors,
          .idle_keys = dynamic_table::idle_keys,
          .check_files = dynamic_table::check_files,
          .files_read = dynamic_table::files_read,
          .platform =
              [](const auto& parameters) {
                return dynamic_table::platform(parameters, dynamic_table::seats(parameters));
              },
          .fabric = dynamic_table::fabric,
          .used_channels = dynamic_table::used_channels,
      }),
      assemble<network::Parameters>({
          .description = network::description(),
          .models = network::models(),
          .simulate = network::simulate,
          .description_at = network::description_at,
          .errors = &network::Parameters::errors,
          .idle_keys = network::idle_keys,
          .machine_keys = network::machine_keys,
          .defaults_in_files = network::defaults_in_files,
          .files_read = network::files_read,
          .platform = network::platform,
          .survey = network::survey,
          .named_fabric = network::named_fabric,
          .fit =
              [](const auto& parameters, const Fabric& fabric) {
                const KeyErrors found = network::switching_errors(parameters, fabric);
                Fit fit = found.empty() ? network::fit(parameters, fabric.hosts()) : Fit{found};
                if (const TopologyKind* kind = parameters.topology.kind; kind != nullptr && kind->files_read != nullptr)
                  fit.read.push_back(kind->files_read(parameters));
                if (fit.errors.empty() && parameters.events.any())
                  fit.read.push_back(Disturbances(parameters, fabric).in_words());
                return fit;
              },
          .implied_values = [](const auto& parameters,
                               const Fabric& fabric) { return network::implied_values(parameters, fabric.hosts()); },
          .derived_values = network::derived_values,
          .exact_metrics = network::exact_metrics,
          .check_routes = network::check_routes,
          .caution = network::caution,
      }),
  };
  return systems;
}

const System& system_named(std::string_view name) {
  std::vector<std::string> names;
  for (const System& system : all_systems()) {
    if (same_name(system.description.name, trimmed(name))) return system;
    names.push_back(system.description.name);
  }
  refuse("{}", not_one_of(name, names));
}

}  // namespace weft
