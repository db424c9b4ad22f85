#include "report/designs_report.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/designs_figure.hpp"

namespace weft {
namespace {

std::string label_of(const DesignSearch& search, std::size_t point) {
  const std::string label = search.results.label(search.results.points[point]);
  return label.empty() ? "the only one" : label;
}

std::string in_words(const std::optional<Interval>& value, Unit unit) {
  if (!value) return "";
  if (value->low == value->high || !std::isfinite(value->half_width())) return format_quantity(value->value, unit);
  return format_estimate({Status::converged, 0, value}, unit);
}

std::string values_of(const DesignSearch& search, std::size_t point) {
  if (search.results.points[point].is_saturated()) return "It saturates.";
  const Design& design = search.designs[point];
  std::vector<std::string> parts;
  const auto add = [&](const std::string& name, const std::optional<Interval>& value, Unit unit) {
    const std::string part = fmt::format("{} is {}", name, value ? in_words(value, unit) : "unknown");
    if (std::ranges::find(parts, part) == parts.end()) parts.push_back(part);
  };
  add("Its objective", design.objective, search.objective.unit);
  for (std::size_t i = 0; i < design.constraints.size(); ++i)
    add(search.constraints[i].quantity.text, design.constraints[i].quantity, search.constraints[i].quantity.unit);
  return listed(parts, "and") + '.';
}

template <class Test>
std::size_t count(const DesignSearch& search, Test test) {
  return static_cast<std::size_t>(
      std::ranges::count_if(search.designs, [&](const Design& design) { return !design.is_repeat && test(design); }));
}

bool may_beat_the_best(const DesignSearch& search, const Design& design) {
  return !search.best || !design.objective ||
         search.may_be_better(*design.objective, search.designs[*search.best].objective.value().value);
}

bool lacks_a_value(const Design& design) {
  return std::ranges::any_of(design.constraints,
                             [](const ConstraintCheck& check) { return !check.quantity || !check.bound; });
}

std::string answer(const DesignSearch& search, bool has_undecided) {
  if (search.best)
    return fmt::format("The best design is {}. {}", label_of(search, *search.best), values_of(search, *search.best));
  if (!search.nearest) return "No design can be built.";
  if (search.designs[*search.nearest].feasible == Feasible::yes)
    return "No design is best, as the objective has no value at any that is feasible.";
  return fmt::format("No design is {}feasible. The nearest is {}. {}", has_undecided ? "known to be " : "",
                     label_of(search, *search.nearest), values_of(search, *search.nearest));
}

std::string tally(const DesignSearch& search) {
  const std::size_t all = count(search, [](const Design&) { return true; });
  const std::size_t unbuilt = count(search, [](const Design& design) { return !design.obstacle.empty(); });
  const std::size_t exact = count(search, [](const Design& design) { return design.judged_by == exact_judge; });
  const std::size_t simulated = count(search, [](const Design& design) { return design.judged_by == simulation; });
  return fmt::format(
      "Of {} different designs, {} were simulated, {} dropped by a model and {} by exact values, and {} cannot be "
      "built.",
      all, simulated, all - exact - simulated, exact - unbuilt, unbuilt);
}

std::string margins_in_words(const std::vector<Ratio>& by_family) {
  std::vector<Ratio> trusted = by_family;
  const std::size_t distrusted = std::erase(trusted, infinity);
  if (trusted.empty()) return "it was not trusted";
  const auto [least, most] = std::ranges::minmax(trusted);
  if (by_family.size() == 1) return fmt::format("beyond any band it had a margin of {:.0f}%", 100 * least);
  return fmt::format("beyond any band it had a margin of {:.0f}%{} in {} of the {} families compared", 100 * least,
                     most > least ? fmt::format(" to {:.0f}%", 100 * most) : "",
                     distrusted == 0 ? "each" : std::to_string(trusted.size()), by_family.size());
}

std::string trust_in(const DesignSearch::Margin& found) {
  const std::string error =
      std::isinf(found.largest_error) ? "far" : fmt::format("at most {:.1f}%", 100 * found.largest_error);
  return fmt::format("The model {} was {} off on {} in {} comparison{}, and {}.", found.model, error, found.metric,
                     found.compared, found.compared == 1 ? "" : "s", margins_in_words(found.by_family));
}

}  // namespace

std::vector<std::string> findings(const DesignSearch& search) {
  const auto rivals = [&](Feasible feasible, bool lacks_value = false) {
    return count(search, [&](const Design& design) {
      const bool is_best = search.best && &design == &search.designs[*search.best];
      return !is_best && design.judged_by == simulation && design.feasible == feasible &&
             may_beat_the_best(search, design) && lacks_a_value(design) == lacks_value;
    });
  };
  const std::size_t undecided = rivals(Feasible::unclear);
  const std::size_t unmeasured = rivals(Feasible::unclear, true);
  std::vector<std::string> sentences{answer(search, undecided + unmeasured > 0)};
  if (const std::size_t ties = rivals(Feasible::yes); search.best && ties > 0)
    sentences.push_back(fmt::format("The objective of {} more cannot be told from it.", ties));
  if (undecided > 0)
    sentences.push_back(
        fmt::format("For {} that might win, the simulation cannot tell whether the constraints hold. "
                    "A higher run.max_samples may decide.",
                    undecided));
  if (unmeasured > 0)
    sentences.push_back(fmt::format(
        "For {} that might win, the simulation gave no value for a constraint. The notes in results.csv say why.",
        unmeasured));
  sentences.push_back(tally(search));
  for (const auto& margin : search.margins) sentences.push_back(trust_in(margin));
  return sentences;
}

Table simulated_designs(const DesignSearch& search) {
  std::vector<std::size_t> points;
  for (std::size_t i = 0; i < search.designs.size(); ++i)
    if (search.designs[i].judged_by == simulation && !search.designs[i].is_repeat) points.push_back(i);
  std::ranges::stable_sort(points, {}, [&](std::size_t point) {
    const auto& objective = search.designs[point].objective;
    return objective ? objective->value * (search.maximises ? -1 : 1) : infinity;
  });
  Table table{{"design", "objective"}};
  for (const auto& constraint : search.constraints) table.header.push_back(constraint.text);
  table.header.emplace_back("feasible");
  for (const std::size_t point : points) {
    const Design& design = search.designs[point];
    auto& row = table.rows.emplace_back(
        std::vector{label_of(search, point), in_words(design.objective, search.objective.unit)});
    for (std::size_t i = 0; i < design.constraints.size(); ++i)
      row.push_back(in_words(design.constraints[i].quantity, search.constraints[i].quantity.unit));
    row.emplace_back(name_of(design.feasible));
    if (search.best == point) row.back() += ", best";
    if (search.results.points[point].is_saturated()) row.back() += ", saturated";
  }
  return table;
}

Table obstacles(const DesignSearch& search) {
  std::map<std::string, std::vector<std::size_t>> points;
  for (std::size_t i = 0; i < search.designs.size(); ++i)
    if (const std::string& obstacle = search.designs[i].obstacle; !obstacle.empty()) points[obstacle].push_back(i);
  Table table{{"cannot be built", "because"}};
  for (const auto& [obstacle, all] : points)
    table.rows.push_back(
        {label_of(search, all.front()) + (all.size() > 1 ? fmt::format(", and {} more", all.size() - 1) : ""),
         obstacle});
  return table;
}

Page report_of(const DesignSearch& search) {
  Page page(search.results.title, search.results.plots);
  std::vector<std::string> constraints;
  for (const auto& constraint : search.constraints) constraints.push_back(constraint.text);
  page.paragraph(fmt::format("{} {}{}{}.", search.maximises ? "Maximise" : "Minimise", search.objective.text,
                             constraints.empty() ? "" : ", subject to ",
                             constraints.empty() ? "" : listed(constraints, "and")));
  page.list(findings(search));
  page.plots(without_empty({designs_figure(search)}));
  page.definitions(search.results.explanations);
  page.section("Simulated designs");
  page.table(simulated_designs(search));
  if (const Table unbuilt = obstacles(search); !unbuilt.rows.empty()) {
    page.section("Designs that cannot be built");
    page.table(unbuilt);
  }
  page.section("How to run it again");
  page.code(search.results.provenance.command);
  page.folded("The scenario with all defaults, which runs as it stands",
              [&] { page.code(search.results.provenance.scenario); });
  return page;
}

}  // namespace weft
