#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "core/descriptor.hpp"

namespace weft {

/// How a child process ended, and what it wrote.
struct Ending {
  int exit_status = 0;
  int signal = 0;  ///< The signal that killed it, or 0.
  std::string output{};
  std::string errors{};

  [[nodiscard]] bool succeeded() const { return exit_status == 0 && signal == 0; }
  /// "ended with status 1", or "died of signal 9 (Killed)"
  [[nodiscard]] std::string in_words() const;
};

/// A function running in a process of its own, which dies with this object and with this process.
class Child {
 public:
  /// `body` returns the exit status. What it writes to standard output and error is kept.
  explicit Child(const std::function<int()>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits for one of these children to end, and returns its index. Returns nothing after a signal or a short timeout.
  [[nodiscard]] static std::optional<std::size_t> any_ended(const std::vector<const Child*>& children);

  /// If a signal interrupts the wait, the child is asked to terminate.
  Ending wait();

 private:
  Descriptor output_;
  Descriptor errors_;
  std::optional<Descriptor> exit_pipe_;  ///< Only the child holds its other end, so it closes when the child ends.
  pid_t pid_;
};

/// Runs a program found on the PATH, with no shell between. Nothing if it is not installed.
[[nodiscard]] std::optional<Ending> run_program(std::vector<std::string> arguments, const Path& folder = ".");

/// Runs one with this process's standard streams. Refuses one that cannot be started.
[[nodiscard]] Ending run_in_foreground(std::vector<std::string> arguments);

/// The words as a shell must be given them.
[[nodiscard]] std::string shell_line(const std::vector<std::string>& words);

}  // namespace weft
