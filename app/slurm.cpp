#include "app/slurm.hpp"

#include <algorithm>
#include <regex>

#include "app/log.hpp"
#include "app/workers.hpp"
#include "core/errors.hpp"
#include "core/process.hpp"
#include "core/text.hpp"

namespace weft {

Shard parse_shard(const std::string& text) {
  std::smatch parts;
  if (text.size() < 30 && std::regex_match(text, parts, std::regex(R"((\d{1,9})/(\d{1,9}))")))
    if (const Shard shard{std::stoul(parts[1]), std::stoul(parts[2])}; shard.number >= 1 && shard.number <= shard.count)
      return shard;
  refuse("--shard: expected I/N with I from 1 to N, got {}", excerpt(text));
}

void run_job_array(std::vector<std::string> arguments, std::size_t points, const SlurmRequest& request,
                   const Folder& folder) {
  const std::size_t shards = std::min(request.shards, points);
  const Path logs = absolute(folder.records() / "slurm");
  create_directories(logs);
  arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe").string());
  const std::string script =
      fmt::format(R"(cd {} && exec {} --jobs "${{SLURM_CPUS_PER_TASK:-1}}" --shard "$SLURM_ARRAY_TASK_ID/{}")",
                  shell_line({std::filesystem::current_path().string()}), shell_line(arguments), shards);
  // Of two equal options sbatch takes the later, so the user's come after our defaults.
  std::vector<std::string> command{"sbatch", "--job-name=weft", fmt::format("--array=1-{}", shards),
                                   "--output=" + replaced(logs.string(), "%", "%%") + "/%A-%a.log"};
  command.insert(command.end(), request.options.begin(), request.options.end());
  command.insert(command.end(), {"--parsable", "--wait", "--wrap=" + script});
  log::info(fmt::format("Waiting for a job array of {} shards", shards));
  log::debug(shell_line(command));

  const auto ending = run_program(command);
  if (!ending) refuse("--slurm: sbatch is not installed; it is in the package slurm-client");
  const std::string job(trimmed(ending->output.substr(0, ending->output.find(';'))));
  if (interrupted()) {
    if (!job.empty()) static_cast<void>(run_program({"scancel", job}));
  } else if (job.empty() && !ending->succeeded()) {
    refuse("--slurm: the job was not taken: {}", one_line(trimmed(ending->errors)));
  }
}

}  // namespace weft
