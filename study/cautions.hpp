#pragma once

#include <set>

#include "study/scenario/points.hpp"

namespace weft {

/// By key, for those that cannot affect this point: the condition under which they would.
[[nodiscard]] std::map<std::string, std::string> idle_at(const System& system, const Values& values);

/// A warning for each key that was given, but that can affect none of the points. Refuses such a key if it is
/// to take out a share of something.
[[nodiscard]] std::set<std::string> idle_key_cautions(const Scenario& scenario, const std::vector<Point>& points);

/// For a system that lays out its own platform, run on an edited copy: warnings for the edited links that no point
/// uses, and for the keys that the edits override.
[[nodiscard]] std::set<std::string> edited_link_cautions(const Scenario& scenario, const std::vector<Point>& points);

}  // namespace weft
