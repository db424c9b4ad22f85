#include "report/gnuplot.hpp"

#include <set>
#include <sstream>

#include <fmt/format.h>

#include "report/picture_script.hpp"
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

/// gnuplot titles the image and each trace with a name of its own, which a browser would show on hover.
std::string without_titles(std::string_view svg) {
  constexpr std::string_view closing = "</title>";
  std::string rest;
  for (auto start = svg.find("<title>"); start != std::string_view::npos; start = svg.find("<title>")) {
    rest += svg.substr(0, start);
    svg.remove_prefix(svg.find(closing, start) + closing.size());
  }
  return rest.append(svg);
}

/// `edges` has those of the plot's area, from the bottom left, and then the image's height.
std::string with_tooltips(const std::string& image, const std::vector<Hint>& hints, const std::string& edges) {
  PlotArea area;
  double height = 0;
  std::istringstream(edges) >> area.left >> area.right >> area.bottom >> area.top >> height;
  area.bottom = height - area.bottom;
  area.top = height - area.top;
  std::string svg = without_titles(image);
  return svg.insert(svg.rfind("</svg>"), tooltips(hints, area));
}

}  // namespace

std::map<std::string, std::string> draw(const std::vector<Plot>& plots, const Folder& folder,
                                        const std::vector<std::string>& formats, const RunGnuplot& run_gnuplot) {
  if (plots.empty()) return {};
  // gnuplot works in a folder of its own, so that it overwrites nothing.
  const ScratchFolder scratch;

  std::map<std::string, std::vector<Hint>> hints;
  for (const Plot& plot : plots) {
    const PlotScript script = plot.picture.arrows.empty() ? script_for(plot) : picture_script(plot);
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
    images[plot.name] = with_tooltips(read_file(scratch / (plot.name + ".svg")), hints[plot.name],
                                      read_file(scratch / (plot.name + ".area")));
  }
  return images;
}

}  // namespace weft
