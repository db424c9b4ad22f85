#include "study/calibrate/calibrate.hpp"

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "study/calibrate/misfit.hpp"
#include "study/cautions.hpp"
#include "study/measured/join.hpp"

namespace weft {
namespace {

using Resolved = nlohmann::ordered_json;

constexpr std::size_t most_usual_keys = 8;
constexpr int most_simulations = 3;
/// The models follow the simulation well enough once no log ratio moves by more.
constexpr double settled = 0.005;

bool varies(const Scenario& scenario, const std::string& key) {
  return std::ranges::count(scenario.sweeps, key, &Sweep::key) > 0 ||
         std::ranges::any_of(scenario.cases, [&](const Case& each) { return each.settings.contains(key); });
}

std::vector<std::string> usual_keys(const Study& study, const std::vector<std::size_t>& points) {
  const System& system = *study.scenario().system;
  std::vector<std::string> keys;
  for (const std::size_t point : points) {
    const Values& values = study.points()[point].values;
    std::vector<std::string> own = system.machine_keys ? system.machine_keys(values) : keys_of(system.parameters);
    const auto idle = idle_at(system, values);
    for (const std::string& key : own)
      if ((system.machine_keys || key.ends_with("latency")) && !idle.contains(key) && !varies(study.scenario(), key) &&
          std::ranges::count(keys, key) == 0 && keys.size() < most_usual_keys)
        keys.push_back(key);
  }
  if (keys.empty())
    refuse("{}: calibrate: is missing, and this system has no efficiency or latency to set; list its keys there",
           study.scenario().file.string());
  return keys;
}

std::vector<FittedKey> keys_to_fit(const Study& study, const Misfit& misfit) {
  const Scenario& scenario = study.scenario();
  std::vector<std::string> names;
  for (const auto& [name, place] : scenario.keys_to_calibrate) {
    names.push_back(format_exact(name));
    if (varies(scenario, names.back()))
      refuse("{}: calibrate: {} differs from point to point, so it has no one value to set", place, names.back());
  }
  if (names.empty()) names = usual_keys(study, misfit.points());
  const Values in_force = values_in_force(scenario, study.points()[misfit.points().front()]);
  // A step of training takes seconds, and still has latencies of microseconds.
  constexpr Seconds longest_typical_time = 20e-6;
  const Seconds typical_time =
      misfit.shortest_time() < infinity ? std::min(misfit.shortest_time() / 20, longest_typical_time) : 1e-6;
  std::vector<FittedKey> keys;
  for (const std::string& name : names) {
    const Parameter& key = scenario.system->parameter(name);
    const double* before = std::get_if<double>(&in_force.at(name));
    if (before == nullptr) refuse("{}: calibrate: {} needs a value to start from", scenario.file.string(), name);
    const double if_zero = key.unit == Unit::seconds ? typical_time : std::min(1.0, key.range.high / 10);
    const bool may_be_far_off = key.unit == Unit::seconds && key.range.contains(0);
    keys.push_back({&key, *before, *before > 0 && !may_be_far_off ? *before : std::max(*before, if_zero)});
  }
  return keys;
}

/// Only the keys that were given, so that the others go on following them.
std::string section_of(const Resolved& resolved, const std::string& section, const Declarations& keys,
                       const Settings& given) {
  std::string lines;
  for (const Parameter& key : keys) {
    const std::string name = key.key.substr(key.key.starts_with(section + '.') ? section.size() + 1 : 0);
    const Resolved::json_pointer place('/' + section + '/' + replaced(name, ".", "/"));
    if (!given.contains(key.key) || !resolved.contains(place)) continue;
    const bool has_unit = key.kind == Kind::quantity && resolved[place].is_number() && key.unit != Unit::ratio;
    lines += fmt::format("  {}: {}{}\n", name,
                         has_unit ? format_quantity(resolved[place], key.unit, 15) : resolved[place].dump(),
                         given.at(key.key).place == "calibrate" ? "  # calibrated" : "");
  }
  return lines.empty() ? "" : fmt::format("{}:\n{}", section, lines);
}

/// A time without a unit is in seconds, which is seldom meant.
void check_units(const Scenario& scenario, Misfit& misfit) {
  constexpr double suspicious_ratio = 100;
  if (!scenario.measured.bare_number.empty() && std::ranges::all_of(misfit.log_ratios({}), [](double ratio) {
        return std::abs(ratio) > std::log(suspicious_ratio);
      }))
    refuse("{} has no unit, and every row is over {} times from the model; give one, as in `completion_time (us)`",
           scenario.measured.bare_number, suspicious_ratio);
}

std::string rival_caution(const std::vector<FittedKey>& keys, const Values& rival) {
  std::vector<std::string> settings;
  for (const FittedKey& key : keys)
    if (const auto found = rival.find(key.declared->key); found != rival.end())
      settings.push_back(fmt::format("{} = {}", found->first, format_value(found->second, key.declared->unit)));
  return fmt::format(
      "the rows fit almost as well with {}; to tell which is right, add runs in which another part is "
      "the bottleneck, such as on one server",
      listed(settings, "and"));
}

}  // namespace

Calibration calibrate(Scenario scenario, const std::string& where, const Folder& folder, SimulatorOptions options,
                      Observer& observer) {
  if (scenario.measured_files.empty())
    refuse("{}: measured: is missing; calibrate needs the logs or a table of a machine", scenario.file.string());
  if (scenario.edits_links())
    refuse("{}: platform: calibrate cannot set what an edited platform file gives", scenario.file.string());
  if (!where.empty() || !scenario.calibrated_on) scenario.calibrated_on = {where.empty() ? "1" : where, "--where"};
  Study study(scenario);
  study.introduce_to(observer);
  Simulator simulator = study.make_simulator(folder, options);
  Misfit misfit(study);
  if (misfit.points().empty())
    refuse("{}", study.results().has_measurements() ? "--where: no measured row meets the formula"
                                                    : "no measured row joins a point of the sweep; take the sweep out");
  check_units(scenario, misfit);
  std::vector<FittedKey> keys = keys_to_fit(study, misfit);
  const LogRatios log_ratios = [&](const Values& changed) { return misfit.log_ratios(changed); };
  if (const auto rival = fit_from_several_starts(keys, log_ratios)) observer.cautioned({rival_caution(keys, *rival)});
  for (int round = 0; round < most_simulations; ++round) {
    if (misfit.simulate(values_of(keys), simulator, observer) < settled || observer.wants_to_stop()) break;
    fit_robustly(keys, log_ratios);
  }
  for (const auto& [key, value] : values_of(keys)) scenario.parameters[key] = {value, "calibrate"};
  return {std::move(scenario), std::move(keys)};
}

std::string calibrated_yaml(const Calibration& calibration) {
  const Scenario& scenario = calibration.scenario;
  const Resolved resolved = Resolved::parse(scenario.resolved_json());
  Declarations run_keys = control_declarations();
  std::erase_if(run_keys, [](const Parameter& key) { return !key.key.starts_with("run."); });
  std::string text;
  for (const auto& section : resolved.items()) {
    if (section.key() == "parameters")
      text += section_of(resolved, "parameters", scenario.system->parameters, scenario.parameters);
    else if (section.key() == "run")
      text += section_of(resolved, "run", run_keys, scenario.controls);
    else
      text += fmt::format("{}: {}\n", section.key(), section.value().dump());
  }
  return text;
}

}  // namespace weft
