#pragma once

namespace weft {

/// Makes Ctrl-C and a request to terminate set a flag, while the object lives.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

/// Whether that flag has been set.
[[nodiscard]] bool interrupted();

}  // namespace weft
