#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "core/files.hpp"

namespace weft {

/// An open file of the operating system, which is closed with this object.
class Descriptor {
 public:
  /// Takes what a system call returned. If that failed, throws `failure` with the cause.
  Descriptor(int number, std::string_view failure);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  /// Opens the file afresh in this process and its children, even if it has no name.
  [[nodiscard]] Path path() const { return "/proc/self/fd/" + std::to_string(number_); }

  /// Writes all the bytes, or throws `failure` with the cause.
  void write(std::string_view bytes, std::string_view failure) const;

 private:
  int number_;
};

/// A file that has no name, and needs no room on a disk.
[[nodiscard]] Descriptor memory_file(std::string_view content = {});

/// Throws `failure`, followed by the cause that `errno` holds.
[[noreturn]] void throw_system_error(std::string_view failure);

}  // namespace weft
