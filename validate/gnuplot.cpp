#include "validate/gnuplot.hpp"

#include <fmt/format.h>

#include "core/process.hpp"
#include "core/text.hpp"
#include "validate/plot_script.hpp"

namespace weft {

std::map<std::string, std::string> draw(const std::vector<Plot>& plots, const Folder& folder) {
  if (plots.empty()) return {};
  // gnuplot works in a folder of its own, so that it overwrites nothing.
  const ScratchFolder scratch;
  std::vector<std::string> command{"gnuplot", "--default-settings"};
  for (const Plot& plot : plots) {
    const PlotScript script = script_for(plot);
    for (const auto& [name, text] :
         {std::pair{plot.name + ".gp", script.commands}, {plot.name + ".dat", script.data}}) {
      write_file(scratch / name, text);
      folder.write(Path("plots") / name, text);
    }
    command.push_back(plot.name + ".gp");
  }
  const auto ending = run_program(command, scratch.path());
  if (!ending) throw PlotError("gnuplot is not installed, so there are no plots: install the package gnuplot-nox");
  if (!ending->succeeded()) throw PlotError(fmt::format("gnuplot failed: {}", trimmed(ending->errors)));
  std::map<std::string, std::string> images;
  for (const Plot& plot : plots) {
    images[plot.name] = read_file(scratch / (plot.name + ".svg"));
    folder.write(Path("plots") / (plot.name + ".svg"), images[plot.name]);
  }
  return images;
}

}  // namespace weft
