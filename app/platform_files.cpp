#include "app/platform_files.hpp"

#include <set>

#include <fmt/format.h>

#include "core/text.hpp"
#include "platforms/formats.hpp"
#include "platforms/platform.hpp"

namespace weft {

const Path& PlatformFiles::file_for(const Values& values) {
  const System& system = *scenario_->system;
  const auto [entry, is_new] = files_.try_emplace(platform_fingerprint(system, values));
  if (is_new) {
    const std::string xml =
        scenario_->platform ? read_file(scenario_->loaded_platform->loadable()) : simgrid_xml(system.platform(values));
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
    folder.write(dot, scenario.system->survey ? graphviz(scenario.fabric(point.values, nullptr))
                                              : graphviz(scenario.system->platform(point.values)));
    written.insert(written.end(), {xml, folder / dot});
  }
  return written;
}

}  // namespace weft
