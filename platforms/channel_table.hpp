#pragma once

#include <string>
#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// Where a fabric can take no more and no link is this busy, its buffers are the bottleneck.
inline constexpr Ratio busy_link = 0.9;

/// The name of that bottleneck. `channel` is the one that waits for room.
[[nodiscard]] inline std::string buffers_behind(const std::string& channel) { return "buffers behind " + channel; }

/// The details table `channels`: the mean utilisation and holding time of each class of channel.
class ChannelTable {
 public:
  explicit ChannelTable(const std::vector<std::string>& groups) : groups_(&groups), rows_(groups.size()) {}

  /// Adds `count` channels of one class, each with this utilisation and this rate of messages.
  void add(std::size_t group, double count, Ratio utilisation, PerSecond messages);

  /// Classes that carry nothing are left out. Of very many, only the busiest are given.
  [[nodiscard]] std::vector<Detail> details() const;

 private:
  struct Row {
    double channels = 0;
    double held = 0;
    PerSecond messages = 0;
  };

  const std::vector<std::string>* groups_;
  std::vector<Row> rows_;
};

}  // namespace weft
