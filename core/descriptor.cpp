#include "core/descriptor.hpp"

#include <cerrno>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

namespace weft {

Descriptor::Descriptor(int number, std::string_view failure) : number_(number) {
  if (number < 0) throw_system_error(failure);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void Descriptor::write(std::string_view bytes, std::string_view failure) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_system_error(failure);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

Descriptor memory_file(std::string_view content) {
  constexpr std::string_view failure = "cannot keep a file in memory";
  Descriptor file(memfd_create("weft", MFD_CLOEXEC), failure);
  file.write(content, failure);
  return file;
}

void throw_system_error(std::string_view failure) {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), std::string(failure));
}

}  // namespace weft
