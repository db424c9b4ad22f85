#include "app/json_output.hpp"

#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

#include "app/csv_rows.hpp"
#include "core/text.hpp"
#include "output/measured_file.hpp"
#include "output/result_files.hpp"
#include "report/designs_report.hpp"
#include "report/findings.hpp"
#include "report/measured_report.hpp"
#include "study/scenario/scenario.hpp"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

std::string printed(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

/// JSON has no infinity, so `inf` stays a text.
Json cell_of(const std::string& column, const std::string& cell) {
  if (cell.empty()) return nullptr;
  double number = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  if (error != std::errc() || end != cell.data() + cell.size() || !std::isfinite(number) ||
      is_one_of(column, {"case", "model", "source", "judged_by", "bottleneck", "note"}))
    return csv_text(cell);
  return number == std::floor(number) && std::abs(number) < 0x1p53 ? Json(static_cast<std::int64_t>(number))
                                                                   : Json(number);
}

Json table_of(const std::string& csv) {
  const std::vector<Cells> rows = csv_rows(csv);
  Json table = Json::array();
  for (std::size_t row = 1; row < rows.size(); ++row) {
    Json& object = table.emplace_back();
    for (std::size_t column = 0; column < rows[0].size(); ++column)
      object[rows[0][column]] = cell_of(rows[0][column], rows[row].at(column));
  }
  return table;
}

Json object_of(const Results& results, const Folder& folder, const std::vector<std::string>& sentences) {
  Json json{{"title", results.title},
            {"system", results.system.name},
            {"folder", absolute(folder.path()).string()},
            {"scenario", Json::parse(results.provenance.scenario, nullptr, false)},
            {"findings", sentences},
            {"results", table_of(results_text(results))}};
  if (!results.has_measurements()) return json;
  const Json against_machine = measured_findings(results);
  json["findings"].insert(json["findings"].begin(), against_machine.begin(), against_machine.end());
  json["measured"] = table_of(measured_text(results));
  return json;
}

Json list_of(const Declarations& parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters)
    list.push_back({{"key", parameter.key},
                    {"default", parameter.preset.empty() ? parameter.absent : parameter.preset},
                    {"unit", symbol(parameter.unit)},
                    {"meaning", parameter.help},
                    {"takes", parameter.expected()}});
  return list;
}

}  // namespace

std::string json_of(const Results& results, const Folder& folder) {
  const bool is_search = results.metric(limit_metric) != nullptr;
  Json json = object_of(results, folder, is_search ? std::vector<std::string>() : findings(results));
  if (is_search) json["saturation"] = table_of(saturation_text(results));
  return printed(json);
}

std::string json_of(const DesignSearch& search, const Folder& folder) {
  Json json = object_of(search.results, folder, findings(search));
  Json designs = table_of(designs_csv(search));
  for (std::size_t point = 0; point < designs.size(); ++point)
    designs[point]["obstacle"] = cell_of("note", search.designs[point].obstacle);
  json["best"] = search.best ? designs[*search.best] : Json();
  json["nearest"] = search.nearest ? designs[*search.nearest] : Json();
  json["designs"] = std::move(designs);
  return printed(json);
}

std::string json_of(const Calibration& calibration, const Results& results, const Folder& folder) {
  Json json = object_of(results, folder, {});
  json["undetermined"] = Json::array();
  for (const FittedKey& key : calibration.keys) {
    json["values"][key.declared->key] = key.value;
    if (key.is_determined)
      json["standard_errors"][key.declared->key] = key.standard_error;
    else
      json["undetermined"].push_back(key.declared->key);
  }
  return printed(json);
}

std::string json_of_claims(const std::string& csv, const Folder& folder) {
  return printed({{"folder", absolute(folder.path()).string()}, {"claims", table_of(csv)}});
}

std::string json_of(const System& system) {
  const Description& about = system.description;
  Json json{{"system", about.name}, {"summary", about.summary},         {"paper", about.paper},
            {"load", about.load},   {"assumptions", about.assumptions}, {"parameters", list_of(system.parameters)}};
  for (const Metric& metric : about.metrics)
    json["metrics"].push_back({{"name", metric.name},
                               {"unit", symbol(metric.unit)},
                               {"meaning", metric.help},
                               {"headline", metric.headline}});
  for (const auto& model : system.models) json["models"][model.name] = model.summary;
  return printed(json);
}

std::string json_of_systems() {
  Json json;
  for (const System& system : all_systems()) json["systems"][system.description.name] = system.description.summary;
  json["parameters"] = list_of(control_declarations());
  return printed(json);
}

}  // namespace weft
