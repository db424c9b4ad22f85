#include "study/scenario/scenario.hpp"

#include <cstdint>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "study/fingerprint.hpp"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

std::string full_path(const std::string& file) {
  return file.starts_with(shipped_prefix) ? file : absolute(Path(file)).lexically_normal().string();
}

Json json_of(const Parameter& parameter, const Value& value) {
  if (const auto* number = std::get_if<double>(&value))
    return parameter.kind == Kind::integer ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
  if (const auto* list = std::get_if<std::vector<double>>(&value)) return *list;
  if (const auto* text = std::get_if<std::string>(&value))
    return parameter.names_file(value) ? full_path(*text) : *text;
  return parameter.absent;
}

/// Puts each value under its key, with a dot opening a group.
void put(Json& json, const Declarations& declarations, const Values& values) {
  for (const Parameter& parameter : declarations) {
    const auto value = values.find(parameter.key);
    if (value == values.end() || (value->second == Value{} && parameter.absent.empty())) continue;
    json[Json::json_pointer("/" + replaced(parameter.key, ".", "/"))] = json_of(parameter, value->second);
  }
}

struct Seeding {
  bool is_common;

  static Seeding declare(ParameterReader& read) {
    return {read.flag({.key = common_random_numbers_key,
                       .help = "All points take one seed, so that they compare cleanly. `optimise` does by default"})};
  }
};

Values with_defaults(const Settings& settings, const Declarations& declarations) {
  Values values = values_of(settings);
  values.merge(defaults_of(declarations));
  return values;
}

/// Whether the key's default goes by one that the scenario gives.
bool follows_given_key(const Scenario& scenario, const Parameter& parameter) {
  if (!parameter.preset_under) return false;
  const std::string& choice = parameter.preset_under->choice;
  return scenario.gives(choice) || follows_given_key(scenario, scenario.system->parameter(choice));
}

Values unswept_values(const Scenario& scenario, const std::vector<Sweep>& sweeps) {
  const Declarations& keys = scenario.system->parameters;
  Values fixed = with_defaults(scenario.parameters, keys);
  for (const Sweep& sweep : sweeps) fixed.erase(sweep.key);
  // Written out, these defaults would change the scenario's meaning.
  for (const Parameter& parameter : keys)
    if (!scenario.parameters.contains(parameter.key) &&
        (scenario.gives(rival_of(keys, parameter.key)) || follows_given_key(scenario, parameter)))
      fixed.erase(parameter.key);
  return fixed;
}

}  // namespace

Values values_of(const Settings& settings) {
  Values values;
  for (const auto& [key, setting] : settings) values[key] = setting.value;
  return values;
}

const Declarations& control_declarations() {
  static const Declarations all = [] {
    Declarations keys = declarations_of<RunSettings>();
    std::ranges::copy(declarations_of<Seeding>(), std::back_inserter(keys));
    std::ranges::copy(declarations_of<Validation>(), std::back_inserter(keys));
    return keys;
  }();
  return all;
}

std::optional<Path> Scenario::platform_of(const Values& values) const {
  const auto given = values.find(platform_key);
  return given != values.end() && given->second != Value{} ? format_exact(given->second) : platform;
}

std::shared_ptr<const Fabric> Scenario::fabric(const Values& values, const LoadedPlatform* file) const {
  if (!is_named(values))
    return system->survey ? loaded_platform(values).surveyed(values)
                          : std::make_shared<Fabric>(laid_out_fabric(*system, values, file));
  if (std::string key = platform_fingerprint(*system, values); key != last_named.first) {
    last_named = {};  // Its memory is needed for the next.
    last_named = {std::move(key), std::make_shared<Fabric>(system->named_fabric(values))};
  }
  return last_named.second;
}

bool Scenario::gives(std::string_view key) const {
  return parameters.contains(key) || std::ranges::find(sweeps, key, &Sweep::key) != sweeps.end() ||
         std::ranges::any_of(cases, [&](const Case& each) { return each.settings.contains(key); });
}

std::vector<std::string> Scenario::swept_names() const {
  std::vector<std::string> names;
  for (const Case& each : cases) names.push_back(each.name);
  for (const Sweep& sweep : sweeps)
    for (const Value& value : sweep.values)
      if (const auto* name = std::get_if<std::string>(&value)) names.push_back(*name);
  return names;
}

void Scenario::forget(const std::string& key) {
  parameters.erase(key);
  for (Case& each : cases) each.settings.erase(key);
  std::erase_if(sweeps, [&](const Sweep& sweep) { return sweep.key == key; });
}

void Scenario::forget_measurements() {
  if (std::exchange(sweeps_are_rows, false)) sweeps.clear();
  measured_files.clear();
  measured = {};
}

bool Scenario::has_common_random_numbers() const { return filled_in<Seeding>(values_of(controls)).is_common; }

Validation Scenario::validation() const {
  auto result = filled_in<Validation>(values_of(controls));
  result.require = required_models;
  return result;
}

std::vector<ModelSummary> Scenario::model_summaries() const {
  std::vector<ModelSummary> summaries;
  for (const auto& model : models) summaries.push_back({model.name, model.summary});
  return summaries;
}

std::vector<Axis> Scenario::axes() const {
  std::vector<Axis> result;
  if (!cases.empty()) result.push_back({"case"});
  for (const Sweep& sweep : sweeps) result.push_back({sweep.key, system->parameter(sweep.key).unit, sweep.logarithmic});
  return result;
}

std::set<Path> Scenario::parameter_files() const {
  std::set<Path> files;
  const auto add = [&](const std::string& key, const Value& value) {
    if (!system->parameter(key).names_file(value)) return;
    const Path named = format_exact(value);
    if (is_regular_file(files_matching(snapshots.path_of(named)).front())) files.insert(named);
  };
  for (const auto& [key, setting] : parameters) add(key, setting.value);
  for (const Case& each : cases)
    for (const auto& [key, setting] : each.settings) add(key, setting.value);
  for (const Sweep& sweep : sweeps)
    for (const Value& value : sweep.values) add(sweep.key, value);
  return files;
}

std::string Scenario::resolved_json() const {
  Json json{{"weft", 1}, {"title", title}, {"system", system->description.name}, {"parameters", Json::object()}};
  const std::vector<Sweep> typed_sweeps = sweeps_are_rows ? std::vector<Sweep>{} : sweeps;
  put(json["parameters"], system->parameters, unswept_values(*this, typed_sweeps));
  for (const auto& [name, settings] : cases)
    put(json["cases"][name] = Json::object(), system->parameters, values_of(settings));
  for (const Sweep& sweep : typed_sweeps) {
    for (const Value& value : sweep.values)
      json["sweep"][sweep.key].push_back(json_of(system->parameter(sweep.key), value));
    if (sweep.automatic) json["sweep"][sweep.key] = "auto";
  }
  for (const auto& [model, texts] : formulas)
    for (const auto& [name, text] : texts) json["models"][model][name] = text;
  put(json, control_declarations(), with_defaults(controls, control_declarations()));
  json["validate"]["require"] = required_models;
  for (const auto& [key, items] : plots.given) json["plots"][key] = items;
  for (const auto& [name, text] : explanations) json["explain"][name] = text;
  for (const Setting& pattern : measured_files) json["measured"].push_back(full_path(format_exact(pattern.value)));
  for (const Setting& key : keys_to_calibrate) json["calibrate"].push_back(format_exact(key.value));
  if (calibrated_on) json["calibrated_on"] = format_exact(calibrated_on->value);
  if (goal)
    json["optimise"] = {{goal->maximises ? "maximise" : "minimise", goal->objective.text()},
                        {"subject_to", goal->constraints_as_typed}};
  if (platform) json[platform_key] = full_path(*platform);
  if (json["parameters"].contains(platform_key)) {
    const Json file = json["parameters"][platform_key];
    json["parameters"].erase(platform_key);
    json[platform_key] = file;
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace weft
