#include "study/workers.hpp"

#include <algorithm>
#include <csignal>
#include <memory>
#include <vector>

#include <boost/interprocess/anonymous_shared_memory.hpp>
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
  return {{}, cause.empty() ? "the worker " + ending.in_words() : cause, ending.signal == SIGALRM};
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
  /// Shared with the child. A reading may mix two tellings, which is harmless.
  boost::interprocess::mapped_region memory = boost::interprocess::anonymous_shared_memory(sizeof(Interim));
  Interim* interim = new (memory.get_address()) Interim;
  std::unique_ptr<Child> child{};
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

void run_workers(const Batch& batch, std::size_t at_once, Observer& observer) {
  const std::size_t count = batch.count;
  malloc_trim(0);  // Every page that this process keeps costs each worker time and memory.
  observer.batch_started(count);
  std::vector<Worker> running;
  std::size_t next = 0;
  while ((next < count || !running.empty()) && !observer.wants_to_stop()) {
    if (next < count && running.size() < at_once) {
      Worker& started = running.emplace_back(Worker{next});
      const Tell tell = [&](const Interim& interim) { *started.interim = interim; };
      started.child = std::make_unique<Child>([&] { return work([&] { return batch.job(next, tell); }); });
      ++next;
    } else if (const auto worker = take_ended(running)) {
      const WorkerResult result = result_of(worker->child->wait());
      // Ctrl-C reaches the workers too, and that is no failure of their jobs.
      if (result.output || !observer.wants_to_stop()) batch.finished(worker->job, result);
    } else if (batch.told) {
      const Worker& oldest = *std::ranges::min_element(running, {}, &Worker::job);
      batch.told(oldest.job, *oldest.interim);
    }
  }
  observer.batch_ended();
}

void enforce_time_limit(Seconds limit) { alarm(static_cast<unsigned>(1.25 * limit) + 3); }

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
