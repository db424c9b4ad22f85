#pragma once

#include "study/scenario/scenario.hpp"
#include "study/scenario/yaml.hpp"

namespace weft {

/// A parameter's value. Paths are taken from `folder`.
[[nodiscard]] Value value_from(const Node& node, const Parameter& parameter, const Path& folder);

/// The values of one swept key: a list, a range, or a single value.
[[nodiscard]] Sweep sweep_from(const Node& node, const Parameter& parameter, const Path& folder);

/// A list that spans two orders of magnitude reads best on a logarithmic axis.
[[nodiscard]] bool spans_widely(const std::vector<Value>& values);

/// What `auto` stands for: from light load up to the knee, closer together near it.
[[nodiscard]] Sweep automatic_sweep(const Node& node, const Parameter& load, Limit::Kind limit);

}  // namespace weft
