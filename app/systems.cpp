#include "app/system.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/platform.hpp"
#include "system_headers.hpp"

namespace weft {
namespace {

/// `platform`, `fabric`, `check_files` and `simulate` are found in the namespace of the system's parameters.
template <class Parameters>
System assemble(const Description& description, const std::vector<Model<Parameters>>& models) {
  std::vector<Model<Values>> plain_models;
  for (const auto& model : models)
    plain_models.push_back({model.name, model.summary,
                            [model](const Values& values, const Fabric& built) {
                              return model.prepare(filled_in<Parameters>(values), built);
                            },
                            model.measured});
  return {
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
      .platform = [](const Values& values) { return platform(filled_in<Parameters>(values)); },
      .fabric = [](const Values& values,
                   const Platform& built) { return fabric(filled_in<Parameters>(values), built); },
      .check_files =
          [](const Values& values) {
            if constexpr (requires(Parameters parameters) { check_files(parameters); })
              check_files(filled_in<Parameters>(values));
          },
      .simulate = [](const Values& values, const Fabric& built, const RunSettings& settings,
                     Engine& engine) { return simulate(filled_in<Parameters>(values), built, settings, engine); },
  };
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
