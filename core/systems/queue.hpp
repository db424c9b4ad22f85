#pragma once

#include "core/description.hpp"
#include "core/parameter.hpp"

namespace weft::queue {

enum class Service { constant, exponential };

struct Parameters {
  PerSecond rate;
  Seconds service_time;
  Service service;

  static Parameters declare(ParameterReader& read);
};

[[nodiscard]] Description description();

}  // namespace weft::queue
