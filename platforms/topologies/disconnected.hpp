#pragma once

#include <string>

#include "core/errors.hpp"

namespace weft {

/// So many links have failed that no fabric is left. To a search, that is past the limit.
class Disconnected : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace weft
