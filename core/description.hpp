#pragma once

#include <string>
#include <vector>

#include "core/units.hpp"

namespace weft {

struct Metric {
  std::string name{};
  Unit unit = Unit::none;
  std::string help{};
  bool headline = false;  ///< Decides when a point stops, and gets the first plots.
  bool simulated = true;  ///< Or given by a model alone.
};

/// What a system tells its users about itself.
struct Description {
  std::string name{};
  std::string summary{};
  std::string paper{};
  std::vector<std::string> assumptions{};
  std::vector<Metric> metrics{};
  std::string load{};     ///< The parameter along which the system is pushed to its limit.
  std::string example{};  ///< The sweep of a first scenario, as one line of YAML.
};

/// Why a set of parameters, each fine alone, cannot run.
struct Objection {
  std::string key;
  std::string reason;
};

using Objections = std::vector<Objection>;

}  // namespace weft
