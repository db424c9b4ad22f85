#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "core/files.hpp"

namespace weft {

/// How a child process ended, and what it wrote.
struct Ending {
  int exit_status = 0;
  int signal = 0;  ///< The signal that killed it, or 0.
  std::string output{};
  std::string errors{};

  [[nodiscard]] bool succeeded() const { return exit_status == 0 && signal == 0; }
};

/// A function running in a process of its own, which dies with this object and with this process.
class Child {
 public:
  /// `body` returns the exit status. What it writes to standard output and error is kept.
  explicit Child(const std::function<int()>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// An interrupt meanwhile is passed on.
  Ending wait();

 private:
  int output_;
  int errors_;
  pid_t pid_;
};

/// Runs a program found on the PATH, with no shell between. Nothing if it is not installed.
[[nodiscard]] std::optional<Ending> run_program(std::vector<std::string> arguments, const Path& folder = ".");

/// The words as a shell must be given them.
[[nodiscard]] std::string shell_line(const std::vector<std::string>& words);

}  // namespace weft
