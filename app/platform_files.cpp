#include "app/platform_files.hpp"

#include <set>

#include <fmt/format.h>

#include "app/workers.hpp"
#include "core/text.hpp"
#include "platforms/formats.hpp"
#include "platforms/platform.hpp"

namespace weft {

Fabric fabric_of(const System& system, const Values& values, const LoadedPlatform* file) {
  Platform platform = system.platform(values);
  if (file != nullptr) platform.adopt(*file);
  return system.fabric(values, platform);
}

void check_platform(const Scenario& scenario, const std::vector<Point>& points) {
  if (!scenario.platform) return;
  check_simgrid_xml(*scenario.platform);
  run_isolated(scenario.platform->string(), [&] {
    const Engine engine(*scenario.platform);
    static_cast<void>(fabric_of(*scenario.system, points.front().values, &engine));
    return "";
  });
}

const Path& PlatformFiles::file_for(const Values& values) {
  const System& system = *scenario_->system;
  const auto [entry, is_new] = files_.try_emplace(platform_fingerprint(system, values));
  if (is_new) {
    const std::string xml =
        scenario_->platform ? read_file(*scenario_->platform) : simgrid_xml(system.platform(values));
    const Path name = fmt::format("platforms/{}-{:012x}.xml", system.description.name, stable_hash(xml) >> 16U);
    folder_->write(name, xml);
    entry->second = *folder_ / name;
  }
  return entry->second;
}

std::vector<Path> export_platforms(const Scenario& scenario, const std::vector<Point>& points, const Folder& folder) {
  PlatformFiles files(scenario, folder);
  std::vector<Path> written;
  std::set<Path> seen;
  for (const Point& point : points) {
    const Path xml = files.file_for(point.values);
    if (!seen.insert(xml).second) continue;
    const Path dot = Path("platforms") / xml.filename().replace_extension(".dot");
    folder.write(dot, graphviz(scenario.system->platform(point.values)));
    written.insert(written.end(), {xml, folder / dot});
  }
  return written;
}

}  // namespace weft
