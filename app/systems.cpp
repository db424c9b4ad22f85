#include "analytic/representable.hpp"
#include "app/system.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/platform.hpp"
#include "system_headers.hpp"

namespace weft {
namespace {

/// The functions are found in the namespace of the system's parameters.
template <class Parameters>
System assemble(const Description& description, const std::vector<Model<Parameters>>& models) {
  std::vector<Model<Values>> plain_models;
  for (const auto& model : models)
    plain_models.push_back({model.name, model.summary,
                            [model, can_saturate = description.limit.kind == Limit::Kind::saturation](
                                const Values& values, const Fabric& built) {
                              return only_representable(model.prepare(filled_in<Parameters>(values), built),
                                                        can_saturate);
                            },
                            model.measured});
  System system{
      .description = description,
      .parameters = declarations_of<Parameters>(),
      .models = plain_models,
      .objections =
          [](const Values& values) {
            if constexpr (requires(Parameters parameters) { parameters.objections(); })
              return filled_in<Parameters>(values).objections();
            else
              return Objections{};
          },
      .check_files =
          [](const Values& values) {
            if constexpr (requires(Parameters parameters) { check_files(parameters); })
              check_files(filled_in<Parameters>(values));
          },
      .simulate = [](const Values& values, const Fabric& built, const RunSettings& settings,
                     Engine& engine) { return simulate(filled_in<Parameters>(values), built, settings, engine); },
  };
  if constexpr (requires(Parameters parameters) { platform(parameters); }) {
    system.platform = [](const Values& values) { return platform(filled_in<Parameters>(values)); };
    system.fabric = [](const Values& values, const Platform& built) {
      return fabric(filled_in<Parameters>(values), built);
    };
  } else {
    system.survey = [](const Values& values, const Directory& file) {
      return survey(filled_in<Parameters>(values), file);
    };
    system.misfits = [](const Values& values, const Fabric& built) {
      return misfits(filled_in<Parameters>(values), built);
    };
    system.caution = [](const Values& values, const Fabric& built) {
      return caution(filled_in<Parameters>(values), built);
    };
  }
  return system;
}

}  // namespace

const std::vector<System>& all_systems() {
  static const std::vector<System> systems{
      assemble(queue::description(), queue::models()),
      assemble(wormhole_clusters::description(), wormhole_clusters::models()),
      assemble(multicore_clusters::description(), multicore_clusters::models()),
      assemble(shared_memory::description(), shared_memory::models()),
      assemble(optical_switch::description(), optical_switch::models()),
      assemble(dynamic_table::description(), dynamic_table::models()),
      assemble(network::description(), network::models()),
  };
  return systems;
}

const System& system_named(std::string_view name) {
  std::vector<std::string> names;
  for (const System& system : all_systems()) {
    if (same_name(system.description.name, trimmed(name))) return system;
    names.push_back(system.description.name);
  }
  refuse("expected {}, got {}; {}", listed(names), excerpt(name), suggestion(name, names));
}

}  // namespace weft
