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
    "The verdict sets the simulation against the paper: `holds` if its whole interval lies in the stated range, "
    "`fails` if none of it does, and `unclear` otherwise. Where the data are lost, it speaks of what stands in.";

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
  return found.of_formula == Verdict::fails ? text + ", not as stated" : text;
}

std::string csv_row(const std::string& author, const Claim& claim, const Judgement& found) {
  const auto simulated = [&](double Interval::* part) {
    return found.simulated ? format_exact((*found.simulated).*part) : "";
  };
  return csv_line({author, claim.says, claim.measure, std::string(symbol(claim.unit)), found.stated,
                   found.formula ? format_exact(*found.formula) : "", verdict_cell(found.of_formula),
                   simulated(&Interval::value), simulated(&Interval::low), simulated(&Interval::high),
                   verdict_cell(found.verdict), claim.lost});
}

/// A metric along the sweep, or a table of details at the last point.
std::vector<Plot> plots_of(const Results& results, const std::string& name) {
  if (const Metric* metric = results.metric(name)) return Figures(results).values(*metric);
  if (name == tables::series) return series_figure(results, results.points.back());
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
                   "high", "verdict", "lost_data"});
}

void ClaimsReport::add_claims(const std::string& author, const Description& system, const std::vector<Claim>& claims,
                              const std::map<std::string, Results>& experiments) {
  Table table{{"The paper says", "Measure", "Stated", "Its formula gives", "The simulation gives", "Verdict"}};
  text_ += fmt::format("\n{}\n", system.paper);
  for (const Claim& claim : claims) {
    const Judgement found = judge(claim, experiments);
    const std::string says =
        claim.lost.empty() ? claim.says : fmt::format("{} (Lost data: {})", claim.says, claim.lost);
    const std::string formula = formula_cell(found, claim.unit);
    const std::string simulated = found.simulated ? simulated_cell(*found.simulated, claim.unit) : "nothing";
    const std::string verdict = verdict_cell(found.verdict);
    table.rows.push_back({says, claim.measure, found.stated, formula, simulated, verdict});
    text_ += fmt::format("  {:<8}{}\n          {}: stated {}; formula {}; simulation {}\n", verdict, says,
                         claim.measure, found.stated, formula, simulated);
    csv_ += csv_row(author, claim, found);
  }
  markdown_ += fmt::format("\n## `{}`\n\n{}.\n\n{}", system.name, system.paper, table.markdown());
  page_.heading(system.paper);
  page_.table(table);
}

void ClaimsReport::add_figures(const std::string& caption, const std::string& prefix, const Results& results,
                               const std::vector<std::string>& figures) {
  std::vector<Plot> plots;
  for (const std::string& name : figures) std::ranges::copy(plots_of(results, name), std::back_inserter(plots));
  for (Plot& plot : plots) plot.name = fmt::format("{}-{}", prefix, plot.name);
  page_.heading(caption, 3);
  page_.plots(plots);
}

}  // namespace weft
