#pragma once

#include "core/description.hpp"
#include "core/parameter.hpp"

namespace weft::dynamic_table {

enum class ChurnKind { office, birth_death, random_walk, trace };
enum class Policy { fixed, adaptive, fewest };
enum class Costs { fixed, measured, network };
enum class Placement { modulo, consistent };
enum class MapKind { single, replicated };
enum class Method { fast, plain };

inline constexpr std::size_t most_machines = 20'000;
inline constexpr double most_lookups = 1e9;

struct Parameters {
  ChurnKind churn;
  std::string trace;
  Seconds trace_unit;
  std::size_t machines;
  Seconds mean_up;
  Seconds mean_down;
  Seconds mean_step;
  Seconds duration;
  Ratio fraction;
  Policy policy;
  Seconds window;
  double alpha;
  Costs costs;
  Seconds reshuffle_time;
  std::size_t entries;
  Bytes entry_size;
  BytesPerSecond bandwidth;
  Seconds latency;
  Bytes control_size;
  Placement placement;
  MapKind map;
  PerSecond lookups;
  std::size_t keys;
  double zipf;
  std::optional<double> counted_reshuffles;
  Method detail;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;

  // Under `fixed` and `measured` costs.
  [[nodiscard]] Seconds stated_reshuffle_time() const;
  [[nodiscard]] Seconds stated_copy_time() const;
  /// What a full machine holds.
  [[nodiscard]] Bytes shard_size() const { return static_cast<double>(entries) * entry_size; }
  /// The message that carries the map of so many machines, with an address for each.
  [[nodiscard]] Bytes map_size(std::size_t size) const { return control_size + 8 * static_cast<double>(size); }
  [[nodiscard]] bool times_lookups() const { return costs == Costs::network && lookups > 0; }
};

[[nodiscard]] Description description();
[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);

}  // namespace weft::dynamic_table
