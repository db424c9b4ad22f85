#pragma once

#include <algorithm>
#include <vector>

#include "core/message.hpp"

namespace weft {

/// The kinds of message of a protocol.
struct MessageMix {
  struct Kind {
    Bytes size;
    double weight;
    VirtualNetwork network;
  };

  template <class Value>
  [[nodiscard]] double mean_of(const Value& value) const {
    double sum = 0;
    double weights = 0;
    for (const Kind& kind : kinds) {
      sum += kind.weight * value(kind);
      weights += kind.weight;
    }
    return sum / weights;
  }
  [[nodiscard]] Bytes smallest() const { return std::ranges::min(kinds, {}, &Kind::size).size; }
  [[nodiscard]] Bytes largest() const { return std::ranges::max(kinds, {}, &Kind::size).size; }
  [[nodiscard]] std::uint32_t networks() const { return std::ranges::max(kinds, {}, &Kind::network).network + 1U; }

  std::vector<Kind> kinds;
};

}  // namespace weft
