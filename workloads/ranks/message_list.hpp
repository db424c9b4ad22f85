#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "core/units.hpp"
#include "workloads/ranks/rank.hpp"

namespace weft {

/// Messages that are sent at given times, whatever the network does, or else when others have arrived.
struct MessageList {
  struct Entry {
    Seconds time;  ///< From `origin`. Infinite if a trigger starts it.
    Bytes size;
    Rank from;
    Rank to;
    std::uint32_t number;  ///< In the order of the file.
  };
  /// As in htsim.
  struct Trigger {
    bool starts_one_at_a_time = false;
    std::size_t arrivals = 1;  ///< That it waits for, if it starts all its messages at once.
    std::vector<Entry> messages{};
  };

  std::deque<Entry> entries;  ///< In order of time, with those of the triggers last.
  std::map<std::uint32_t, Trigger> triggers;
  std::multimap<std::uint32_t, std::uint32_t>
      fired_by;           ///< The triggers that each message's arrival fires, by its number.
  Seconds origin = 0;     ///< The time of the first message.
  Seconds last_time = 0;  ///< From `origin`.
  Rank ranks = 0;
  bool has_host_names = false;  ///< Whether the file names hosts, rather than numbering ranks.
  std::vector<std::string> remarks;
};

}  // namespace weft
