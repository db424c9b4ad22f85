#pragma once

#include <optional>
#include <vector>

#include "core/description.hpp"
#include "core/parameter.hpp"

namespace weft::optical_switch {

enum class Contention { whole_switch, output };
enum class Method { fast, plain };

struct Parameters {
  std::size_t slaves;
  std::size_t units;
  std::size_t cpus;
  PerSecond rate;
  Bytes packet_size;
  BytesPerSecond bandwidth;
  Seconds tuning_time;
  std::vector<Seconds> delay_lines;  ///< From the shortest to the longest, and never empty.
  bool lists_lines;
  std::optional<std::size_t> max_loops;
  Contention contention;
  Ratio remote_share;
  std::size_t fanout;
  std::size_t wavelengths;
  Seconds fibre_delay;
  Method detail;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;

  [[nodiscard]] Seconds shortest_loop() const { return delay_lines.front(); }
  [[nodiscard]] Seconds longest_loop() const { return delay_lines.back(); }
};

/// One line in `delay_lines` as `loop_delay`.
[[nodiscard]] Values plainer_values(const Parameters& parameters);

[[nodiscard]] Description description();
[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);

}  // namespace weft::optical_switch
