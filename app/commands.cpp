#include "app/commands.hpp"

#include <fmt/format.h>

#include "app/describe.hpp"
#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/scenario/reader.hpp"
#include "app/study.hpp"
#include "app/workers.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "validate/comparison.hpp"
#include "validate/gnuplot.hpp"
#include "validate/report.hpp"
#include "validate/result_files.hpp"

namespace weft {
namespace {

Study study_of(const Options& options) { return Study(read_scenario(options.scenario, options.settings)); }

Folder folder_of(const Options& options) {
  return Folder(options.output.empty() ? "results" / options.scenario.stem() : options.output);
}

void print(const Results& results) {
  fmt::print("{}\n", one_line(results.title));
  for (const Metric& metric : results.headlines())
    fmt::print("\n{}\n{}", metric.name, comparison_table(results, metric).text());
  for (const std::string& remark : remarks(results)) fmt::print("\nNote from {}", remark);
  fmt::print("\n");
}

void write_report(const Page& page, const Folder& folder) {
  try {
    page.write(folder);
  } catch (const PlotError& error) {
    log::warn(error.what());
  }
  fmt::print("Report:  {}\n", (folder / "report.html").string());
}

Exit verdict_on(const Results& results) {
  if (interrupted()) return Exit::interrupted;
  const auto broken = broken_requirements(results);
  for (const std::string& sentence : broken) log::warn(sentence);
  Exit exit = broken.empty() ? Exit::done : Exit::model_fails;
  for (const PointResult& point : results.points) {
    const Estimate* estimate = point.estimate(results.headlines().front().name);
    if (estimate == nullptr || estimate->status != Status::failed) continue;
    log::warn(fmt::format("point {} failed: {}", &point - results.points.data(), estimate->note));
    exit = Exit::point_failed;
  }
  return exit;
}

Exit publish(Results& results, const Options& options, const Folder& folder, const Stopwatch& watch) {
  results.provenance.command = options.command_line;
  results.provenance.wall_time = watch.elapsed();
  write_results(results, folder);
  print(results);
  fmt::print("Results: {}\n", (folder / "results.csv").string());
  if (!options.no_report && !interrupted()) write_report(report_of(read_results(folder.path())), folder);
  return verdict_on(results);
}

}  // namespace

Exit run_command(const Options& options) {
  const Stopwatch watch;
  Study study = study_of(options);
  const Folder folder = folder_of(options);
  Simulator simulator(study.scenario(), folder, options.jobs);
  const InterruptGuard guard;
  study.simulate(simulator);
  study.predict();
  return publish(study.results(), options, folder, watch);
}

Exit predict_command(const Options& options) {
  const Stopwatch watch;
  Study study = study_of(options);
  study.predict();
  return publish(study.results(), options, folder_of(options), watch);
}

Exit check_command(const Options& options) {
  const Study study = study_of(options);
  const std::size_t count = study.points().size();
  fmt::print("{}: fine, {} point{} of {}\n", options.scenario.string(), count, count == 1 ? "" : "s",
             study.scenario().system->description.name);
  return Exit::done;
}

Exit platform_command(const Options& options) {
  const Study study = study_of(options);
  for (const Path& file : export_platforms(study.scenario(), study.points(), folder_of(options)))
    fmt::print("{}\n", file.string());
  return Exit::done;
}

Exit describe_command(const Options& options) {
  if (options.markdown) {
    fmt::print("{}", reference_markdown());
  } else if (options.system.empty() && !options.example) {
    fmt::print("{}", describe_systems());
  } else {
    const System& system = options.system.empty() ? all_systems().front() : system_named(options.system);
    fmt::print("{}", options.example ? example_scenario(system) : describe(system));
  }
  return Exit::done;
}

}  // namespace weft
