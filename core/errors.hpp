#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace weft {

/// A mistake in what the user gave. Its text is complete, one line per mistake, and needs no backtrace.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// One that lies with a key's value. Whoever knows where that was given can name the place.
  InputError(const char* at_key, const std::string& reason)
      : std::runtime_error(fmt::format("{}: {}", at_key, reason)), key(at_key) {}

  const char* key = nullptr;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `read`, and puts `place` in front of what it refuses.
template <class Read>
auto read_at(const std::string& place, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("{}: {}", place, error.what());
  }
}

}  // namespace weft
