#include "app/describe.hpp"

#include <fmt/format.h>

#include "report/table.hpp"
#include "study/scenario/scenario.hpp"

namespace weft {
namespace {

/// `tick` goes around each name.
Table parameter_table(const Declarations& parameters, std::string_view tick) {
  Table table{{"Key", "Default", "Meaning", "Takes"}};
  for (const Parameter& parameter : parameters)
    if (!parameter.is_borrowed)
      table.rows.push_back({fmt::format("{0}{1}{0}", tick, parameter.key),
                            parameter.preset.empty() ? parameter.absent : parameter.preset, parameter.help,
                            parameter.expected()});
  return table;
}

Table metric_table(const Description& system, std::string_view tick) {
  Table table{{"Metric", "Unit", "Meaning"}};
  for (const Metric& metric : system.metrics)
    table.rows.push_back({fmt::format("{0}{1}{0}{2}", tick, metric.name, metric.headline ? " (headline)" : ""),
                          std::string(symbol(metric.unit)), metric.help});
  return table;
}

}  // namespace

std::string describe_systems() {
  Table table{{"System", "What it is"}};
  for (const System& system : all_systems())
    table.rows.push_back({system.description.name, system.description.summary});
  return fmt::format(
      "{}\nEvery scenario takes:\n{}\n`weft describe SYSTEM` tells more, and with --example prints a scenario.\n",
      table.text(), parameter_table(control_declarations(), "").text());
}

std::string describe(const System& system) {
  const Description& about = system.description;
  std::string text = fmt::format("{}: {}.\n", about.name, about.summary);
  if (!about.paper.empty()) text += fmt::format("After {}.\n", about.paper);
  text += "\nParameters\n";
  for (const auto& row : parameter_table(system.parameters, "").rows)
    text += fmt::format("  {}{}{}\n      {}. Takes {}.\n", row[0], row[1].empty() ? "" : ": ", row[1], row[2], row[3]);
  Table models{{"Model", "What it is"}};
  for (const auto& model : system.models) models.rows.push_back({model.name, model.summary});
  return text + fmt::format("\n{}\n{}\nAssumptions\n  {}\n", metric_table(about, "").text(), models.text(),
                            fmt::join(about.assumptions, "\n  "));
}

std::string example_scenario(const System& system) {
  const Description& about = system.description;
  std::string text = fmt::format("weft: 1\ntitle: A first look at {0}\nsystem: {0}\n", about.name);
  if (system.survey)
    text += fmt::format("{:<36} # Put the path of your SimGrid file here\n", "platform: weft:tapered-tree.xml");
  text += "parameters:\n";
  const Values defaults = defaults_of(system.parameters);
  // A default that follows another key would stop doing so once it is written out.
  for (const Parameter& parameter : system.parameters)
    if (!parameter.preset.empty() && !parameter.preset_under && !parameter.is_borrowed &&
        !about.example.starts_with(parameter.key + ":") && (!system.survey || parameter.applies_among(defaults)))
      text += fmt::format("  {:<34} # {}\n", parameter.key + ": " + parameter.preset, parameter.help);
  return text + fmt::format("sweep:\n  {}\nrun:\n  precision: 2%\n", about.example);
}

std::string reference_markdown() {
  std::string text =
      "# Keys and metrics\n\n`weft describe --markdown` prints this page, from the declarations that the parser "
      "uses.\n\n";
  text += "## Every scenario\n\n" + parameter_table(control_declarations(), "`").markdown();
  for (const System& system : all_systems())
    text += fmt::format("\n## `{}`\n\n{}.\n\n{}\n{}", system.description.name, system.description.summary,
                        parameter_table(system.parameters, "`").markdown(),
                        metric_table(system.description, "`").markdown());
  return text;
}

}  // namespace weft
