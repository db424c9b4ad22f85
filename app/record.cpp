#include <cstdlib>

#include "app/commands.hpp"
#include "app/interrupt.hpp"
#include "app/log.hpp"
#include "app/show.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "recorder_source.hpp"
#include "study/process.hpp"
#include "workloads/mpi/mpi_files.hpp"

namespace weft {
namespace {

using Words = std::vector<std::string>;

constexpr const char* library_name = "libweft-recorder.so";

std::vector<Path> rank_files(const Path& folder) {
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().filename().string().starts_with("rank-") && entry.path().extension() == ".calls")
      files.push_back(entry.path());
  return files;
}

/// That of the launcher's own MPI: `/opt/mpi/bin/mpirun.mpich` goes with `/opt/mpi/bin/mpicc.mpich`.
Words compilers_for(const Path& launcher) {
  const std::string suffix = launcher.extension() == ".hydra" ? ".mpich" : launcher.extension().string();
  return {(launcher.parent_path() / ("mpicc" + suffix)).string(), (launcher.parent_path() / "mpicc").string(), "mpicc"};
}

void compile_recorder(const Words& compilers, const Path& folder) {
  write_file(folder / "recorder.c", recorder_source);
  for (const std::string& compiler : compilers) {
    const auto ending =
        run_program({compiler, "-O2", "-shared", "-fPIC", folder / "recorder.c", "-o", folder / library_name});
    if (ending && ending->succeeded()) return;
    if (ending) refuse("{} cannot compile the recorder:\n{}", compiler, ending->errors);
  }
  refuse("the recorder needs MPI's C compiler, and {} is not installed; name it with --mpicc", compilers.front());
}

void prepend(const char* variable, const std::string& entry) {
  const char* old = std::getenv(variable);
  setenv(variable, (old == nullptr || *old == '\0' ? entry : entry + ':' + old).c_str(), 1);
}

bool is_open_mpi(const Path& launcher) {
  if (!is_one_of(launcher.stem().string(), {"mpirun", "mpiexec", "orterun"})) return false;
  const auto version = run_program({launcher, "--version"});
  return version && version->output.find("open-mpi.org") != std::string::npos;
}

Ending run_recorded(const Options& options, const Path& folder) {
  Words command = options.program;
  const Path launcher = command.front();
  setenv("WEFT_RECORD", folder.c_str(), 1);
  // SimGrid's ranks share one process, so each needs the recorder linked into its own copy of the program.
  if (launcher.filename() == "smpirun") return run_in_foreground(command);
  // Other machines see it where they see the folder.
  const ScratchFolder scratch(folder);
  compile_recorder(options.mpicc.empty() ? compilers_for(launcher) : Words{options.mpicc}, scratch.path());
  // Open MPI passes on to other machines only the variables that it is told to.
  if (is_open_mpi(launcher))
    command.insert(command.begin() + 1, {"-x", "WEFT_RECORD", "-x", "LD_LIBRARY_PATH", "-x", "LD_PRELOAD"});
  // LD_PRELOAD cannot hold a path with a space.
  prepend("LD_LIBRARY_PATH", scratch.path().string());
  prepend("LD_PRELOAD", library_name);
  return run_in_foreground(command);
}

}  // namespace

Exit record_command(const Options& options) {
  if (options.source) {
    show(recorder_source);
    return Exit::done;
  }
  if (options.program.empty())
    refuse("expected the command that starts the program, as in: weft record -o DIR -- mpirun -np 4 ./program");
  const Path folder = options.output.empty() ? "recording" : options.output;
  if (exists(folder) && !is_directory(folder)) refuse("{}: is a file, and a recording needs a folder", folder.string());
  create_directories(folder);
  for (const Path& file : rank_files(folder)) {
    if (!options.simulation.force)
      refuse("{}: has a recording already; choose another folder, or replace it with --force", folder.string());
    remove(file);
  }

  const InterruptGuard guard;
  if (const Ending ending = run_recorded(options, absolute(folder)); !ending.succeeded()) {
    log::warn(fmt::format("{} {}, so the recording in {} may not be whole.", options.program.front(), ending.in_words(),
                          folder.string()));
    return interrupted() ? Exit::interrupted : Exit::point_failed;
  }
  if (rank_files(folder).empty())
    refuse(
        "No rank was recorded. The program must call MPI_Init from C or C++, in a library that is linked dynamically. "
        "Otherwise, and under smpirun, link it with the file that `weft record --source` prints.");
  const std::vector<Path> files = files_matching(folder / "rank-*.calls");
  check_recording(files);
  show("Recorded {}. Replay with `workload: mpi-trace` and `file: {}`.\n", count_of(files.size(), "rank"),
       folder.string());
  return Exit::done;
}

}  // namespace weft
