#include "app/schema.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/job_settings.hpp"
#include "study/scenario/scenario.hpp"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

Json closed_object(Json properties = Json::object()) {
  return {{"type", {"object", "null"}}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

Json list_of(const Json& items) { return {{"type", "array"}, {"items", items}}; }

Json any_of(const std::vector<Json>& forms) { return {{"anyOf", forms}}; }

Json value_schema(const Parameter& parameter) {
  if (parameter.is_flag()) return {{"enum", {false, true, "false", "true"}}};
  if (parameter.kind == Kind::choice) return {{"enum", parameter.choices}};
  if (parameter.kind == Kind::file) return {{"type", "string"}};
  if (parameter.lists_names) return {{"type", {"string", "number", "array"}}};
  if (parameter.kind == Kind::text) return {{"type", {"string", "number"}}};
  const Range& range = parameter.range;
  const std::vector<std::string> words = parameter.words();
  // A number with a unit is a string to YAML.
  Json number{{"type", {parameter.kind == Kind::integer ? "integer" : "number", "string"}},
              {"pattern", words.empty() ? "^[-+.0-9]" : fmt::format("^([-+.0-9]|({})$)", fmt::join(words, "|"))},
              {range.excludes_low ? "exclusiveMinimum" : "minimum", range.low}};
  if (range.high < infinity) number[range.excludes_high ? "exclusiveMaximum" : "maximum"] = range.high;
  return parameter.kind == Kind::list ? list_of(number) : number;
}

Json sweep_schema(const Parameter& parameter) {
  const Json value = value_schema(parameter);
  if (!parameter.is_numeric()) return any_of({value, list_of(value)});
  const Json range = closed_object({{"from", value},
                                    {"to", value},
                                    {"points", {{"type", {"integer", "string"}}}},
                                    {"step", {{"type", {"number", "string"}}}},
                                    {"scale", {{"enum", {"linear", "log"}}}}});
  return any_of({value, list_of(value), range, {{"const", "auto"}}});
}

/// A group's keys may be nested or dotted, at each dot.
void add_key(Json& keys, const std::string& key, const Json& schema) {
  keys[key] = schema;
  for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1))
    add_key(keys.emplace(key.substr(0, dot), closed_object()).first.value()["properties"], key.substr(dot + 1), schema);
}

Json keys_schema(const Declarations& parameters, Json (*schema_of)(const Parameter&)) {
  Json keys = Json::object();
  for (const Parameter& parameter : parameters) {
    Json schema = schema_of(parameter);
    schema["description"] = fmt::format("{}. Takes {}.", parameter.help, parameter.expected());
    if (!parameter.preset.empty()) schema["default"] = parameter.preset;
    add_key(keys, parameter.key, schema);
  }
  Json schema = closed_object(keys);
  if (keys.contains("workload")) schema["patternProperties"][fmt::format(R"(^{}(\.|$))", jobs_key)] = Json::object();
  return schema;
}

}  // namespace

std::string scenario_schema() {
  const Json text{{"type", "string"}};
  Json controls = keys_schema(control_declarations(), value_schema)["properties"];
  controls["validate"]["properties"]["require"] = any_of({text, list_of(text)});
  const Json anything = Json::object();
  Json schema{
      {"$schema", "http://json-schema.org/draft-07/schema#"},
      {"title", "A weft scenario"},
      {"type", "object"},
      {"required", {"system"}},
      {"properties",
       {{"weft", {{"const", 1}}},
        {"title", anything},
        {"system", anything},
        {"parameters", anything},
        {"cases", anything},
        {"sweep", anything},
        {jobs_key, {{"type", "object"}}},
        {"run", controls["run"]},
        {"validate", controls["validate"]},
        {"platform", text},
        {"plots", {{"type", "object"}}},
        {"explain", {{"type", "object"}}},
        {"measured", any_of({text, list_of(text)})},
        {"calibrate", any_of({text, list_of(text)})},
        {"calibrated_on", text},
        {"optimise",
         closed_object({{"minimise", text}, {"maximise", text}, {"subject_to", any_of({text, list_of(text)})}})},
        {"models", {{"type", "object"}, {"additionalProperties", {{"type", "object"}}}}}}},
      {"patternProperties", {{"^x-", anything}}},
      {"additionalProperties", false}};
  for (const System& system : all_systems()) {
    const std::string& name = system.description.name;
    schema["properties"]["system"]["enum"].push_back(name);
    schema["definitions"][name] = keys_schema(system.parameters, value_schema);
    const Json parameters{{"$ref", "#/definitions/" + name}};
    Json rule;
    rule["if"]["properties"]["system"]["const"] = name;
    rule["then"]["properties"] = {{"parameters", parameters},
                                  {"cases", {{"additionalProperties", parameters}}},
                                  {"sweep", keys_schema(system.parameters, sweep_schema)}};
    schema["allOf"].push_back(rule);
  }
  return schema.dump(1) + '\n';
}

}  // namespace weft
