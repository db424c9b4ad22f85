#pragma once

#include <string>

namespace weft {

/// While this lives, SimGrid is at work on a platform. If it crashes, or takes seconds over one route, the process ends
/// with a message that says so. It is for a worker, whose signal handlers it takes over.
class CrashWatch {
 public:
  /// While the platform loads, which may take long.
  CrashWatch();
  /// While a route is looked for. The names must outlive it.
  CrashWatch(const std::string& from, const std::string& to);
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;
  ~CrashWatch();
};

}  // namespace weft
