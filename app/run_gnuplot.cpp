#include "app/run_gnuplot.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "study/process.hpp"

namespace weft {

void run_gnuplot(const std::vector<std::string>& arguments, const Path& folder) {
  std::vector<std::string> command = arguments;
  command.insert(command.begin(), "gnuplot");
  const auto ending = run_program(command, folder);
  if (!ending) throw GnuplotMissing();
  if (!ending->succeeded())
    throw PlotError(std::string(trimmed(fmt::format("gnuplot {}\n{}", ending->in_words(), ending->errors))));
}

}  // namespace weft
