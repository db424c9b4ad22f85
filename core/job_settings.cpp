#include "core/job_settings.hpp"

#include <fmt/format.h>

#include "core/systems/network_parts.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

std::string job_prefix(std::string_view name) { return fmt::format("{}.{}.", jobs_key, name); }

}  // namespace

bool is_key_of_workload(const Parameter& parameter) {
  return (!parameter.only_under.empty() && parameter.only_under.front() == WorkloadKind::key) ||
         parameter.key.starts_with("traffic.") ||
         is_one_of(parameter.key, {WorkloadKind::key, "ignore_columns", "load", "message_size", "message_sizes",
                                   "size_unit", "between_sizes"});
}

std::string JobSettings::key(std::string_view own) const { return job_prefix(name).append(own); }

Declarations job_declarations(const Declarations& system, const std::string& name, std::size_t place) {
  Declarations keys{{.key = "start", .unit = Unit::seconds, .preset = "0 s", .help = "When the job starts"},
                    {.key = "order", .preset = std::to_string(place + 1), .help = "Its turn in taking hosts"}};
  std::ranges::copy_if(system, std::back_inserter(keys), is_key_of_workload);
  Parameter& workload = *std::ranges::find(keys, WorkloadKind::key, &Parameter::key);
  workload.preset.clear();
  std::erase_if(workload.choices, [](const std::string& kind) {
    return kind == jobs_key || kind_named<WorkloadKind>(kind)->simulate != nullptr;
  });
  return in_group(job_prefix(name), std::move(keys));
}

std::vector<JobSettings> jobs_among(const Values& values) {
  const std::string section = fmt::format("{}.", jobs_key);
  std::map<std::string, Values> by_name;
  Values shared;
  for (const auto& [key, value] : values) {
    const std::size_t dot = key.find('.', section.size());
    if (key.starts_with(section))
      by_name[key.substr(section.size(), dot - section.size())][key.substr(dot + 1)] = value;
    else
      shared[key] = value;
  }
  std::vector<JobSettings> jobs;
  for (auto& [name, own] : by_name) {
    if (own.at(WorkloadKind::key) == Value{}) continue;
    own.insert(shared.begin(), shared.end());
    jobs.push_back({name, std::get<double>(own.at("start")), std::get<double>(own.at("order")), own});
  }
  std::ranges::stable_sort(jobs, {}, &JobSettings::order);
  return jobs;
}

}  // namespace weft
