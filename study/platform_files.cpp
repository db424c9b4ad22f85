#include "study/platform_files.hpp"

#include <set>

#include <fmt/format.h>

#include "core/text.hpp"
#include "platforms/formats.hpp"
#include "platforms/platform.hpp"
#include "study/fingerprint.hpp"

namespace weft {

std::string PlatformFiles::xml_for(const Values& values) const {
  return scenario_->platform_of(values) ? read_file(scenario_->loaded_platform(values).loadable())
                                        : simgrid_xml(scenario_->system->platform(values));
}

Path PlatformFiles::name_for(std::string_view xml) const {
  return fmt::format("platforms/{}-{:012x}.xml", scenario_->system->description.name, stable_hash(xml) >> 16U);
}

const Path& PlatformFiles::file_for(const Values& values) {
  const auto [entry, is_new] = files_.try_emplace(platform_fingerprint(*scenario_->system, values));
  if (is_new) {
    const std::string xml = scenario_->snapshots.naming_originals([&] { return xml_for(values); });
    const Path name = name_for(xml);
    folder_->write(name, xml);
    entry->second = *folder_ / name;
  }
  return entry->second;
}

const Path& PlatformFiles::keep_for_run(const Values& values) {
  static const Path none;
  return scenario_->is_named(values) ? none : file_for(values);
}

Descriptor PlatformFiles::private_copy(const Values& values) const {
  if (scenario_->is_named(values)) {
    Platform bare;
    bare.add_host(clock_host);
    return memory_file(simgrid_xml(bare));
  }
  // Reading the file is quicker than laying out the platform again, and its name tells whether it is unchanged.
  const Path& file = files_.at(platform_fingerprint(*scenario_->system, values));
  const std::string xml = is_regular_file(file) ? read_file(file, std::string::npos) : "";
  return *folder_ / name_for(xml) == file ? memory_file(xml) : memory_file(xml_for(values));
}

std::vector<Path> export_platforms(const Scenario& scenario, const std::vector<Point>& points, const Folder& folder) {
  PlatformFiles files(scenario, folder);
  std::vector<Path> written;
  std::set<Path> seen;
  for (const Point& point : points) {
    const Path xml = files.file_for(point.values);
    if (!seen.insert(xml).second) continue;
    const Path dot = Path("platforms") / xml.filename().replace_extension(".dot");
    folder.write(dot, scenario.system->survey && !scenario.is_named(point.values)
                          ? graphviz(*scenario.fabric(point.values, nullptr))
                          : graphviz(scenario.system->platform(point.values)));
    written.insert(written.end(), {xml, folder / dot});
  }
  return written;
}

}  // namespace weft
