#include "app/output.hpp"

#include <fmt/format.h>

#include "app/interrupt.hpp"
#include "app/log.hpp"
#include "app/run_gnuplot.hpp"
#include "app/show.hpp"
#include "core/text.hpp"
#include "output/file_lock.hpp"
#include "output/result_files.hpp"
#include "report/answer.hpp"
#include "report/designs_report.hpp"
#include "report/findings.hpp"
#include "report/measured_report.hpp"
#include "validate/comparison.hpp"

namespace weft {
namespace {

void print_against_machine(const Results& results) {
  if (!are_scattered(results)) show("\nThe median error against the machine\n{}", measured_by_curve(results).text());
  for (const std::string& sentence : measured_findings(results)) show("\n{}", one_line(sentence));
}

}  // namespace

Folder claimed_folder(const Path& path, const Options& options) {
  Folder folder(path);
  claim_results(folder);
  if (!options.no_report) folder.claim({"report.html"});
  return folder;
}

void stamp(Results& results, const Options& options, const Stopwatch& watch) {
  results.provenance.command = options.command_line;
  results.provenance.wall_time = watch.elapsed();
}

void tell_of_earlier(const std::optional<Path>& kept) {
  if (kept) log::info(fmt::format("The folder's earlier results are kept in {}.", kept->string()));
}

void save(Results& results, const Options& options, const Folder& folder, const Stopwatch& watch) {
  stamp(results, options, watch);
  tell_of_earlier(write_results(results, folder));
}

void print(const Results& results) {
  show("{}\n", one_line(results.title));
  for (const Metric& metric : results.headlines()) {
    if (metric.name == limit_metric)
      show("\n{}\n{}", metric.help, limit_table(results).text());
    else
      show("\n{}\n{}", metric.name, comparison_table(results, metric).text());
  }
  if (results.has_measurements()) {
    print_against_machine(results);
  } else if (results.metric(limit_metric) == nullptr) {
    if (const Table curves = answer_table(results, results.headlines().front()); !curves.rows.empty())
      show("\n{}", curves.text());
    for (const std::string& sentence : findings(results)) show("\n{}", one_line(sentence));
  }
  for (const std::string& remark : remarks(results)) show("\nNote from {}", one_line(remark));
  show("\n\n");
}

void print(const DesignSearch& search) {
  show("{}\n", one_line(search.results.title));
  for (const Table& table : {obstacles(search), simulated_designs(search)})
    if (!table.rows.empty()) show("\n{}", table.text());
  for (const std::string& sentence : findings(search)) show("\n{}", one_line(sentence));
  show("\n\n");
}

void print(const Calibration& calibration, const Results& results) {
  Table table{{"key", "before", "now", "standard error"}};
  for (const FittedKey& key : calibration.keys) {
    const auto text = [&](double value, int digits) { return format_quantity(value, key.declared->unit, digits); };
    table.rows.push_back({key.declared->key, text(key.before, 4), key.is_determined ? text(key.value, 4) : "left alone",
                          key.is_determined ? text(key.standard_error, 2) : "the rows cannot determine it"});
  }
  show("{}\n\n{}", one_line(results.title), table.text());
  print_against_machine(results);
  show("\n\n");
}

Exit write_report(const std::function<Page()>& page, const Options& options, const Folder& folder) {
  if (options.no_report || interrupted()) return Exit::done;
  Exit exit = Exit::done;
  try {
    // The page is made under the lock, so the last report to be drawn is of the last results to be written.
    const FileLock lock(report_lock_of(folder), FileLock::Use::writing);
    page().write(folder, options.formats, run_gnuplot);
  } catch (const GnuplotMissing& error) {
    log::warn(error.what());
  } catch (const PlotError& error) {
    log::warn(error.what());
    exit = interrupted() ? Exit::interrupted : Exit::point_failed;
  }
  if (!options.json) show("Report:  {}\n", (folder / "report.html").string());
  return exit;
}

Exit verdict_on(const Results& results) {
  if (interrupted()) {
    log::warn("Interrupted. What is done is kept, and the same command goes on from there.");
    return Exit::interrupted;
  }
  const auto broken = broken_requirements(results);
  for (const std::string& sentence : broken) log::warn(sentence);
  Exit exit = broken.empty() ? Exit::done : Exit::model_fails;
  const std::string headline = results.headlines().front().name;
  for (const PointResult& point : results.points) {
    const Estimate* estimate = point.estimate(headline);
    if (estimate == nullptr || estimate->status != Status::failed) continue;
    log::warn(fmt::format("point {} failed: {}", &point - results.points.data(), estimate->note));
    exit = Exit::point_failed;
  }
  return exit;
}

}  // namespace weft
