#pragma once

#include <optional>

#include "core/description.hpp"
#include "core/parameter.hpp"

namespace weft::optical_switch {

enum class Contention { whole_switch, output };

struct Parameters {
  std::size_t slaves;
  std::size_t units;
  std::size_t cpus;
  PerSecond rate;
  Bytes packet_size;
  BytesPerSecond bandwidth;
  Seconds tuning_time;
  Seconds loop_delay;
  std::optional<std::size_t> max_loops;
  Contention contention;
  Ratio remote_share;
  std::size_t fanout;
  std::size_t wavelengths;
  Seconds fibre_delay;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;
};

[[nodiscard]] Description description();
[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);

}  // namespace weft::optical_switch
