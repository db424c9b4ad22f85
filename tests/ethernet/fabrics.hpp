#pragma once

#include "core/csv.hpp"
#include "core/text.hpp"
#include "tests/programs.hpp"

namespace weft {

/// Links of 100 Gb/s and 1 µs, unless the keys say otherwise, and packets of 1,000 B.
inline std::string on_ethernet(const std::string& keys, const std::string& more = "") {
  return fmt::format("system: network\nparameters: {{switching: ethernet, switch_delay: 0, {}{}{}}}\n{}",
                     keys.find("link: {") == std::string::npos ? "link: {bandwidth: 100 Gb/s, latency: 1 us}, " : "",
                     keys.find("packet_size") == std::string::npos ? "packet_size: 1000 B, " : "", keys, more);
}

inline const std::string star = "topology: {kind: fat-tree, ports: 34, levels: 1}, ";
inline const std::string from_list = "workload: messages, file: flows.csv, list_messages: true, ";
inline const Words transports{"none", "dctcp", "dcqcn", "hpcc", "nscc"};

struct Listed {
  Bytes size;
  Seconds arrived;  // Both are from its start.
  Seconds acknowledged;
  double slowdown;
};

/// Of a run of one point, by their numbers.
inline std::map<int, Listed> listed_messages(const Workspace& here) {
  std::map<int, Listed> all;
  CsvReader reader(here / "out/messages.csv");
  for (Cells row; reader.next(row);) {
    if (!parse_number(row[1])) continue;
    const auto at = [&](std::size_t column) { return parse_number(row.at(column)).value(); };
    REQUIRE(all.emplace(std::stoi(row[1]), Listed{at(4), at(6) - at(5), at(7) - at(5), at(8)}).second);
  }
  return all;
}

inline double value_of(const PointResult& point, const std::string& metric) {
  return point.interval(metric).value().value;
}

}  // namespace weft
