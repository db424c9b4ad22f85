#pragma once

#include <memory>

#include "core/files.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

/// Messages that are sent at given times, whatever the network does.
struct MessageList {
  struct Entry {
    Seconds time;
    Bytes size;
    Rank from;
    Rank to;
  };

  std::deque<Entry> entries;  ///< In order of time.
  Rank ranks = 0;
};

/// Reads rows of `time,source,destination,size`. A rank is a number, or one of `names`. Refuses a bad row with its
/// line.
[[nodiscard]] MessageList read_message_list(const Path& file, const std::vector<std::string>& names);

/// Every size is multiplied by `size_scale`. The list must outlive the result.
[[nodiscard]] std::unique_ptr<Application> running(const MessageList& list, std::vector<NodeId> hosts,
                                                   double size_scale);

}  // namespace weft
