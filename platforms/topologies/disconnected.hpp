#pragma once

#include <string>

#include "core/errors.hpp"

namespace weft {

/// So many links have failed that no fabric is left. To a search, that is past the limit.
class Disconnected : public InputError {
 public:
  explicit Disconnected(const std::string& reason) : InputError("failures.links", reason) {}
};

}  // namespace weft
