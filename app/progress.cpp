#include "app/progress.hpp"

#include <cstdio>

#include <fmt/format.h>
#include <unistd.h>

#include "app/log.hpp"

namespace weft {
namespace {
constexpr std::size_t bar_width = 20;
constexpr Seconds time_between_lines = 10;
constexpr const char* clear_line = "\r\033[K";
}  // namespace

Progress::Progress(std::size_t total)
    : total_(total), has_bar_(total > 0 && isatty(STDERR_FILENO) != 0 && log::level() == log::Level::normal) {
  draw();
}

Progress::~Progress() {
  if (has_bar_) std::fputs(clear_line, stderr);
}

void Progress::step(const std::string& what) {
  ++done_;
  since_line_ = {};
  if (!has_bar_) log::info(fmt::format("[{}/{}] {}", done_, total_, what));
  draw();
}

void Progress::note(const std::string& what) {
  if (since_line_.elapsed() < (has_bar_ ? 1 : time_between_lines)) return;
  since_line_ = {};
  if (!has_bar_) log::info(fmt::format("[{}/{}] {}", done_, total_, what));
  draw(what);
}

void Progress::draw(const std::string& note) const {
  if (!has_bar_) return;
  const double left = watch_.elapsed() * static_cast<double>(total_ - done_) / static_cast<double>(done_);
  // A line that wrapped could not be cleared, so wrapping is off meanwhile.
  const std::string bar = fmt::format(
      "{}\033[?7l[{:<{}}] {}/{}{}{}{}\033[?7h", clear_line, std::string(bar_width * done_ / total_, '#'), bar_width,
      done_, total_, done_ == 0 ? "" : fmt::format(", about {:.0f} s left", left), note.empty() ? "" : ". ", note);
  std::fputs(bar.c_str(), stderr);  // fmt::print would end the run if the terminal were gone.
}

}  // namespace weft
