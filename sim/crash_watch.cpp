#include "sim/crash_watch.hpp"

#include <atomic>
#include <csignal>
#include <cstring>
#include <initializer_list>
#include <mutex>

#include <sys/time.h>
#include <unistd.h>

namespace weft {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<bool> is_loading = false;
std::atomic<const char*> source = nullptr;
std::atomic<const char*> destination = nullptr;
std::atomic<bool> has_seen_a_tick = false;  ///< The current search for a route.

[[noreturn]] void give_up(std::initializer_list<const char*> message) {
  for (const char* part : message)
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  _exit(1);
}

[[noreturn]] void give_up_route(const char* what) {
  give_up({"SimGrid ", what, " in its search for the route from ", source, " to ", destination,
           "; check that each zone on the way is connected, or leave a host out with `hosts`\n"});
}

void on_tick(int /*signal*/) {
  if (source != nullptr && has_seen_a_tick.exchange(true)) give_up_route("hangs");
}

void on_crash(int signal) {
  if (source != nullptr) give_up_route("crashes");
  if (is_loading) give_up({"SimGrid crashes while it builds this platform\n"});
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catch_crashes() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) std::signal(signal, on_crash);
}

void start_ticks() {
  std::signal(SIGVTALRM, on_tick);
  // In processor time, so that a busy machine is not taken for a hang.
  constexpr timeval period{.tv_sec = 2, .tv_usec = 0};
  const itimerval ticks{.it_interval = period, .it_value = period};
  setitimer(ITIMER_VIRTUAL, &ticks, nullptr);
}

}  // namespace

CrashWatch::CrashWatch() {
  catch_crashes();
  is_loading = true;
}

CrashWatch::CrashWatch(const std::string& from, const std::string& to) {
  // There are millions of routes, so the handlers are set once.
  static std::once_flag started;
  std::call_once(started, [] {
    catch_crashes();
    start_ticks();
  });
  has_seen_a_tick = false;
  destination = to.c_str();
  source = from.c_str();
}

CrashWatch::~CrashWatch() {
  is_loading = false;
  source = nullptr;
}

}  // namespace weft
