#pragma once

#include <string>
#include <vector>

#include "study/search/saturate.hpp"
#include "study/slurm.hpp"

namespace weft {

enum class Exit { done = 0, model_fails = 1, bad_input = 2, point_failed = 3, interrupted = 130 };

/// The command line, parsed.
struct Options {
  std::string command_line{};
  Path scenario{};
  std::vector<Path> folders{};
  Path output{};
  std::vector<std::string> settings{};
  SimulatorOptions simulation{};
  std::string shard{};
  bool slurm = false;
  SlurmRequest slurm_request{};
  Path submitted_inputs{};
  SearchRequest search{};
  std::string where{};  ///< The formula that picks the rows to calibrate on.
  std::vector<std::string> model_files{};
  bool no_report = false;
  bool json = false;
  std::vector<std::string> formats{};
  std::string subject{};               ///< A system, a paper or a simulator.
  std::vector<std::string> program{};  ///< The command that starts an MPI program.
  std::string mpicc{};
  bool source = false;
  bool example = false;
  bool markdown = false;
  bool schema = false;
  bool quick = false;
};

}  // namespace weft
