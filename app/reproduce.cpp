#include <algorithm>

#include "app/log.hpp"
#include "app/output.hpp"
#include "app/papers.hpp"
#include "app/scenario/reader.hpp"
#include "app/shipped.hpp"
#include "app/show.hpp"
#include "app/study.hpp"
#include "app/workers.hpp"
#include "report/claims_report.hpp"
#include "report/overlay.hpp"

namespace weft {
namespace {

using Outcomes = std::map<std::string, Results>;

Results carry_out(const Experiment& experiment, const Options& options, const Folder& folder) {
  const Stopwatch watch;
  std::vector<std::string> settings = experiment.settings;
  if (options.quick) {
    settings.insert(settings.end(), {"run.precision=5%", "run.max_samples=6e4"});
    std::ranges::copy(experiment.quick_settings, std::back_inserter(settings));
  }
  std::ranges::copy(options.settings, std::back_inserter(settings));
  Scenario scenario = parse_scenario(shipped_file(experiment.scenario), experiment.scenario, settings);
  Results results;
  if (experiment.search) {
    results = saturate(std::move(scenario), *experiment.search, folder, options.workforce);
  } else {
    Study study(std::move(scenario));
    Simulator simulator(study.scenario(), folder, options.workforce);
    study.simulate(simulator);
    study.predict();
    results = std::move(study.results());
  }
  results.validation.require.clear();
  save(results, options, folder, watch);
  return results;
}

void add_paper(ClaimsReport& report, const Paper& paper, const Outcomes& outcomes) {
  report.add_claims(paper.author, paper.system->description, paper.claims, outcomes);
  for (const Experiment& experiment : paper.experiments) {
    if (experiment.figures.empty()) continue;
    const Results& own = outcomes.at(experiment.name);
    const Results drawn = experiment.beside.empty() ? own : overlays_of({own, outcomes.at(experiment.beside)}).front();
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
      const Results& results = outcomes[experiment.name] =
          carry_out(experiment, options, claimed_folder(folder / paper.author / experiment.name, options));
      exit = std::max(exit, verdict_on(results));
      if (interrupted()) return exit;
    }
    add_paper(report, paper, outcomes);
  }
  folder.write("claims.csv", report.csv());
  if (options.markdown) {
    show(report.markdown());
    return exit;
  }
  show("{}\nResults: {}\n", report.text(), (folder / "claims.csv").string());
  report.page().heading("How to run it again");
  report.page().code(options.command_line);
  return std::max(exit, write_report([&] { return report.page(); }, options, folder));
}

}  // namespace weft
