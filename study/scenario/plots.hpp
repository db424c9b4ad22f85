#pragma once

#include "study/scenario/error_list.hpp"
#include "study/scenario/scenario.hpp"
#include "study/scenario/yaml.hpp"

namespace weft {

[[nodiscard]] PlotNames plot_names(const Scenario& scenario);

/// Reads a node whose key is `plots`, or a dotted key under that.
void read_plots(const Node& node, const PlotNames& names, PlotSettings& settings, ErrorList& errors);

/// Applies the settings `plots.KEY=VALUE` to stored results. `folders` are the names of those that are overlaid.
void set_plots(std::vector<Results>& runs, const std::vector<std::string>& settings,
               const std::vector<std::string>& folders);

}  // namespace weft
