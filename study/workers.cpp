#include "study/workers.hpp"

#include <memory>
#include <vector>

#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/process.hpp"

namespace weft {
namespace {

/// The first line of a worker's errors, without SimGrid's prefixes such as "[0.0] file.cpp:1: [root/CRITICAL] ".
std::string first_error(std::string_view errors) {
  errors = trimmed(errors);
  std::string_view line = errors.substr(0, errors.find('\n'));
  for (const std::string_view level : {"/CRITICAL] ", "/ERROR] "})
    if (const auto at = line.find(level); at != std::string_view::npos) line.remove_prefix(at + level.size());
  return one_line(line);
}

WorkerResult result_of(Ending ending) {
  if (ending.succeeded()) return {std::move(ending.output), ""};
  const std::string cause = first_error(ending.errors);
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

/// Removes and returns a worker that has ended, if one does soon.
std::optional<Worker> take_ended(std::vector<Worker>& running) {
  std::vector<const Child*> children;
  for (const Worker& worker : running) children.push_back(worker.child.get());
  const auto ended = Child::any_ended(children);
  if (!ended) return {};
  std::swap(running[*ended], running.back());
  Worker worker = std::move(running.back());
  running.pop_back();
  return worker;
}

}  // namespace

void run_workers(std::size_t count, std::size_t at_once, const std::function<std::string(std::size_t)>& job,
                 const std::function<void(std::size_t, const WorkerResult&)>& finished, Observer& observer) {
  malloc_trim(0);  // Every page that this process keeps costs each worker time and memory.
  observer.batch_started(count);
  std::vector<Worker> running;
  std::size_t next = 0;
  while ((next < count || !running.empty()) && !observer.wants_to_stop()) {
    if (next < count && running.size() < at_once) {
      running.push_back({next, std::make_unique<Child>([&] { return work([&] { return job(next); }); })});
      ++next;
    } else if (const auto worker = take_ended(running)) {
      const WorkerResult result = result_of(worker->child->wait());
      // Ctrl-C reaches the workers too, and that is no failure of their jobs.
      if (result.output || !observer.wants_to_stop()) finished(worker->job, result);
    }
  }
  observer.batch_ended();
}

std::string run_isolated(const std::string& file, const std::function<std::string()>& job) {
  const WorkerResult result = result_of(Child([&] { return work(job); }).wait());
  if (!result.output) refuse("{}: {}", file, result.failure);
  return *result.output;
}

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
}

}  // namespace weft
