#include <algorithm>
#include <cmath>

#include "app/log.hpp"
#include "app/output.hpp"
#include "app/papers.hpp"
#include "app/scenario/reader.hpp"
#include "app/shipped.hpp"
#include "app/show.hpp"
#include "app/study.hpp"
#include "app/workers.hpp"
#include "core/csv.hpp"
#include "core/text.hpp"
#include "validate/figures.hpp"
#include "validate/overlay.hpp"
#include "validate/point_figures.hpp"

namespace weft {
namespace {

using Outcomes = std::map<std::string, Results>;

constexpr const char* how_judged =
    "The verdict sets the simulation against the paper: `holds` if its whole interval lies in the stated range, "
    "`fails` if none of it does, and `unclear` otherwise. Where the data are lost, it speaks of what stands in.";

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

std::string verdict_cell(std::optional<Verdict> verdict) { return verdict ? std::string(name_of(*verdict)) : ""; }

std::string simulated_cell(const Interval& value, Unit unit) {
  const int digits = value.half_width() > 0 && value.half_width() < 1e-3 * std::abs(value.value) ? 6 : 4;
  const auto show = [&](double number) { return format_quantity(number, unit, digits); };
  return show(value.low) == show(value.high)
             ? show(value.value)
             : fmt::format("{} ({} to {})", show(value.value), show(value.low), show(value.high));
}

/// The papers' claims as they are judged, for the terminal, the report, the manual and a CSV.
class Dossier {
 public:
  Dossier() : page_("Five papers against simulation") { page_.paragraph(replaced(how_judged, "`", "")); }

  void add(const Paper& paper, const Outcomes& outcomes) {
    const Description& system = paper.system->description;
    Table table{{"The paper says", "Measure", "Stated", "Its formula gives", "The simulation gives", "Verdict"}};
    text_ += fmt::format("\n{}\n", system.paper);
    for (const Claim& claim : paper.claims) add(paper, claim, judge(claim, outcomes), table);
    markdown_ += fmt::format("\n## `{}`\n\n{}.\n\n{}", system.name, system.paper, table.markdown());
    page_.heading(system.paper);
    page_.table(table);
    for (const Experiment& experiment : paper.experiments) draw(experiment, outcomes);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& markdown() const { return markdown_; }
  [[nodiscard]] const std::string& csv() const { return csv_; }
  [[nodiscard]] Page& page() { return page_; }

 private:
  void add(const Paper& paper, const Claim& claim, const Judgement& found, Table& table) {
    const std::string lost = claim.lost.empty() ? "" : fmt::format(" (Lost data: {})", claim.lost);
    std::string formula = "nothing";
    if (found.formula)
      formula = std::isinf(*found.formula)
                    ? "saturated"
                    : format_quantity(*found.formula, claim.unit, std::abs(*found.formula - 1) < 0.01 ? 7 : 4);
    if (found.of_formula == Verdict::fails) formula += ", not as stated";
    const Cells& row = table.rows.emplace_back(
        Cells{claim.says + lost, claim.measure, found.stated, formula,
              found.simulated ? simulated_cell(*found.simulated, claim.unit) : "nothing", verdict_cell(found.verdict)});
    text_ += fmt::format("  {:<8}{}\n          {}: stated {}; formula {}; simulation {}\n", row[5], row[0], row[1],
                         row[2], row[3], row[4]);
    const auto number = [&](double Interval::* part) {
      return found.simulated ? format_exact((*found.simulated).*part) : "";
    };
    csv_ += csv_line({paper.author, claim.says, claim.measure, std::string(symbol(claim.unit)), found.stated,
                      found.formula ? format_exact(*found.formula) : "", verdict_cell(found.of_formula),
                      number(&Interval::value), number(&Interval::low), number(&Interval::high), row[5], claim.lost});
  }

  void draw(const Experiment& experiment, const Outcomes& outcomes) {
    if (experiment.figures.empty()) return;
    const Results& own = outcomes.at(experiment.name);
    const Results results =
        experiment.beside.empty() ? own : overlays_of({own, outcomes.at(experiment.beside)}).front();
    const Figures figures(results);
    const PointResult& point = results.points.back();
    std::vector<Plot> plots;
    for (const std::string& name : experiment.figures) {
      if (const Metric* metric = results.metric(name))
        std::ranges::copy(figures.values(*metric), std::back_inserter(plots));
      else
        std::ranges::copy(
            name == tables::series ? series_figure(results, point) : breakdown_figure(results, point, name),
            std::back_inserter(plots));
    }
    for (Plot& plot : plots) plot.name = fmt::format("{}-{}-{}", own.system.name, experiment.name, plot.name);
    page_.heading(experiment.caption, 3);
    page_.plots(plots);
  }

  Page page_;
  std::string text_;
  std::string markdown_ = fmt::format(
      "# Errata and findings\n\n`weft reproduce --markdown` prints this page, and `weft reproduce` redraws the figures "
      "too.\n\n{}\nEach system's page says how its paper's formulas are read.\n",
      how_judged);
  std::string csv_ = csv_line({"paper", "claim", "measure", "unit", "stated", "formula", "formula_verdict", "simulated",
                               "low", "high", "verdict", "lost_data"});
};

}  // namespace

Exit reproduce_command(const Options& options) {
  const std::vector<Paper> papers = papers_named(options.subject);
  const Folder folder(options.output.empty() ? "results/reproduce" : options.output);
  folder.claim({"claims.csv", "report.html"});
  const InterruptGuard guard;
  Dossier dossier;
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
    dossier.add(paper, outcomes);
  }
  folder.write("claims.csv", dossier.csv());
  if (options.markdown) {
    show(dossier.markdown());
    return exit;
  }
  show("{}\nResults: {}\n", dossier.text(), (folder / "claims.csv").string());
  dossier.page().heading("How to run it again");
  dossier.page().code(options.command_line);
  return std::max(exit, write_report([&] { return dossier.page(); }, options, folder));
}

}  // namespace weft
