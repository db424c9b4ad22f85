#include "app/inputs.hpp"

#include "core/errors.hpp"

namespace weft {
namespace {

// The copy `N` is of the file whose path stands in `N.path`.
Path label_of(Path copy) { return copy += ".path"; }

bool can_be_copied(const Path& file) { return is_regular_file(Snapshot::bytes_of(file)); }

}  // namespace

std::set<Path> parameter_files(const Scenario& scenario) {
  std::set<Path> files;
  const auto add = [&](const std::string& key, const Value& value) {
    if (scenario.system->parameter(key).kind == Kind::file && can_be_copied(format_exact(value)))
      files.insert(format_exact(value));
  };
  for (const auto& [key, setting] : scenario.parameters) add(key, setting.value);
  for (const Case& named : scenario.cases)
    for (const auto& [key, setting] : named.settings) add(key, setting.value);
  for (const Sweep& sweep : scenario.sweeps)
    for (const Value& value : sweep.values) add(sweep.key, value);
  return files;
}

SubmittedInputs::SubmittedInputs(const Scenario& scenario, const Folder& results)
    : copies_(results.records() / "inputs") {
  std::set<Path> files = parameter_files(scenario);
  for (const Path& file : {scenario.file, scenario.platform.value_or("")})
    if (can_be_copied(file)) files.insert(file);
  std::size_t count = 0;
  for (const Path& file : files) {
    const Path copy = copies_ / std::to_string(count++);
    copy_file(Snapshot::bytes_of(file), copy);
    write_file(label_of(copy), file.string());
  }
}

Snapshots SubmittedInputs::take(const Path& folder) {
  if (!is_directory(folder)) refuse("{}: is gone, as the run that submitted this task has ended", folder.string());
  Snapshots snapshots;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (!entry.path().has_extension()) snapshots.emplace_back(read_file(label_of(entry.path())), entry.path());
  return snapshots;
}

}  // namespace weft
