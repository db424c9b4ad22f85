#include "output/manifest.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 3;
constexpr std::array limit_names{"saturation", "halving", "peak", "none"};

Json json_of(const Description& system) {
  Json metrics = Json::array();
  for (const Metric& metric : system.metrics)
    metrics.push_back({{"name", metric.name},
                       {"unit", name_of(metric.unit)},
                       {"help", metric.help},
                       {"headline", metric.headline},
                       {"more_is_better", metric.more_is_better}});
  return {{"name", system.name},
          {"summary", system.summary},
          {"paper", system.paper},
          {"load", system.load},
          {"assumptions", system.assumptions},
          {"metrics", metrics},
          {"limit",
           {{"kind", limit_names.at(static_cast<std::size_t>(system.limit.kind))}, {"metric", system.limit.metric}}}};
}

Unit unit_of(const Json& name) { return unit_named(name.get<std::string>()); }

Description description_of(const Json& json) {
  Description system{.name = json.at("name"),
                     .summary = json.at("summary"),
                     .paper = json.at("paper"),
                     .assumptions = json.at("assumptions"),
                     .load = json.at("load")};
  const Json& limit = json.at("limit");
  const auto* kind = std::ranges::find(limit_names, limit.at("kind").get<std::string>());
  if (kind == limit_names.end()) refuse("unknown kind of limit");
  system.limit = {static_cast<Limit::Kind>(kind - limit_names.begin()), limit.at("metric")};
  for (const Json& metric : json.at("metrics"))
    system.metrics.push_back({metric.at("name"), unit_of(metric.at("unit")), metric.at("help"), metric.at("headline"),
                              true, metric.value("more_is_better", false)});
  if (std::ranges::none_of(system.metrics, &Metric::headline)) refuse("has no headline metric");
  return system;
}

Json json_of(const FabricGraph& graph) {
  Json edges = Json::array();
  for (const auto& [from, to, row] : graph.edges) edges.push_back({from, to, row});
  const HostLayout& layout = graph.layout;
  return {{"vertices", graph.vertices},
          {"edges", edges},
          {"hosts", graph.hosts},
          {"grid", layout.grid},
          {"hosts_per_cell", layout.hosts_per_cell},
          {"hosts_per_group", layout.hosts_per_group},
          {"has_switches", layout.has_switches},
          {"counts", graph.counts},
          {"positions", graph.positions}};
}

FabricGraph graph_in(const Json& json) {
  FabricGraph graph{json.at("vertices"),
                    {},
                    json.at("hosts"),
                    {json.at("grid"), json.at("hosts_per_cell"), json.at("hosts_per_group"), json.at("has_switches")},
                    json.at("counts"),
                    json.at("positions")};
  for (const Json& edge : json.at("edges")) graph.edges.push_back({edge.at(0), edge.at(1), edge.at(2)});
  return graph;
}

/// The names of the metrics whose estimates have this flag.
Json flagged(const PointResult& point, bool Estimate::* flag) {
  Json names = Json::array();
  for (const auto& [name, estimate] : point.simulated.metrics)
    if (estimate.*flag) names.push_back(name);
  return names;
}

Json json_of(const PointResult& point) {
  Json coordinates = Json::array();
  for (const Value& value : point.coordinates)
    coordinates.push_back(std::holds_alternative<double>(value) ? Json(std::get<double>(value))
                                                                : Json(format_exact(value)));
  Json json{{"at", coordinates},
            {"load", point.load},
            {"seed", point.seed},
            {"tentative", flagged(point, &Estimate::is_tentative)},
            {"counted", flagged(point, &Estimate::is_counted)}};
  for (const auto& [metric, value, is_derived, is_calibrated] : point.measured)
    json["measured"].push_back(
        {{"metric", metric}, {"value", value}, {"derived", is_derived}, {"calibrated", is_calibrated}});
  return json;
}

PointResult point_of(const Json& json, std::size_t axes) {
  PointResult point{.seed = json.at("seed").get_ref<const Json::number_unsigned_t&>(), .load = json.at("load")};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const Json& value = json.at("at").at(axis);
    point.coordinates.push_back(value.is_number() ? Value(value.get<double>()) : Value(value.get<std::string>()));
  }
  for (const Json& metric : json.value("tentative", Json::array())) point.simulated.metrics[metric].is_tentative = true;
  for (const Json& metric : json.value("counted", Json::array())) point.simulated.metrics[metric].is_counted = true;
  for (const Json& row : json.value("measured", Json::array()))
    point.measured.push_back({row.at("metric"), row.at("value"), row.at("derived"), row.at("calibrated")});
  return point;
}

Results results_of(const Json& json) {
  const Json& validation = json.at("validate");
  Results results{.title = json.at("title"),
                  .system = description_of(json.at("system")),
                  .load_unit = unit_of(json.at("load_unit")),
                  .confidence = json.at("confidence"),
                  .validation = {.tolerance = validation.at("tolerance"), .require = validation.at("require")},
                  .provenance = {json.at("weft"), json.at("simgrid"), json.at("command"), json.at("scenario").dump(),
                                 json.at("wall_time")}};
  if (!validation.at("up_to").is_null()) results.validation.up_to = validation.at("up_to").get<double>();
  if (json.at("scenario").contains("plots")) json.at("scenario").at("plots").get_to(results.plots.given);
  const Json explained = json.at("scenario").value("explain", Json::object());
  for (const auto& entry : explained.items()) results.explanations.emplace_back(entry.key(), entry.value());
  for (const Json& model : json.at("models")) results.models.push_back({model.at("name"), model.at("summary")});
  for (const Json& axis : json.at("axes"))
    results.axes.push_back({axis.at("key"), unit_of(axis.at("unit")), axis.at("log")});
  for (const Json& point : json.at("points")) results.points.push_back(point_of(point, results.axes.size()));
  for (const Json& fabric : json.value("fabrics", Json::array())) {
    const std::string text = fabric.at("graph");
    if (fabric.at("checksum") != stable_hash(text) >> 11U) refuse("the graph of a fabric has been changed");
    const auto graph = std::make_shared<const FabricGraph>(graph_in(Json::parse(text)));
    for (const std::size_t point : fabric.at("points"))
      if (point < results.points.size()) results.points[point].fabric = graph;
  }
  return results;
}

Checksums checksums_of(const Json& json) {
  Checksums checksums;
  if (json.at("format") == 1) return checksums;
  for (const char* name : {results_file, details_file}) {
    const Json& table = json.at("tables").at(name);
    const auto whole = [&](const char* key) { return table.at(key).get_ref<const Json::number_unsigned_t&>(); };
    checksums[name] = {whole("rows"), whole("labels"), table.at("log_sum")};
  }
  return checksums;
}

}  // namespace

std::string manifest_of(const Results& results, const Checksums& checksums) {
  const Provenance& from = results.provenance;
  const Validation& validation = results.validation;
  Json json{{"format", format_version},
            {"weft", from.weft_version},
            {"simgrid", from.simgrid_version},
            {"command", from.command},
            {"wall_time", from.wall_time},
            {"tables", Json::object()},
            {"title", results.title},
            {"scenario", Json::parse(from.scenario)},
            {"system", json_of(results.system)},
            {"load_unit", name_of(results.load_unit)},
            {"confidence", results.confidence},
            {"validate",
             {{"tolerance", validation.tolerance},
              {"up_to", validation.up_to ? Json(*validation.up_to) : Json()},
              {"require", validation.require}}},
            {"models", Json::array()},
            {"axes", Json::array()},
            {"points", Json::array()}};
  for (const auto& [name, sum] : checksums)
    json["tables"][name] = {{"rows", sum.rows}, {"labels", sum.labels}, {"log_sum", sum.log_sum}};
  for (const auto& [name, summary] : results.models) json["models"].push_back({{"name", name}, {"summary", summary}});
  for (const Axis& axis : results.axes)
    json["axes"].push_back({{"key", axis.key}, {"unit", name_of(axis.unit)}, {"log", axis.logarithmic}});
  for (const PointResult& point : results.points) json["points"].push_back(json_of(point));
  std::vector<const FabricGraph*> graphs;
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    const FabricGraph* graph = results.points[index].fabric.get();
    if (graph == nullptr) continue;
    const auto place = static_cast<std::size_t>(std::ranges::find(graphs, graph) - graphs.begin());
    if (place == graphs.size()) {
      graphs.push_back(graph);
      // As text, which keeps thousands of numbers on one line.
      const std::string text = json_of(*graph).dump();
      json["fabrics"].push_back({{"points", Json::array()}, {"checksum", stable_hash(text) >> 11U}, {"graph", text}});
    }
    json["fabrics"][place]["points"].push_back(index);
  }
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Manifest read_manifest(const Path& file) {
  const std::string text = read_file(file);
  try {
    const Json json = Json::parse(text);
    if (json.at("format") > format_version)
      refuse("{}: has format {}, which needs a later release of weft", file.string(), json.at("format").dump());
    return read_at(file.string(), [&] { return Manifest{json.at("format"), results_of(json), checksums_of(json)}; });
  } catch (const Json::exception& error) {
    refuse("{}: is damaged, or is not weft's: {}", file.string(), error.what());
  }
}

}  // namespace weft
