#include "output/file_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>

namespace weft {

FileLock::FileLock(const Path& path, Use use) {
  const bool writes = use == Use::writing;
  if (!writes && !exists(path)) return;
  if (writes) create_directories(path.parent_path());
  const std::string failure = "cannot lock " + path.string();
  file_.emplace(open(path.c_str(), O_CLOEXEC | (writes ? O_RDWR | O_CREAT : O_RDONLY), 0666), failure);
  while (flock(file_->number(), writes ? LOCK_EX : LOCK_SH) != 0) {
    // Some clusters mount their file systems without locks. That must not cost a run its results.
    if (errno == ENOSYS || errno == ENOLCK) return;
    if (errno != EINTR) throw_system_error(failure);
  }
}

}  // namespace weft
