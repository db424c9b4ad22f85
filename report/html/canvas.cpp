#include "report/html/canvas.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

/// Far outside of the canvas, a browser would draw slowly or not at all.
double in_thousandths(Ratio share) { return 1000 * std::clamp(share, -50.0, 50.0); }

std::string coordinates(Canvas::Place at) {
  return fmt::format(R"(x="{:.2f}%" y="{:.2f}%")", 100 * at.x, 100 * (1 - at.y));
}

}  // namespace

std::string Canvas::step(std::string_view command, Place to) {
  return fmt::format("{}{:.1f} {:.1f}", command, in_thousandths(to.x), in_thousandths(1 - to.y));
}

std::string Canvas::rectangle(Place one_corner, Place other) {
  return step("M", one_corner) + step("L", {other.x, one_corner.y}) + step("L", other) +
         step("L", {one_corner.x, other.y}) + 'Z';
}

void Canvas::begin_series(const std::string& attributes) {
  closed_series_ += open_series();
  attributes_ = attributes;
  for (std::string* part : {&paths_, &marks_, &hints_}) part->clear();
}

void Canvas::path(std::string_view steps, std::string_view attributes) {
  if (!steps.empty()) paths_ += fmt::format(R"(<path {} d="{}"/>)", attributes, steps);
}

void Canvas::mark(Place at, std::string_view shape, double up) {
  marks_ += fmt::format(R"(<use href="#{}" {}{}/>)", shape, coordinates(at),
                        up == 0 ? "" : fmt::format(R"svg( transform="translate(0 {:g})")svg", -up));
}

void Canvas::text(Place at, std::string_view words, std::string_view anchor, double right, double up) {
  marks_ += fmt::format(R"(<text {} dx="{:g}" dy="{:g}" text-anchor="{}">{}</text>)", coordinates(at), right, 4 - up,
                        anchor, xml_escaped(words));
}

void Canvas::hint(Place low, Place high, std::string_view words, double up) {
  hints_ += fmt::format("{:.3f}\t{:.3f}\t{:.3f}\t{:.3f}\t{:g}\t{}\n", low.x, high.x, 1 - high.y, 1 - low.y, up,
                        xml_escaped(one_line(words)));
}

std::string Canvas::open_series() const {
  if (paths_.empty() && marks_.empty() && hints_.empty()) return "";
  const std::string stretched = R"(<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">)" + paths_ + "</svg>";
  return fmt::format("<g {}{}>{}{}</g>\n", attributes_, hints_.empty() ? "" : " data-hints=\"" + hints_ + '"',
                     paths_.empty() ? "" : stretched, marks_);
}

std::string Canvas::html(const Room& room, std::string_view size, std::string_view description) const {
  return fmt::format(
      R"(<div class="scroll"><div style="padding: {:.0f}px 22px {:.0f}px {:.0f}px; min-width: {:.0f}px">)"
      R"(<svg class="canvas" style="{}" tabindex="0" role="img" aria-label="{}">{}{}</svg></div></div>)",
      room.top, room.bottom, room.left, room.least_width, size, xml_escaped(description), closed_series_,
      open_series());
}

}  // namespace weft
