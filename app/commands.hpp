#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace weft {

enum class Exit { done = 0, model_fails = 1, bad_input = 2, point_failed = 3, interrupted = 130 };

/// The command line, parsed.
struct Options {
  std::string command_line{};
  Path scenario{};
  Path output{};
  std::vector<std::string> settings{};
  std::size_t jobs = 1;
  bool no_report = false;

  std::string system{};
  bool example = false;
  bool markdown = false;
};

Exit run_command(const Options& options);
Exit predict_command(const Options& options);
Exit check_command(const Options& options);
Exit platform_command(const Options& options);
Exit describe_command(const Options& options);

}  // namespace weft
