#include "report/gnuplot.hpp"

#include <cmath>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/plot_script.hpp"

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

/// Lays an unseen circle with a tooltip over each point. `area` has the plot's edges and the image's height.
std::string with_hints(std::string svg, const std::vector<PlotScript::Hint>& hints, const std::string& area) {
  double left = 0;
  double right = 0;
  double bottom = 0;
  double top = 0;
  double height = 0;
  std::istringstream(area) >> left >> right >> bottom >> top >> height;
  std::string circles;
  for (const auto& [x, y, text] : hints)
    circles += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="7" fill="transparent"><title>{}</title></circle>)",
                           std::lerp(left, right, x), height - std::lerp(bottom, top, y), xml_escaped(text));
  return svg.insert(svg.rfind("</svg>"), circles);
}

}  // namespace

std::map<std::string, std::string> draw(const std::vector<Plot>& plots, const Folder& folder,
                                        const std::vector<std::string>& formats, const RunGnuplot& run_gnuplot) {
  if (plots.empty()) return {};
  // gnuplot works in a folder of its own, so that it overwrites nothing.
  const ScratchFolder scratch;

  std::map<std::string, std::vector<PlotScript::Hint>> hints;
  for (const Plot& plot : plots) {
    const PlotScript script = script_for(plot);
    hints[plot.name] = script.hints;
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
    for (const Plot& plot : plots) {
      arguments.push_back(plot.name + ".gp");
      if (extension != "svg") continue;
      arguments.insert(arguments.end(),
                       {"-e", "set print '" + plot.name +
                                  ".area'; print GPVAL_TERM_XMIN, GPVAL_TERM_XMAX, GPVAL_TERM_YMIN, GPVAL_TERM_YMAX, "
                                  "GPVAL_TERM_YSIZE / GPVAL_TERM_SCALE; unset print"});
    }
  }
  run_gnuplot(arguments, scratch.path());

  std::map<std::string, std::string> images;
  for (const Plot& plot : plots) {
    for (const std::string& extension : extensions) {
      const std::string name = fmt::format("{}.{}", plot.name, extension);
      folder.write(Path("plots") / name, whole_image(scratch / name));
    }
    images[plot.name] = with_hints(read_file(scratch / (plot.name + ".svg")), hints[plot.name],
                                   read_file(scratch / (plot.name + ".area")));
  }
  return images;
}

}  // namespace weft
