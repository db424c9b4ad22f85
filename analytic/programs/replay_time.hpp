#pragma once

#include <optional>

#include "workloads/ranks/application.hpp"

namespace weft {

/// When a message that is born now has left its host, and when it has arrived.
struct MessageTimes {
  Seconds departure;
  Seconds arrival;
};

/// The longest chain through an application whose messages take given times. Nothing if it cannot finish.
[[nodiscard]] std::optional<CriticalPath> longest_chain(
    Application& application, const std::function<MessageTimes(const Message&, Seconds now)>& times_of);

}  // namespace weft
