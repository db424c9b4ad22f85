#pragma once

#include <chrono>
#include <string>

#include "core/units.hpp"

namespace weft {

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Shows on standard error how far a run is: a bar with the time left on a terminal, and plain lines elsewhere.
class Progress {
 public:
  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void step(const std::string& what);

 private:
  void draw() const;

  std::size_t total_;
  std::size_t done_ = 0;
  bool has_bar_;
  Stopwatch watch_;
};

}  // namespace weft
