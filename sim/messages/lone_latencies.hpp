#pragma once

#include <unordered_map>

#include "sim/messages/empty_fabric.hpp"

namespace weft {

/// What messages take alone. Where all routes over the same classes of channel are alike, one lone run stands for all
/// messages of its size on them, and the time of a very long message is interpolated between two such runs.
class LoneLatencies {
 public:
  LoneLatencies(const Timing& timing, SwitchingRule rule);

  /// In ticks.
  [[nodiscard]] double of(const Message& message);

 private:
  [[nodiscard]] std::uint64_t classes_on_route(const Message& message);
  [[nodiscard]] double remembered(std::uint64_t classes, Message message, Bytes size);

  EmptyFabric empty_;
  const Routing* routing_;
  Bytes least_interpolated_;
  std::vector<std::uint32_t> classes_;  ///< By channel. Empty unless routes are alike.
  Ways ways_;
  std::unordered_map<std::uint64_t, Ticks> known_;  ///< By a hash of the classes and the size.
};

}  // namespace weft
