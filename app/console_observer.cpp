#include "app/console_observer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/interrupt.hpp"
#include "app/log.hpp"
#include "core/text.hpp"
#include "report/table.hpp"
#include "study/process.hpp"
#include "validate/found_limit.hpp"

namespace weft {
namespace {

std::string headline_of(const Description& system, const Estimates& estimates) {
  const Metric& headline = *std::ranges::find_if(system.metrics, &Metric::headline);
  return fmt::format("{} {}", headline.name, format_estimate(estimates.metrics.at(headline.name), headline.unit));
}

}  // namespace

bool ConsoleObserver::wants_to_stop() const { return interrupted(); }

void ConsoleObserver::read(const std::string& summary) { log::info("Read " + one_line(summary)); }

void ConsoleObserver::cautioned(const std::set<std::string>& cautions) {
  for (const std::string& caution : cautions) log::warn("Warning: " + one_line(caution));
}

void ConsoleObserver::found_stored(std::size_t stored, std::size_t points) {
  log::info(fmt::format("{} of {} points are stored already", stored, points));
}

void ConsoleObserver::simulated(const Description& system, const Job& job, const Path& platform,
                                const std::optional<Estimates>& estimates) {
  log::debug(fmt::format("{}: seed {}, platform {}", job.label, job.settings.seed,
                         platform.empty() ? "by name" : platform.string()));
  progress_->step(fmt::format("{}: {}", job.label, estimates ? headline_of(system, *estimates) : "failed"));
}

void ConsoleObserver::got_so_far(const Job& job, const Metric& quantity, const Interim& interim) {
  const Bracket so_far{interim.low > 0 ? std::optional(interim.low) : std::nullopt,
                       interim.high < infinity ? std::optional(interim.high) : std::nullopt};
  if (!so_far.has_an_end()) return;
  progress_->note(
      fmt::format("{}{}so far the {} is {}{}", one_line(job.label), job.label.empty() ? "" : ": ", quantity.name,
                  so_far.in_words(quantity.unit),
                  interim.time_left < infinity ? fmt::format(", with about {:.0f} s to go", interim.time_left) : ""));
}

void ConsoleObserver::searched(const Job& start, const std::string& goal) {
  progress_->step(fmt::format("{}{}searched for the {}", start.label, start.label.empty() ? "" : ": ", goal));
}

void ConsoleObserver::submitting(std::size_t shards, const std::vector<std::string>& command) {
  log::info(fmt::format("Waiting for a job array of {} shards", shards));
  log::debug(shell_line(command));
}

void ConsoleObserver::cancel_failed(const std::vector<std::string>& command, const std::string& cause) {
  log::warn(fmt::format("The job array may still be running, as `{}` failed: {}", shell_line(command), cause));
}

}  // namespace weft
