#include <algorithm>

#include "app/console_observer.hpp"
#include "app/interrupt.hpp"
#include "app/json_output.hpp"
#include "app/log.hpp"
#include "app/output.hpp"
#include "app/show.hpp"
#include "report/claims_report.hpp"
#include "report/overlay.hpp"
#include "study/papers.hpp"

namespace weft {
namespace {

using Outcomes = std::map<std::string, Results>;

Results run_and_save(const Experiment& experiment, const Options& options, const Folder& folder) {
  const Stopwatch watch;
  ConsoleObserver console;
  Results results = experiment.run(options.quick, options.settings, folder, options.simulation, console);
  results.validation.require.clear();
  save(results, options, folder, watch);
  return results;
}

void add_paper(ClaimsReport& report, const Paper& paper, const Outcomes& outcomes) {
  report.add_claims(paper.author, paper.about, paper.system->description, paper.claims, outcomes);
  for (const Experiment& experiment : paper.experiments) {
    if (experiment.figures.empty()) continue;
    const Results& own = outcomes.at(experiment.name);
    Results drawn = own;
    if (const auto other = outcomes.find(experiment.beside); other != outcomes.end())
      drawn = overlays_of({own, other->second}, {own.system.name, other->second.system.name}).front();
    report.add_figures(experiment.caption, own.system.name + '-' + experiment.name, drawn, experiment.figures);
  }
}

}  // namespace

Exit reproduce_command(const Options& options) {
  const std::vector<Paper> papers = papers_named(options.subject);
  const Folder folder(options.output.empty() ? "results/reproduce" : options.output);
  folder.claim({"claims.csv", "report.html"});
  const InterruptGuard guard;
  ClaimsReport report;
  Exit exit = Exit::done;
  for (const Paper& paper : papers) {
    Outcomes outcomes;
    for (const Experiment& experiment : paper.experiments) {
      log::info(fmt::format("{}: {}", paper.author, experiment.name));
      const Folder own_folder = claimed_folder(folder / paper.author / experiment.name, options);
      outcomes[experiment.name] = run_and_save(experiment, options, own_folder);
      exit = std::max(exit, verdict_on(outcomes[experiment.name]));
      if (interrupted()) return exit;
    }
    add_paper(report, paper, outcomes);
  }
  folder.write("claims.csv", report.csv());
  if (options.markdown) {
    show(report.markdown());
    return exit;
  }
  if (options.json)
    show(json_of_claims(report.csv(), folder));
  else
    show("{}\nResults: {}\n", report.text(), (folder / "claims.csv").string());
  report.page().section("How to run it again");
  report.page().code(options.command_line);
  return std::max(exit, write_report([&] { return report.page(); }, options, folder));
}

}  // namespace weft
