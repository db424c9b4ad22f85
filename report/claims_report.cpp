#include "report/claims_report.hpp"

#include <algorithm>
#include <cmath>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "report/figures.hpp"
#include "report/point_figures.hpp"

namespace weft {
namespace {

constexpr const char* how_judged =
    "Each claim meets two questions. Does the paper's own formula give the paper's number, to its printed digits? "
    "And does the simulated system bear it out, within the scenario's tolerance? There a claim `holds` if the whole "
    "confidence interval agrees, `fails` if none of it does, and is `unclear` otherwise. A claim that rests on lost "
    "data, lost figures or a reconstructed equation is `untestable`. The values beside it then come from a stand-in, "
    "and are no verdict on the paper.";

std::string verdict_cell(std::optional<Verdict> verdict) { return verdict ? std::string(name_of(*verdict)) : ""; }

std::string simulated_cell(const Interval& value, Unit unit) {
  const int digits = value.half_width() > 0 && value.half_width() < 1e-3 * std::abs(value.value) ? 6 : 4;
  const auto show = [&](double number) { return format_quantity(number, unit, digits); };
  return show(value.low) == show(value.high)
             ? show(value.value)
             : fmt::format("{} ({} to {})", show(value.value), show(value.low), show(value.high));
}

std::string formula_cell(const Judgement& found, Unit unit) {
  std::string text = "nothing";
  if (found.formula) {
    // A ratio close to 1 needs more digits to show how it differs.
    const int digits = std::abs(*found.formula - 1) < 0.01 ? 7 : 4;
    text = std::isinf(*found.formula) ? "saturated" : format_quantity(*found.formula, unit, digits);
  }
  return text;
}

std::string csv_row(const std::string& author, const Claim& claim, const Judgement& found) {
  const auto simulated = [&](double Interval::* part) {
    return found.simulated ? format_exact((*found.simulated).*part) : "";
  };
  return csv_line({author, claim.says, claim.measure, std::string(symbol(claim.unit)), found.stated,
                   found.formula ? format_exact(*found.formula) : "", verdict_cell(found.of_formula),
                   simulated(&Interval::value), simulated(&Interval::low), simulated(&Interval::high),
                   verdict_cell(found.verdict), claim.lost, found.why});
}

/// Each different note once, after the numbers of the claims that have it.
std::vector<std::string> by_claims(const std::vector<std::string>& notes) {
  std::vector<std::string> lines;
  for (auto note = notes.begin(); note != notes.end(); ++note) {
    if (note->empty() || std::ranges::find(notes, *note) != note) continue;
    std::vector<std::string> numbers;
    for (std::size_t i = 0; i < notes.size(); ++i)
      if (notes[i] == *note) numbers.push_back(std::to_string(i + 1));
    lines.push_back(fmt::format("Claim{} {}. {}", numbers.size() > 1 ? "s" : "", listed(numbers, "and"), *note));
  }
  return lines;
}

/// A metric along the sweep, or a table of details at the last point.
std::vector<Plot> plots_of(const Results& results, const std::string& name) {
  if (const Metric* metric = results.metric(name)) return Figures(results).values(*metric);
  if (name == tables::series) return series_figures(results, results.points.back());
  return breakdown_figure(results, results.points.back(), name);
}

}  // namespace

ClaimsReport::ClaimsReport() : page_("Five papers against simulation") {
  page_.paragraph(replaced(how_judged, "`", ""));
  markdown_ = fmt::format(
      "# Errata and findings\n\n`weft reproduce --markdown` prints this page, and `weft reproduce` redraws the figures "
      "too.\n\n{}\nEach system's page says how its paper's formulas are read.\n",
      how_judged);
  csv_ = csv_line({"paper", "claim", "measure", "unit", "stated", "formula", "formula_verdict", "simulated", "low",
                   "high", "verdict", "lost_data", "why"});
}

void ClaimsReport::add_claims(const std::string& author, const std::string& about, const Description& system,
                              const std::vector<Claim>& claims, const std::map<std::string, Results>& experiments) {
  Table table{{"", "The paper says", "Measure", "Stated", "Its formula gives", "By its formula", "The simulation gives",
               "By simulation"}};
  std::vector<std::string> notes;
  text_ += fmt::format("\n{}\n", system.paper);
  for (const Claim& claim : claims) {
    const Judgement found = judge(claim, experiments);
    const std::string number = std::to_string(table.rows.size() + 1);
    const std::string formula = formula_cell(found, claim.unit);
    const std::string simulated = found.simulated ? simulated_cell(*found.simulated, claim.unit) : "nothing";
    const std::string of_formula = verdict_cell(found.of_formula);
    const std::string verdict = verdict_cell(found.verdict);
    const std::string note =
        claim.lost.empty() ? found.why : std::string(trimmed(fmt::format("Lost data: {}. {}", claim.lost, found.why)));
    table.rows.push_back({number, claim.says, claim.measure, found.stated, formula, of_formula, simulated,
                          found.simulated ? verdict : ""});
    text_ += fmt::format("  {:<12}{}\n{:14}{}: stated {}; formula {}{}; simulation {}\n", verdict, claim.says, "",
                         claim.measure, found.stated, formula,
                         found.of_formula == Verdict::fails ? ", not as stated" : "", simulated);
    if (!note.empty()) text_ += fmt::format("{:14}{}\n", "", note);
    notes.push_back(note);
    csv_ += csv_row(author, claim, found);
  }
  markdown_ += fmt::format("\n## `{}`\n\n{}.\n\n{}\n\n{}\n", system.name, system.paper, about, table.markdown());
  for (const std::string& note : by_claims(notes)) markdown_ += fmt::format("- {}\n", note);
  page_.section(system.paper, system.name);
  page_.paragraph(about);
  page_.table(table);
  page_.list(by_claims(notes));
}

void ClaimsReport::add_figures(const std::string& caption, const std::string& prefix, const Results& results,
                               const std::vector<std::string>& figures) {
  std::vector<Plot> plots;
  for (const std::string& name : figures) std::ranges::copy(plots_of(results, name), std::back_inserter(plots));
  for (Plot& plot : plots) plot.name = fmt::format("{}-{}", prefix, plot.name);
  page_.subheading(caption);
  page_.plots(plots);
}

}  // namespace weft
