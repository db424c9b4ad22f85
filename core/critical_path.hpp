#pragma once

#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// The chain of operations and messages that leads up to an event, as its time by cause.
struct CriticalPath {
  Seconds computing = 0;
  Seconds sending = 0;     ///< What the messages' sizes add in an empty fabric.
  Seconds wire = 0;        ///< Latencies and switch delays.
  Seconds contention = 0;  ///< Waiting for other messages, or for credits.

  [[nodiscard]] Seconds length() const { return computing + sending + wire + contention; }
  [[nodiscard]] CriticalPath operator+(const CriticalPath& more) const {
    return {computing + more.computing, sending + more.sending, wire + more.wire, contention + more.contention};
  }
  [[nodiscard]] CriticalPath operator*(double factor) const {
    return {computing * factor, sending * factor, wire * factor, contention * factor};
  }

  [[nodiscard]] std::vector<Detail> terms() const {
    // What rounding leaves over is no cause.
    const auto row = [this](const char* cause, Seconds time) {
      return Detail{tables::terms, cause, "time", Unit::seconds, time > 1e-7 * length() ? time : 0};
    };
    return {row("computing", computing), row("sending", sending), row("wire", wire), row("contention", contention)};
  }
};

[[nodiscard]] inline CriticalPath longer(const CriticalPath& a, const CriticalPath& b) {
  return b.length() > a.length() ? b : a;
}

}  // namespace weft
