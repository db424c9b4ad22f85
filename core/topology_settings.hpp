#pragma once

#include <optional>

#include "core/systems/network_parts.hpp"

namespace weft {

enum class Ties { widest, spread, random, first };
enum class HostOrder { by_switch, floor_plan };

struct LinkSpeed {
  BytesPerSecond bandwidth;
  Seconds latency;
  Ratio loss = 0;  ///< Of packets, where a file gives it.

  /// That of the keys under `link`.
  [[nodiscard]] static LinkSpeed usual(const Values& given);
  /// The two keys under `group`, which stand in place of `usual`. `which` says for which links.
  static LinkSpeed declare(ParameterReader& read, const std::string& group, const std::string& which, LinkSpeed usual,
                           const std::vector<std::string>& only_under = {});
};

inline constexpr Range efficiency_range{.low = 0.001, .high = 1};
inline constexpr double most_named_hosts = 262'144;
inline constexpr double most_named_cables = 2e6;
/// Of a graph, or with failed links. Their routes need the distance between every two switches.
inline constexpr double most_irregular_switches = 16'000;

/// The keys that several kinds of topology share, and those of their links and failures.
struct TopologySettings {
  const TopologyKind* kind;  ///< Null on a platform file.
  std::string size;
  std::size_t hosts_per_switch;
  std::size_t ports;
  double taper;
  Ties ties;
  HostOrder host_order;
  double failed_links;     ///< A share if it is below 1, and else a count.
  double failed_switches;  ///< The same.
  std::uint64_t failure_seed;
  Ratio efficiency;
  LinkSpeed link;
  LinkSpeed host_link;

  static TopologySettings declare(ParameterReader& read);
  [[nodiscard]] bool has_failures() const { return failed_links > 0 || failed_switches > 0; }
  [[nodiscard]] const char* failure_key() const { return failed_links > 0 ? "failures.links" : "failures.switches"; }
  /// For a fabric that is one switch.
  void add_idle_links(IdleKeys& idle) const;
};

/// Of a topology with too few hosts, or too many hosts or cables. `key` is what sets its size.
[[nodiscard]] KeyErrors count_errors(const std::string& key, double hosts, double cables);

}  // namespace weft
