#include "app/process_setup.hpp"

#include <csignal>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/descriptor.hpp"

namespace weft {

void prepare_process() {
  // The next file to be opened would take the number of a closed stream.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) throw_system_error("cannot open /dev/null");
  // A failed write then returns an error, and does not kill the process.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  // If SIGCHLD is ignored, the exit status of a child cannot be collected.
  std::signal(SIGCHLD, SIG_DFL);
  // Each worker and each snapshot holds files open, and the usual soft limit is 1,024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace weft
