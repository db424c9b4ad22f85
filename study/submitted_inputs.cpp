#include "study/submitted_inputs.hpp"

#include "core/errors.hpp"

namespace weft {
namespace {

/// Beside the folder `N` with a copy, the file `N.path` holds the path of the original.
Path path_file_of(Path copy) { return copy += ".path"; }

}  // namespace

SubmittedInputs::SubmittedInputs(const Scenario& scenario, const Folder& results)
    : copies_(results.records() / "inputs") {
  std::set<Path> files = scenario.parameter_files();
  for (const Path& file : {scenario.file, scenario.platform.value_or("")})
    if (is_regular_file(scenario.snapshots.path_of(file))) files.insert(file);
  std::size_t count = 0;
  for (const Path& file : files) {
    const Path copy = copies_ / std::to_string(count++);
    create_directory(copy);
    for (const Path& match : files_behind(scenario.snapshots.path_of(file))) copy_file(match, copy / match.filename());
    write_file(path_file_of(copy), file.string());
  }
}

Snapshots SubmittedInputs::load(const Path& folder) {
  if (!is_directory(folder)) refuse("{}: is gone, as the run that submitted this task has ended", folder.string());
  Snapshots snapshots;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (!entry.is_directory()) continue;
    const Path file = read_file(path_file_of(entry.path()));
    snapshots.add(file, entry.path() / file.filename());
  }
  return snapshots;
}

}  // namespace weft
