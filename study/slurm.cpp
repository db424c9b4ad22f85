#include "study/slurm.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/process.hpp"

namespace weft {
namespace {

struct SlurmJob {
  std::string number;
  std::string cluster;  ///< Empty for the local one. Each cluster counts its own jobs.
};

/// Reads the line `NUMBER` or `NUMBER;CLUSTER` of `sbatch --parsable`. A site's plugins may print other lines.
std::optional<SlurmJob> job_in(const std::string& output) {
  const std::regex form(R"((\d+)(?:;(\S+))?)");
  std::istringstream lines(output);
  std::smatch parts;
  for (std::string line; std::getline(lines, line);)
    if (std::regex_match(line, parts, form)) return SlurmJob{parts[1], parts[2]};
  return {};
}

/// A quiet sbatch does not tell the job's number, without which it cannot be cancelled. Its output is not shown anyway.
std::vector<std::string> without_quiet(const std::vector<std::string>& options) {
  // sbatch takes abbreviations, and short flags run together.
  const std::regex alone("-Q+|--qu(i(et?)?)?");
  const std::regex among_flags("^(-[HkOsvW]*)Q+");
  std::vector<std::string> kept;
  for (const std::string& option : options)
    if (!std::regex_match(option, alone)) kept.push_back(std::regex_replace(option, among_flags, "$1"));
  return kept;
}

void cancel(const SlurmJob& job, Observer& observer) {
  std::vector<std::string> command{"scancel"};
  if (!job.cluster.empty()) command.push_back("--clusters=" + job.cluster);
  command.push_back(job.number);
  const auto ending = run_program(command);
  if (!ending)
    observer.cancel_failed(command, "scancel is not installed");
  else if (!ending->succeeded())
    observer.cancel_failed(command, one_line(trimmed(ending->errors)));
}

}  // namespace

std::optional<std::string> run_job_array(std::vector<std::string> arguments, std::size_t points,
                                         const SlurmRequest& request, const Folder& folder, Observer& observer) {
  const std::size_t shards = std::min(request.shards, points);
  const Path logs = absolute(folder.records() / "slurm");
  create_directories(logs);
  arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe").string());
  // SLURM_CPUS_PER_TASK is set only by --cpus-per-task, and so would miss the CPUs that --exclusive brings.
  const std::string script =
      fmt::format(R"(cd {} && exec {} --jobs "${{SLURM_CPUS_ON_NODE:-1}}" --shard "$SLURM_ARRAY_TASK_ID/{}")",
                  shell_line({std::filesystem::current_path().string()}), shell_line(arguments), shards);
  // Of two equal options sbatch takes the later, so the user's come after our defaults.
  std::vector<std::string> command{"sbatch", "--job-name=weft", fmt::format("--array=1-{}", shards),
                                   "--output=" + replaced(logs.string(), "%", "%%") + "/%A-%a.log"};
  std::ranges::copy(without_quiet(request.options), std::back_inserter(command));
  command.insert(command.end(), {"--parsable", "--wait", "--wrap=" + script});
  observer.submitting(shards, command);

  const auto ending = run_program(command);
  if (!ending) refuse("--slurm: sbatch is not installed; it is in the package slurm-client");
  if (const auto job = job_in(ending->output)) {
    if (observer.wants_to_stop() || ending->signal != 0) cancel(*job, observer);
    return {};
  }
  if (observer.wants_to_stop()) return {};
  if (!ending->succeeded())
    refuse("--slurm: the job was not taken, and sbatch {}: {}", ending->in_words(), one_line(trimmed(ending->errors)));
  return ending->output + ending->errors;
}

}  // namespace weft
