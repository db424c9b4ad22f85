#include "report/gnuplot/gnuplot.hpp"

#include <set>

#include <fmt/format.h>

#include "report/gnuplot/picture_script.hpp"
#include "report/gnuplot/plot_script.hpp"

namespace weft {
namespace {

/// gnuplot does not notice a full disk, so an image must show its format's closing mark.
std::string whole_image(const Path& file) {
  static const std::map<Path, std::string_view> closing_marks{{".svg", "</svg>"}, {".pdf", "%%EOF"}, {".png", "IEND"}};
  std::string image = exists(file) ? read_file(file) : "";
  if (image.rfind(closing_marks.at(file.extension())) == std::string::npos)
    throw PlotError(fmt::format("gnuplot could not write all of {}; is the disk full?", file.string()));
  return image;
}

}  // namespace

std::map<std::string, std::string> draw(const std::vector<Plot>& plots, const Folder& folder,
                                        const std::vector<std::string>& formats, const RunGnuplot& run_gnuplot) {
  if (plots.empty()) return {};
  // gnuplot works in a folder of its own, so that it overwrites nothing.
  const ScratchFolder scratch;

  for (const Plot& plot : plots) {
    const PlotScript script = plot.picture.arrows.empty() ? script_for(plot) : picture_script(plot);
    for (const auto& [name, text] :
         {std::pair{plot.name + ".gp", script.commands}, {plot.name + ".dat", script.data}}) {
      write_file(scratch / name, text);
      folder.write(Path("plots") / name, text);
    }
  }
  std::set<std::string> extensions(formats.begin(), formats.end());
  extensions.insert("svg");
  std::vector<std::string> arguments{"--default-settings"};
  for (const std::string& extension : extensions) {
    arguments.insert(arguments.end(), {"-e", "ext='" + extension + "'"});
    for (const Plot& plot : plots) arguments.push_back(plot.name + ".gp");
  }
  run_gnuplot(arguments, scratch.path());

  std::map<std::string, std::string> images;
  for (const Plot& plot : plots) {
    for (const std::string& extension : extensions) {
      const std::string name = fmt::format("{}.{}", plot.name, extension);
      folder.write(Path("plots") / name, whole_image(scratch / name));
    }
    images[plot.name] = read_file(scratch / (plot.name + ".svg"));
  }
  return images;
}

}  // namespace weft
