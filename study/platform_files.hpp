#pragma once

#include <map>

#include "core/descriptor.hpp"
#include "output/folder.hpp"
#include "study/scenario/points.hpp"

namespace weft {

/// Keeps the platform file of each fabric in a results folder, named after its content.
class PlatformFiles {
 public:
  PlatformFiles(const Scenario& scenario, const Folder& folder) : scenario_(&scenario), folder_(&folder) {}

  /// It is written at the first call for its fabric.
  const Path& file_for(const Values& values);

  /// The same, but empty for a named topology, which needs of the engine only its clock.
  const Path& keep_for_run(const Values& values);
  /// A copy of the file as `file_for` wrote it, even if the user has edited it since. Simulations load this.
  [[nodiscard]] Descriptor private_copy(const Values& values) const;

 private:
  [[nodiscard]] std::string xml_for(const Values& values) const;
  [[nodiscard]] Path name_for(std::string_view xml) const;

  const Scenario* scenario_;
  const Folder* folder_;
  std::map<std::string, Path> files_;
};

/// Writes the SimGrid XML and the Graphviz file of every fabric, and returns their paths.
std::vector<Path> export_platforms(const Scenario& scenario, const std::vector<Point>& points, const Folder& folder);

}  // namespace weft
