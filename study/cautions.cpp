#include "study/cautions.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/platform.hpp"
#include "study/fingerprint.hpp"

namespace weft {
namespace {

constexpr std::size_t most_links_named = 3;

/// One point for each curve along the load, which changes neither the use of a key nor that of a link.
std::vector<const Point*> curves_among(const System& system, const std::vector<Point>& points) {
  std::set<std::string> seen;
  std::vector<const Point*> firsts;
  for (const Point& point : points) {
    Values values = point.values;
    values[system.load_among(values).key] = 0.0;
    if (seen.insert(fingerprint(system, values, [](const Parameter&) { return true; })).second)
      firsts.push_back(&point);
  }
  return firsts;
}

std::set<LinkId> links_that_differ(const Platform& a, const Platform& b) {
  std::set<LinkId> found;
  for (LinkId link = 0; link < a.links.size(); ++link)
    if (!a.links[link].has_times_of(b.links[link])) found.insert(link);
  return found;
}

std::string unused_links(const Scenario& scenario, const std::vector<const Point*>& curves, const Platform& file,
                         std::set<LinkId> edited) {
  const System& system = *scenario.system;
  if (!system.used_channels) return "";
  for (const Point* curve : curves) {
    if (edited.empty()) break;
    const Fabric fabric = system.fabric(curve->values, file);
    const std::vector<bool> used = system.used_channels(curve->values, fabric);
    for (ChannelId channel = 0; channel < used.size(); ++channel)
      if (used[channel]) edited.erase(fabric.channels[channel].link);
  }
  if (edited.empty()) return "";
  std::vector<std::string> names;
  for (const LinkId link : edited)
    if (names.size() < most_links_named) names.push_back(file.links[link].name);
  const std::size_t others = edited.size() - names.size();
  return fmt::format("{}: the change to the link{} {}{} has no effect, as nothing crosses {} in this scenario\n",
                     one_line(scenario.platform->string()), edited.size() > 1 ? "s" : "", fmt::join(names, ", "),
                     others > 0 ? fmt::format(" and {} more", others) : "", edited.size() > 1 ? "them" : "it");
}

std::string overridden_keys(const Scenario& scenario, const Point& point, const Platform& generated,
                            const std::set<LinkId>& edited) {
  std::string lines;
  for (const Parameter& parameter : scenario.system->parameters) {
    const Value& given = point.values.at(parameter.key);
    if (parameter.role != Role::link || given == parameter.default_value() || !std::holds_alternative<double>(given))
      continue;
    // A key's links are those that another value would change.
    Values changed = point.values;
    changed[parameter.key] = 2 * std::get<double>(given) + 1;
    const std::set<LinkId> own = links_that_differ(generated, scenario.system->platform(changed));
    if (!own.empty() && std::ranges::includes(edited, own))
      lines += fmt::format(
          "{}: {} has no effect on the simulation or on `refined`, as the file under `platform:` "
          "sets its links otherwise\n",
          one_line(place_of(scenario, point, parameter.key)), parameter.key);
  }
  return lines;
}

}  // namespace

std::map<std::string, std::string> idle_at(const System& system, const Values& values) {
  const IdleKeys idle = system.idle_keys(values);
  std::map<std::string, std::string> conditions;
  for (const Parameter& parameter : system.parameters) {
    if (!parameter.applies_among(values)) {
      const std::vector<std::string> fitting(parameter.only_under.begin() + 1, parameter.only_under.end());
      conditions[parameter.key] = fmt::format("{} is {}", parameter.only_under.front(), listed(fitting));
    } else if (const auto found = idle.conditions.find(parameter.key); found != idle.conditions.end()) {
      conditions.insert(*found);
    }
  }
  return conditions;
}

std::set<std::string> idle_key_cautions(const Scenario& scenario, const std::vector<Point>& points) {
  const System& system = *scenario.system;
  const std::vector<const Point*> curves = curves_among(system, points);
  std::map<std::string, std::string> everywhere = idle_at(system, points.front().values);
  for (const Point* curve : curves) {
    const auto here = idle_at(system, curve->values);
    std::erase_if(everywhere, [&](const auto& entry) { return !here.contains(entry.first); });
  }
  std::set<std::string> found;
  for (const auto& entry : everywhere) {
    const std::string& key = entry.first;
    const Value usual = system.parameter(key).default_value();
    const auto given = std::ranges::find_if(curves, [&](const Point* curve) { return curve->values.at(key) != usual; });
    if (given == curves.end()) continue;
    const std::string place = place_of(scenario, **given, key);
    // With no share taken out, the results of the whole system would pass for those of a damaged one.
    if (system.parameter(key).is_share_or_count)
      refuse("{}: {}: has nothing to take out unless {}", place, key, entry.second);
    found.insert(fmt::format("{}: {} has no effect unless {}", place, key, entry.second));
  }
  return found;
}

std::set<std::string> edited_link_cautions(const Scenario& scenario, const std::vector<Point>& points) {
  std::istringstream lines(scenario.loaded_platform().with_engine([&](const LoadedPlatform& loaded) {
    const Platform generated = scenario.system->platform(points.front().values);
    Platform file = scenario.system->platform(points.front().values);
    file.adopt(loaded);
    const std::set<LinkId> edited = links_that_differ(generated, file);
    if (edited.empty()) return std::string();
    return unused_links(scenario, curves_among(*scenario.system, points), file, edited) +
           overridden_keys(scenario, points.front(), generated, edited);
  }));
  std::set<std::string> found;
  for (std::string line; std::getline(lines, line);) found.insert(line);
  return found;
}

}  // namespace weft
