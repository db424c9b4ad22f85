#include "study/process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr int not_installed = 127;
/// A signal that arrives just before `poll` does not end it, so it needs a timeout.
constexpr int longest_poll_ms = 200;

std::string content_of(const Descriptor& file) { return read_file(file.path(), std::string::npos); }

Ending wait_for(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) throw_system_error("cannot wait for a process");
    kill(pid, SIGTERM);
  }
  return {.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

std::vector<char*> argv_of(std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  return argv;
}

[[noreturn]] void run_child(const std::function<int()>& body, int output, int errors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGINT, SIGTERM, SIGABRT, SIGSEGV, SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  int status = 1;
  try {
    status = body();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
  std::fflush(nullptr);
  _exit(status);  // Runs no destructors, which would remove the parent's temporary files.
}

}  // namespace

// Output goes to files in memory, because a full pipe would block the child.
Child::Child(const std::function<int()>& body) : output_(memory_file()), errors_(memory_file()) {
  constexpr std::string_view failure = "cannot start a process";
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error(failure);
  exit_pipe_.emplace(ends[0], failure);
  const Descriptor childs_end(ends[1], failure);
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) throw_system_error(failure);
  if (pid_ == 0) run_child(body, output_.number(), errors_.number());
}

Child::~Child() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
}

std::optional<std::size_t> Child::any_ended(const std::vector<const Child*>& children) {
  std::vector<pollfd> pipes;
  for (const Child* child : children) pipes.push_back({child->exit_pipe_->number(), POLLIN, 0});
  if (poll(pipes.data(), pipes.size(), longest_poll_ms) < 0 && errno != EINTR)
    throw_system_error("cannot wait for a process");
  for (std::size_t i = 0; i < pipes.size(); ++i)
    if (pipes[i].revents != 0) return i;
  return {};
}

Ending Child::wait() {
  Ending ending = wait_for(std::exchange(pid_, 0));
  ending.output = content_of(output_);
  ending.errors = content_of(errors_);
  return ending;
}

std::string Ending::in_words() const {
  if (signal == 0) return fmt::format("ended with status {}", exit_status);
  return fmt::format("died of signal {} ({})", signal, strsignal(signal));
}

std::optional<Ending> run_program(std::vector<std::string> arguments, const Path& folder) {
  std::vector<char*> argv = argv_of(arguments);
  Child program([&] {
    std::filesystem::current_path(folder);
    execvp(argv[0], argv.data());
    return not_installed;
  });
  Ending ending = program.wait();
  if (ending.exit_status == not_installed) return {};
  return ending;
}

Ending run_in_foreground(std::vector<std::string> arguments) {
  std::vector<char*> argv = argv_of(arguments);
  pid_t pid = 0;
  if (const int error = posix_spawnp(&pid, argv[0], nullptr, nullptr, argv.data(), environ); error != 0)
    refuse("cannot start {}: {}", excerpt(arguments.front()), std::strerror(error));
  return wait_for(pid);
}

std::string shell_line(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += !word.empty() && std::ranges::all_of(word, is_plain) ? word : "'" + replaced(word, "'", "'\\''") + "'";
  }
  return line;
}

}  // namespace weft
