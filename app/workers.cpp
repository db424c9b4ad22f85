#include "app/workers.hpp"

#include <csignal>
#include <memory>
#include <vector>

#include <malloc.h>
#include <sched.h>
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
  return {{}, cause.empty() ? "the worker " + ending.in_words() : cause};
}

int work(const std::function<std::string()>& job) {
  constexpr std::string_view failure = "the worker cannot pass on its result";
  // What a library prints must not mix with the result.
  const Descriptor result(dup(STDOUT_FILENO), failure);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  result.write(job(), failure);
  return 0;
}

struct Worker {
  std::size_t job;
  std::unique_ptr<Child> child;
};

}  // namespace

void run_workers(std::size_t count, std::size_t at_once, const std::function<std::string(std::size_t)>& job,
                 const std::function<void(std::size_t, const WorkerResult&)>& finished) {
  malloc_trim(0);  // Every page that this process keeps costs each worker time and memory.
  std::vector<Worker> running;
  for (std::size_t next = 0; (next < count || !running.empty()) && !interrupted();) {
    if (next < count && running.size() < at_once) {
      running.push_back({next, std::make_unique<Child>([&] { return work([&] { return job(next); }); })});
      ++next;
      continue;
    }
    std::vector<const Child*> children;
    for (const Worker& worker : running) children.push_back(worker.child.get());
    const auto ended = Child::any_ended(children);
    if (!ended) continue;
    std::swap(running[*ended], running.back());
    const Worker worker = std::move(running.back());
    running.pop_back();
    const WorkerResult result = result_of(worker.child->wait());
    if (result.output || !interrupted()) finished(worker.job, result);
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
