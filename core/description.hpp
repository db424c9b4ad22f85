#pragma once

#include <map>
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
  bool more_is_better = false;
};

/// A metric of which users want more.
[[nodiscard]] inline Metric gain(Metric metric) {
  metric.more_is_better = true;
  return metric;
}

/// What it means for a system to reach its limit as its load grows.
struct Limit {
  enum class Kind {
    saturation,  ///< The backlog keeps growing.
    halving,     ///< The metric has fallen to half of its value at the least load.
    peak,        ///< The metric is at its highest.
    none,        ///< More load only takes longer.
  };
  Kind kind = Kind::saturation;
  std::string metric{};
};

/// What a system tells its users about itself.
struct Description {
  std::string name{};
  std::string summary{};
  std::string paper{};
  std::vector<std::string> assumptions{};
  std::vector<Metric> metrics{};
  std::string load{};  ///< The parameter along which the system is pushed to its limit.
  Limit limit{};
  std::string example{};  ///< The sweep of a first scenario, as one line of YAML.
};

/// Why a set of parameters, each fine alone, cannot run.
struct KeyError {
  std::string key;
  std::string reason;
};

using KeyErrors = std::vector<KeyError>;

/// What is found when a point's workload is held against its fabric.
struct Fit {
  KeyErrors errors{};
  std::vector<std::string> read{};  ///< What has been made of each file, for the user to check.
  std::string caution{};
};

/// The keys that cannot affect a point, given its other values. Each has the condition under which it would.
struct IdleKeys {
  void unless(bool holds, const std::string& condition, std::initializer_list<const char*> keys) {
    for (const char* key : keys)
      if (!holds) conditions.emplace(key, condition);
  }

  std::map<std::string, std::string> conditions;
};

}  // namespace weft
