#include "core/process.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/text.hpp"

namespace weft {
namespace {

constexpr int not_installed = 127;

int checked(int result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

/// A file in memory never fills, as a pipe would, and needs no room on a disk.
int memory_file() { return checked(memfd_create("weft", MFD_CLOEXEC), "cannot keep a process's output"); }

std::string content_of(int file) {
  std::string content(static_cast<std::size_t>(lseek(file, 0, SEEK_END)), '\0');
  checked(static_cast<int>(pread(file, content.data(), content.size(), 0)), "cannot read a process's output");
  return content;
}

[[noreturn]] void live_as_child(const std::function<int()>& body, int output, int errors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGINT, SIGTERM, SIGABRT, SIGSEGV}) std::signal(signal, SIG_DFL);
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
  _exit(status);  // The parent's objects are not ours to destroy.
}

}  // namespace

Child::Child(const std::function<int()>& body) : output_(memory_file()), errors_(memory_file()) {
  std::fflush(nullptr);
  pid_ = checked(fork(), "cannot start a process");
  if (pid_ == 0) live_as_child(body, output_, errors_);
}

Child::~Child() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(output_);
  close(errors_);
}

Ending Child::wait() {
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) kill(pid_, SIGTERM);
  pid_ = 0;
  return {.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .output = content_of(output_),
          .errors = content_of(errors_)};
}

std::optional<Ending> run_program(std::vector<std::string> arguments, const Path& folder) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  Ending ending = Child([&] {
                    std::filesystem::current_path(folder);
                    execvp(argv[0], argv.data());
                    return not_installed;
                  }).wait();
  if (ending.exit_status == not_installed) return {};
  return ending;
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
