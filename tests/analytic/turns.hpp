#pragma once

#include <algorithm>
#include <cmath>

#include "analytic/messages/turns.hpp"

namespace weft {

inline bool same_turns(const Turns& some, const Turns& others) {
  return std::ranges::equal(some.sorted(), others.sorted(), [](const Turn& a, const Turn& b) {
    return a.from == b.from && a.to == b.to &&
           std::abs(a.flow.internal - b.flow.internal) + std::abs(a.flow.external - b.flow.external) < 1e-9;
  });
}

}  // namespace weft
