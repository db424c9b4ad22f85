#include "platforms/link.hpp"

#include <cmath>

#include "core/errors.hpp"

namespace weft {

void check_times(const Link& link) {
  if (!std::isfinite(link.bandwidth) || link.bandwidth <= 0) refuse("link {}: bandwidth must be above 0", link.name);
  if (!std::isfinite(link.latency) || link.latency < 0) refuse("link {}: latency must be at least 0", link.name);
}

LinkNumbers PlatformContents::link_numbers() const {
  LinkNumbers numbers;
  for (const Link& link : links) numbers.emplace(link.name, numbers.size());
  return numbers;
}

}  // namespace weft
