#include "study/scenario/jobs.hpp"

#include "core/systems/network_parts.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t most_jobs = 256;

struct NamedJob {
  std::string name;
  std::string place;
};

/// Keys may be nested or dotted. `path` leads to the map.
void find_jobs(const Node& map, const std::string& path, std::vector<NamedJob>& found) {
  const std::string section = fmt::format("{}.", jobs_key);
  for (const Node& entry : map.children) {
    const std::string key = path + entry.key + '.';
    if (!lower_case(key).starts_with(section)) continue;
    if (key.size() == section.size()) {
      if (entry.type == Node::Type::map) find_jobs(entry, key, found);
      continue;
    }
    const std::string name = key.substr(section.size(), key.find('.', section.size()) - section.size());
    if (std::ranges::none_of(found, [&](const NamedJob& job) { return same_name(job.name, name); }))
      found.push_back({name, entry.place});
  }
}

bool gives_jobs(const Settings& settings) {
  return std::ranges::any_of(settings,
                             [](const auto& entry) { return entry.first.starts_with(fmt::format("{}.", jobs_key)); });
}

}  // namespace

void declare_jobs(const Node& root, Scenario& scenario, ErrorList& errors) {
  if (find_parameter(scenario.system->parameters, WorkloadKind::key) == nullptr) return;
  std::vector<NamedJob> jobs;
  find_jobs(root, "", jobs);
  for (const Node& section : root.children) {
    if (same_name(section.key, "parameters")) find_jobs(section, "", jobs);
    if (same_name(section.key, "cases"))
      for (const Node& each : section.children) find_jobs(each, "", jobs);
  }
  if (jobs.empty()) return;
  if (jobs.size() > most_jobs)
    return errors.add(jobs.back().place, jobs_key, fmt::format("are {}, and the limit is {}", jobs.size(), most_jobs));
  const auto system = std::make_shared<System>(*scenario.system);
  for (std::size_t place = 0; place < jobs.size(); ++place) {
    const auto& [name, where] = jobs[place];
    if (name.empty() || name.find_first_of("/~=") != std::string::npos)
      errors.add(where, jobs_key, fmt::format("a job needs a name without `/`, `~` or `=`, got {}", excerpt(name)));
    std::ranges::copy(job_declarations(scenario.system->parameters, name, place),
                      std::back_inserter(system->parameters));
  }
  scenario.system = (scenario.system_with_jobs = system).get();
}

void take_jobs_as_workload(Scenario& scenario, ErrorList& errors) {
  if (!scenario.system_with_jobs) return;
  const auto take = [&](Settings& settings) {
    if (!gives_jobs(settings)) return;
    for (const auto& [key, setting] : settings) {
      if (!gives_jobs({{key, setting}})) continue;
      const std::string job = key.substr(0, key.find('.', key.find('.') + 1));
      if (scenario.gives(job + '.' + WorkloadKind::key)) continue;
      errors.add(setting.place, job, "needs a `workload`");
      break;
    }
    settings.emplace(WorkloadKind::key, Setting{jobs_key, settings.begin()->second.place});
  };
  take(scenario.parameters);
  for (Case& each : scenario.cases) take(each.settings);
}

}  // namespace weft
