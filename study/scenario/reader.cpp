#include "study/scenario/reader.hpp"

#include "study/measured/measurements.hpp"
#include "study/scenario/error_list.hpp"
#include "study/scenario/jobs.hpp"
#include "study/scenario/plots.hpp"
#include "study/scenario/user_models.hpp"
#include "study/scenario/values.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_scenario = 1'000'000;

const std::vector<std::string>& section_names() {
  static const std::vector<std::string> names{"weft",    "title",    "system",    "parameters",    "cases",    "sweep",
                                              "run",     "validate", "platform",  "models",        "optimise", "plots",
                                              "explain", "measured", "calibrate", "calibrated_on", jobs_key};
  return names;
}

const std::string& text_of(const Node& node) {
  if (node.type != Node::Type::scalar || node.text.empty()) refuse("expected one line of text");
  return node.text;
}

/// One, or a list.
std::vector<Node> items_of(const Node& node) {
  if (node.is_blank()) return {};
  return node.type == Node::Type::list ? node.children : std::vector{node};
}

std::vector<std::string> models_in(const Node& node, const std::vector<std::string>& known) {
  const Parameter model{.choices = known, .kind = Kind::choice};
  std::vector<std::string> names;
  for (const Node& item : node.type == Node::Type::list ? node.children : std::vector{node})
    names.push_back(std::get<std::string>(model.parse(item.text)));
  return names;
}

class Reader {
 public:
  explicit Reader(const Path& file)
      : scenario_{.file = file, .title = file.stem().string()}, folder_(file.parent_path()) {}

  Scenario read(const Node& root, const std::vector<std::string>& overrides) {
    if (root.type != Node::Type::map)
      refuse("{}: expected a scenario, with keys such as `system:`; `weft describe queue --example` prints one",
             root.place);
    const auto sections = sections_of(root);
    if (const auto system = sections.find("system"); system != sections.end())
      errors_.attempt(system->second->place, "system", [&] {
        scenario_.system = &system_named(text_of(*system->second));
        scenario_.models = scenario_.system->models;
        declare_jobs(root, scenario_, errors_);
      });
    else
      errors_.add(root.place, "system", "is missing; `weft describe` lists the systems");
    for (const Node& node : root.children)
      for (const auto& section : sections)
        if (section.second == &node)
          errors_.attempt(node.place, section.first, [&] { read_section(section.first, node); });
    if (scenario_.system != nullptr) {
      folder_.clear();
      const PlotNames names = plot_names(scenario_);
      if (explained_) errors_.attempt(explained_->place, "explain", [&] { read_explanations(*explained_); });
      for (const std::string& setting : overrides) apply(setting);
      // A setting may have pinned a key, or picked one case.
      std::erase_if(scenario_.explanations, [left = scenario_.swept_names()](const auto& entry) {
        return std::ranges::find(left, entry.first) == left.end();
      });
      take_jobs_as_workload(scenario_, errors_);
      check_sweeps();
      check_rivals();
      if (required_) read_required(*required_);
      for (const Node& node : plots_) read_plots(node, names, scenario_.plots, errors_);
    }
    errors_.refuse_if_any();
    take_measurements(scenario_);
    return std::move(scenario_);
  }

 private:
  using Take = std::function<void(const Parameter&, const Node&)>;

  std::map<std::string, const Node*> sections_of(const Node& root) {
    std::map<std::string, const Node*> sections;
    for (const Node& node : root.children) {
      if (node.key.starts_with("x-")) continue;  // These keys only hold YAML anchors.
      const auto name =
          std::ranges::find_if(section_names(), [&](const std::string& known) { return same_name(known, node.key); });
      if (name == section_names().end())
        errors_.add(node.place, node.key, "unknown key; " + suggestion(node.key, section_names()));
      else if (const auto [first, is_new] = sections.emplace(*name, &node); !is_new)
        errors_.add(node.place, *name, "is given twice, first at " + first->second->place);
    }
    return sections;
  }

  void read_section(const std::string& name, const Node& node) {
    if (name == "weft") {
      if (parse_number(text_of(node)) != 1) refuse("this release reads format 1, not {}", excerpt(node.text));
    } else if (name == "title") {
      if (!node.is_blank()) scenario_.title = trimmed(text_of(node));
    } else if (scenario_.system != nullptr &&
               (name == jobs_key || (name == platform_key && scenario_.system->survey))) {
      Node entry = node;
      entry.key = name;
      read_settings({.type = Node::Type::map, .children = {entry}}, "", scenario_.system->parameters,
                    scenario_.parameters);
    } else if (name == platform_key) {
      scenario_.platform = (node.text.starts_with(shipped_prefix) ? Path() : folder_) / text_of(node);
    } else if (name == "run" || name == "validate") {
      read_controls(name, node);
    } else if (scenario_.system != nullptr) {
      read_section_of_system(name, node);
    }
  }

  void read_section_of_system(const std::string& name, const Node& node) {
    if (name == "parameters") {
      read_settings(node, "", scenario_.system->parameters, scenario_.parameters);
    } else if (name == "models") {
      for (const Node& entry : entries_of(node))
        errors_.attempt(entry.place, "models." + entry.key, [&] { read_user_model(entry, scenario_, errors_); });
    } else if (name == "optimise") {
      scenario_.goal = read_design_goal(node, *scenario_.system, errors_);
    } else if (name == "plots") {
      plots_.push_back(node);
    } else if (name == "explain") {
      explained_ = node;
    } else if (name == "measured") {
      scenario_.measured_files.clear();
      for (const Node& item : items_of(node))
        if (!same_name(text_of(item), "none"))
          scenario_.measured_files.push_back({(folder_ / item.text).string(), item.place});
    } else if (name == "calibrate") {
      read_keys_to_calibrate(node);
    } else if (name == "calibrated_on") {
      scenario_.calibrated_on = {text_of(node), node.place + ": calibrated_on"};
    } else if (name == "cases") {
      read_cases(node);
    } else if (name == "sweep") {
      walk(node, "", scenario_.system->parameters, [&](const Parameter& parameter, const Node& entry) {
        if (const Sweep* first = sweep_of(parameter.key)) refuse("is given twice, first at {}", first->place);
        scenario_.sweeps.push_back(read_sweep(entry, parameter));
      });
    }
  }

  [[nodiscard]] Sweep read_sweep(const Node& node, const Parameter& parameter) const {
    if (!parameter.is_numeric() || !same_name(node.text, "auto")) return sweep_from(node, parameter, folder_);
    const Description& system = scenario_.system->description;
    if (parameter.key != system.load && parameter.in_place_of != system.load)
      refuse("`auto` is for this system's load, {}", system.load);
    return automatic_sweep(node, parameter, system.limit.kind);
  }

  static const std::vector<Node>& entries_of(const Node& map) {
    if (map.type != Node::Type::map && !map.is_blank()) refuse("expected keys with values, as in `key: value`");
    return map.children;
  }

  /// Calls `take` for each declared key under a map, entering its groups.
  void walk(const Node& map, const std::string& prefix, const Declarations& declarations, const Take& take) {
    std::map<std::string, std::string> groups;
    for (const Node& entry : entries_of(map)) {
      const std::string key = prefix + entry.key;
      errors_.attempt(entry.place, key, [&] {
        if (const Parameter* parameter = find_parameter(declarations, key)) return take(*parameter, entry);
        const auto in_group = [&](const Parameter& member) {
          return same_name(member.key.substr(0, key.size() + 1), key + ".");
        };
        if (std::ranges::none_of(declarations, in_group)) refuse_unknown(key, declarations);
        if (const auto [first, is_new] = groups.emplace(lower_case(key), entry.place); !is_new)
          refuse("is given twice, first at {}", first->second);
        walk(entry, key + ".", declarations, take);
      });
    }
  }

  [[noreturn]] void refuse_unknown(const std::string& key, const Declarations& declarations) const {
    std::vector<std::string> known = known_keys(declarations);
    // Its own group is near in spelling, and is no help.
    if (const std::string group = lower_case(key.substr(0, key.find('.')));
        find_parameter(declarations, group) == nullptr)
      std::erase(known, group);
    const std::string advice = suggestion(key, known);
    if (!advice.ends_with(" more")) refuse("unknown key; {}", advice);
    refuse("unknown key; {}, which `weft describe {}` lists", advice, scenario_.system->description.name);
  }

  static std::vector<std::string> known_keys(const Declarations& declarations) {
    std::vector<std::string> keys = keys_of(declarations);
    for (const Parameter& parameter : declarations) keys.push_back(parameter.key.substr(0, parameter.key.find('.')));
    if (find_parameter(declarations, "run.seed") != nullptr) keys.emplace_back("validate.require");
    return keys;
  }

  void read_settings(const Node& map, const std::string& prefix, const Declarations& declarations, Settings& settings) {
    walk(map, prefix, declarations, [&](const Parameter& parameter, const Node& entry) {
      const auto [setting, is_new] = settings.emplace(parameter.key, Setting{parameter.default_value(), entry.place});
      if (!is_new) refuse("is given twice, first at {}", setting->second.place);
      setting->second.value = value_from(entry, parameter, folder_);
    });
  }

  void read_controls(const std::string& section, Node node) {
    const auto require =
        std::ranges::find_if(node.children, [](const Node& entry) { return same_name(entry.key, "require"); });
    if (section == "validate" && require != node.children.end()) {
      required_ = *require;
      node.children.erase(require);
    }
    read_settings(node, section + ".", control_declarations(), scenario_.controls);
  }

  void read_required(const Node& node) {
    std::vector<std::string> names;
    for (const auto& model : scenario_.models) names.push_back(model.name);
    errors_.attempt(node.place, "validate.require", [&] { scenario_.required_models = models_in(node, names); });
  }

  void read_cases(const Node& node) {
    std::map<std::string, std::string> places;
    for (const Node& entry : entries_of(node)) {
      errors_.attempt(entry.place, "cases." + entry.key, [&] {
        if (const auto [first, is_new] = places.emplace(entry.key, entry.place); !is_new)
          refuse("is given twice, first at {}", first->second);
        read_settings(entry, "", scenario_.system->parameters,
                      scenario_.cases.emplace_back(Case{entry.key, {}}).settings);
      });
    }
  }

  void read_keys_to_calibrate(const Node& node) {
    scenario_.keys_to_calibrate.clear();
    for (const Node& item : items_of(node)) {
      const Parameter* key = find_parameter(scenario_.system->parameters, text_of(item));
      if (key == nullptr)
        refuse("{} is no key; {}", excerpt(item.text), suggestion(item.text, keys_of(scenario_.system->parameters)));
      if (key->kind != Kind::quantity) refuse("{} is no quantity, such as a time or an efficiency", key->key);
      if (std::ranges::count(scenario_.keys_to_calibrate, Value(key->key), &Setting::value) == 0)
        scenario_.keys_to_calibrate.push_back({key->key, item.place});
    }
  }

  void read_explanations(const Node& node) {
    const std::vector<std::string> names = scenario_.swept_names();
    for (const Node& entry : entries_of(node)) {
      errors_.attempt(entry.place, "explain." + entry.key, [&] {
        const auto name = std::ranges::find_if(names, [&](const auto& known) { return same_name(known, entry.key); });
        if (name == names.end())
          refuse("is no case and no swept choice{}", names.empty() ? "" : "; " + suggestion(entry.key, names));
        scenario_.explanations.emplace_back(*name, trimmed(text_of(entry)));
      });
    }
  }

  Sweep* sweep_of(const std::string& key) {
    const auto found = std::ranges::find(scenario_.sweeps, key, &Sweep::key);
    return found == scenario_.sweeps.end() ? nullptr : &*found;
  }

  static void set_place(Node& node, const std::string& place) {
    node.place = place;
    for (Node& child : node.children) set_place(child, place);
  }

  void apply(const std::string& setting) {
    const std::size_t equals = setting.find('=');
    std::string key(trimmed(setting.substr(0, equals)));
    errors_.attempt("--set", key, [&] {
      if (equals == std::string::npos) refuse("expected KEY=VALUE");
      for (const std::string_view section : {"parameters.", "sweep."})
        if (key.starts_with(section)) key.erase(0, section.size());
      const std::string text(trimmed(setting.substr(equals + 1)));
      const bool nested = key != "title" && (text.starts_with('[') || text.starts_with('{'));
      Node node = nested ? parse_yaml(text, "value") : Node{.text = text};
      set_place(node, command_line_place);
      node.key = key;
      if (key == "title" || key == "measured" || key == "calibrate" ||
          (key == platform_key && !scenario_.system->survey))
        return read_section(key, node);
      if (key == "validate.require") {
        required_ = node;
        return;
      }
      if (same_name(key.substr(0, key.find('.')), "plots")) return read_section("plots", node);
      if (key == "case") return pin_case(text);
      Declarations all = scenario_.system->parameters;
      std::ranges::copy(control_declarations(), std::back_inserter(all));
      walk({.type = Node::Type::map, .children = {node}}, "", all,
           [&](const Parameter& parameter, const Node& entry) { pin(parameter, entry); });
    });
  }

  void pin(const Parameter& parameter, const Node& node) {
    if (find_parameter(control_declarations(), parameter.key) != nullptr) {
      scenario_.controls[parameter.key] = {value_from(node, parameter, folder_), node.place};
      return;
    }
    for (Case& each : scenario_.cases) each.settings.erase(parameter.key);
    scenario_.forget(rival_of(scenario_.system->parameters, parameter.key));
    const bool has_lists = !node.children.empty() && node.children.front().type == Node::Type::list;
    const bool several = has_lists ||
                         (node.type != Node::Type::scalar && parameter.kind != Kind::list && !parameter.lists_names) ||
                         (parameter.is_numeric() && same_name(node.text, "auto"));
    Sweep pinned = several ? read_sweep(node, parameter)
                           : Sweep{parameter.key, node.place, {value_from(node, parameter, folder_)}};
    if (Sweep* swept = sweep_of(parameter.key))
      *swept = std::move(pinned);
    else if (several)
      scenario_.sweeps.insert(scenario_.sweeps.begin(), std::move(pinned));
    else
      scenario_.parameters[parameter.key] = {pinned.values.front(), node.place};
  }

  void pin_case(const std::string& name) {
    std::vector<std::string> names;
    for (const Case& each : scenario_.cases) names.push_back(each.name);
    if (std::ranges::find(names, name) == names.end())
      refuse("there is no case {}; {}", excerpt(name), suggestion(name, names));
    std::erase_if(scenario_.cases, [&](const Case& each) { return each.name != name; });
    scenario_.has_pinned_case = true;
  }

  /// Of two keys that stand for each other, a case or the sweep may override one under `parameters`.
  void check_rivals() {
    const auto clash = [&](const Parameter& parameter, const std::string& place) {
      errors_.add(place, parameter.key,
                  fmt::format("stands in place of {}, which is given too; keep one", parameter.in_place_of));
    };
    for (const Parameter& parameter : scenario_.system->parameters) {
      const std::string& rival = parameter.in_place_of;
      if (rival.empty()) continue;
      if (scenario_.parameters.contains(parameter.key) && scenario_.parameters.contains(rival))
        clash(parameter, scenario_.parameters[parameter.key].place);
      for (const Case& each : scenario_.cases.empty() ? std::vector<Case>(1) : scenario_.cases) {
        const auto varies = [&](const std::string& key) {
          return each.settings.contains(key) || sweep_of(key) != nullptr;
        };
        if (!varies(parameter.key) || !varies(rival)) continue;
        clash(parameter, each.settings.contains(parameter.key) ? each.settings.at(parameter.key).place
                                                               : sweep_of(parameter.key)->place);
      }
    }
  }

  void check_sweeps() {
    const auto check_against_platform = [&](const std::string& key, const std::string& place) {
      const Role role = scenario_.system->parameter(key).role;
      if (scenario_.edits_links() && (role == Role::link || role == Role::shape))
        errors_.add(place, key, "cannot vary, as the file under `platform:` sets it");
    };
    auto points = static_cast<double>(std::max<std::size_t>(1, scenario_.cases.size()));
    for (const Sweep& sweep : scenario_.sweeps) {
      if (sweep.values.size() > 1) check_against_platform(sweep.key, sweep.place);
      points *= static_cast<double>(sweep.values.size());
      if (points > most_points && &sweep == &scenario_.sweeps.back())
        errors_.add(sweep.place, "sweep", fmt::format("gives {:.0f} points, and the limit is {}", points, most_points));
    }
    for (const Case& each : scenario_.cases) {
      for (const auto& [key, setting] : each.settings) {
        if (scenario_.cases.size() > 1) check_against_platform(key, setting.place);
        if (const Sweep* sweep = sweep_of(key))
          errors_.add(setting.place, key, "is set by a case, and also swept at " + sweep->place);
      }
    }
  }

  Scenario scenario_;
  Path folder_;  ///< What paths are relative to.
  ErrorList errors_;
  std::optional<Node> required_;   ///< Read last, as it may name a model that comes later.
  std::vector<Node> plots_;        ///< Likewise.
  std::optional<Node> explained_;  ///< Likewise.
};

}  // namespace

std::vector<std::string> required_models(const std::string& value, const std::vector<std::string>& known) {
  return models_in(parse_yaml(value, "value"), known);
}

Scenario read_scenario(const Path& file, const std::vector<std::string>& overrides, const Snapshots& snapshots) {
  if (file == "-") return parse_scenario(read_file("/dev/stdin", largest_scenario), "scenario", overrides);
  const std::string text =
      snapshots.naming_originals([&] { return read_file(snapshots.path_of(file), largest_scenario); });
  Scenario scenario = parse_scenario(text, file, overrides);
  scenario.snapshots = snapshots;
  return scenario;
}

Scenario parse_scenario(const std::string& text, const Path& file, const std::vector<std::string>& overrides) {
  return Reader(file).read(parse_yaml(text, file.string()), overrides);
}

}  // namespace weft
