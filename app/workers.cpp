#include "app/workers.hpp"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>

#include <malloc.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "core/process.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

volatile std::sig_atomic_t interrupt_seen = 0;

void on_interrupts(void (*handler)(int)) {
  struct sigaction action{};  // Without SA_RESTART, so that a wait for workers ends.
  action.sa_handler = handler;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

/// The first thing that a dying worker said, without SimGrid's prefixes such as "[0.0] file.cpp:1: [root/CRITICAL] ".
std::string last_words(std::string_view errors) {
  errors = trimmed(errors);
  std::string_view line = errors.substr(0, errors.find('\n'));
  for (const std::string_view level : {"/CRITICAL] ", "/ERROR] "})
    if (const auto at = line.find(level); at != std::string_view::npos) line.remove_prefix(at + level.size());
  return one_line(line);
}

WorkerResult result_of(Ending ending) {
  if (ending.succeeded()) return {std::move(ending.output), ""};
  const std::string cause = last_words(ending.errors);
  if (!cause.empty()) return {{}, cause};
  if (ending.signal == 0) return {{}, fmt::format("the worker ended with status {}", ending.exit_status)};
  return {{}, fmt::format("the worker died of signal {} ({})", ending.signal, strsignal(ending.signal))};
}

int work(const std::function<std::string()>& job) {
  // What a library prints must not mix with the result.
  FILE* result = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const std::string output = job();
  return std::fwrite(output.data(), 1, output.size(), result) == output.size() ? 0 : 1;
}

}  // namespace

void run_workers(std::size_t count, std::size_t at_once, const std::function<std::string(std::size_t)>& job,
                 const std::function<void(std::size_t, const WorkerResult&)>& finished) {
  malloc_trim(0);  // Every page that this process keeps costs each worker time and memory.
  std::map<pid_t, std::pair<std::size_t, std::unique_ptr<Child>>> running;
  for (std::size_t next = 0; (next < count || !running.empty()) && !interrupted();) {
    if (next < count && running.size() < at_once) {
      auto child = std::make_unique<Child>([&] { return work([&] { return job(next); }); });
      const pid_t pid = child->pid();
      running[pid] = {next++, std::move(child)};
      continue;
    }
    siginfo_t ended{};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) != 0) continue;
    const auto worker = running.extract(ended.si_pid);
    if (!worker) {
      waitpid(ended.si_pid, nullptr, 0);  // A child that we inherited.
      continue;
    }
    const WorkerResult result = result_of(worker.mapped().second->wait());
    if (result.output || !interrupted()) finished(worker.mapped().first, result);
  }
}

std::string run_isolated(const std::string& file, const std::function<std::string()>& job) {
  const WorkerResult result = result_of(Child([&] { return work(job); }).wait());
  if (!result.output) refuse("{}: {}", file, result.failure);
  return *result.output;
}

InterruptGuard::InterruptGuard() {
  on_interrupts([](int /*signal*/) { interrupt_seen = 1; });
}

InterruptGuard::~InterruptGuard() { on_interrupts(SIG_DFL); }

bool interrupted() { return interrupt_seen != 0; }

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
}

}  // namespace weft
