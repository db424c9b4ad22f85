#include "study/scenario/plots.hpp"

namespace weft {
namespace {

constexpr std::string_view prefix = "plots.";

PlotNames plot_names(const std::vector<Results>& runs, const std::vector<std::string>& folders) {
  PlotNames names{.curves = folders};
  for (const Results& run : runs) {
    names.metrics.insert(names.metrics.end(), run.system.metrics.begin(), run.system.metrics.end());
    names.keys.push_back({run.system.load, run.load_unit});
    for (const Axis& axis : run.axes) names.keys.push_back({axis.key, axis.unit});
    for (const ModelSummary& model : run.models) names.models.push_back(model.name);
    if (run.axes.empty() || run.axes.front().key != "case") continue;
    for (const PointResult& point : run.points) names.curves.push_back(format_exact(point.coordinates.front()));
  }
  return names;
}

}  // namespace

PlotNames plot_names(const Scenario& scenario) {
  PlotNames names{scenario.system->description.metrics};
  for (const Parameter& parameter : scenario.system->parameters) names.keys.push_back({parameter.key, parameter.unit});
  for (const auto& model : scenario.models) names.models.push_back(model.name);
  for (const Case& each : scenario.cases) names.curves.push_back(each.name);
  return names;
}

void read_plots(const Node& node, const PlotNames& names, PlotSettings& settings, ErrorList& errors) {
  if (node.type == Node::Type::map) {
    for (Node entry : node.children) {
      entry.key = node.key + '.' + entry.key;
      if (node.place == "--set") entry.place = node.place;
      read_plots(entry, names, settings, errors);
    }
    return;
  }
  errors.attempt(node.place, node.key, [&] {
    const bool is_section = node.key.size() <= prefix.size();
    if (is_section && node.is_blank()) return;
    if (is_section) refuse("expected keys with values, as in `width: column`");
    std::vector<std::string> items;
    for (const Node& item : node.type == Node::Type::list ? node.children : std::vector{node})
      items.push_back(item.text);
    settings.set(node.key.substr(prefix.size()), items, names);
  });
}

void set_plots(std::vector<Results>& runs, const std::vector<std::string>& settings,
               const std::vector<std::string>& folders) {
  const PlotNames names = plot_names(runs, folders);
  ErrorList errors;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    const std::string key(trimmed(setting.substr(0, equals)));
    if (equals == std::string::npos || !same_name(key.substr(0, key.find('.')), "plots"))
      refuse("--set: expected plots.KEY=VALUE, got {}", excerpt(setting));
    const std::string text(trimmed(setting.substr(equals + 1)));
    Node node = text.starts_with('[') || text.starts_with('{') ? parse_yaml(text, "--set") : Node{.text = text};
    node.key = key;
    node.place = "--set";
    for (Results& run : runs) read_plots(node, names, run.plots, errors);
  }
  errors.refuse_if_any();
}

}  // namespace weft
