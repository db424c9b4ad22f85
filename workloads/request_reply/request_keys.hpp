#pragma once

#include "core/systems/network.hpp"
#include "workloads/message_mix.hpp"
#include "workloads/traffic.hpp"

namespace weft {

inline constexpr const char* request_reply_name = "request-reply";

struct RequestKeys {
  struct Sizes {
    Bytes request;
    Bytes reply;
  };
  enum class Networks { one, by_direction, by_direction_and_kind };

  std::optional<std::size_t> outstanding;
  Sizes read;
  Ratio write_share;
  Sizes write;
  Seconds service_time;
  std::optional<std::size_t> service_slots;
  Seconds think_time;
  Networks networks;

  static RequestKeys declare(ParameterReader& read);

  [[nodiscard]] MessageMix::Kind kind_of(bool is_write, bool is_reply) const;
  [[nodiscard]] MessageMix mix() const;
  /// Two messages for each request of this traffic, of which the larger counts for more.
  [[nodiscard]] Traffic with_replies(Traffic requests, const network::Parameters& parameters) const;
};

/// The same messages, each from its destination to its sender.
[[nodiscard]] Traffic reversed(Traffic traffic);

}  // namespace weft
