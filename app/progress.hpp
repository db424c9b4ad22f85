#pragma once

#include <string>

#include "core/run_settings.hpp"

namespace weft {

/// Shows on standard error how far a run is: a bar with the time left on a terminal, and plain lines elsewhere.
class Progress {
 public:
  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void step(const std::string& what);
  /// What a simulation or search that is under way knows so far. With no terminal, it makes a line now and then.
  void note(const std::string& what);

 private:
  void draw(const std::string& note = "") const;

  std::size_t total_;
  std::size_t done_ = 0;
  bool has_bar_;
  Stopwatch watch_;
  Stopwatch since_line_;
};

}  // namespace weft
