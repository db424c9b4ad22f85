#include "workloads/mpi/mpi_files.hpp"

#include "core/input_file.hpp"
#include "workloads/ranks/schedule_run.hpp"

namespace weft {
namespace {

/// MPI's non-blocking sends all make progress together.
std::unique_ptr<Program> mpi_program(const network::Parameters& parameters, const Hosts& hosts) {
  return std::make_unique<ScheduleProgram>(parameters, hosts, read_mpi_program(parameters.read<MpiSettings>()), false);
}

const Registration<WorkloadKind> mpi_kind({.name = "mpi-trace",
                                           .own_keys = declarations_of<MpiKeys>(),
                                           .shared_keys = {"file", "size_scale", "placement", "eager_limit"},
                                           .make = mpi_program});

}  // namespace

Schedule read_mpi_program(const MpiSettings& settings) {
  std::vector<Path> files = files_matching(settings.file);
  if (files.size() == 1)
    if (std::vector<Path> listed = files_listed_in(files.front()); !listed.empty()) files = std::move(listed);
  const std::vector<std::string> lines = first_lines(files.front());
  const bool is_recording =
      files.front().extension() == ".calls" || (!lines.empty() && lines.front().starts_with(recording_mark));
  Schedule schedule = is_recording ? read_recording(files) : read_simgrid_trace(files, settings);
  if (schedule.size() == 0) refuse("{}: neither computes nor sends anything", settings.file);
  schedule.close();
  return schedule;
}

}  // namespace weft
