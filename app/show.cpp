#include "app/show.hpp"

#include <cerrno>
#include <cstdio>

#include "core/descriptor.hpp"

namespace weft {

void show(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) throw_system_error("cannot write to standard output");
}

}  // namespace weft
