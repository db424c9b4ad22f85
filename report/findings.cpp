#include "report/findings.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/answer.hpp"
#include "report/curves.hpp"
#include "validate/comparison.hpp"
#include "validate/found_limit.hpp"

namespace weft {
namespace {

constexpr std::size_t most_curves_told = 4;
constexpr std::size_t most_rows = 200;

/// The limits along the load that a curve's points hold, by each source.
std::vector<std::string> limits_by_source(const Results& results, const PointResult& point) {
  std::vector<std::string> limits;
  if (const Bracket bracket = Bracket::among(point.simulated.details); bracket.has_an_end())
    limits.push_back(bracket.in_words(results.load_unit) + " by simulation");
  for (const std::string& source : results.sources())
    for (const Detail& limit : point.table(source, tables::saturation))
      if (limit.quantity == "limit")
        limits.push_back(fmt::format("{} by {}{}", format_quantity(limit.value, results.load_unit), source,
                                     point.table(source, counted_table).empty() ? "" : " (counted)"));
  return limits;
}

std::string limit_sentence(const Results& results, const PointCurve& curve) {
  if (const PointResult* peak = peak_of(results, curve))
    return fmt::format("The simulated {} is highest at {}{}.", results.system.limit.metric, place_of(results, peak),
                       stands_out(results, curve, *peak) ? "" : ", but other points cannot be told from that one");
  const bool halves = results.system.limit.kind == Limit::Kind::halving;
  std::string text;
  const auto first = std::ranges::find_if(curve.points, &PointResult::is_saturated);
  if (first != curve.points.end()) {
    const bool deadlocks = results.deadlocks_at(**first);
    text = fmt::format("The simulation is {} at {}", deadlocks ? "deadlocked" : "saturated", place_of(results, *first));
    if (first != curve.points.begin() && is_stable(results, **std::prev(first)))
      text += fmt::format(", and stable at {}", x_text(results, *std::prev(first)));
    for (const Detail& busiest : (*first)->table(simulation, tables::bottleneck))
      text += fmt::format(". The bottleneck is {}", busiest.item);
    text += ". ";
  }
  const auto axis = results.x_axis();
  std::vector<std::string> limits;
  if (!axis || results.axes[*axis].key == results.system.load)
    limits = limits_by_source(results, *curve.points.front());
  if (!limits.empty())
    text += fmt::format("The {} at which {} is {}.", results.system.load,
                        halves ? results.system.limit.metric + " halves" : "it saturates", listed(limits, "and"));
  return std::string(trimmed(text));
}

std::string miss_in_words(const Comparison& miss) {
  if (miss.error) return "its error is " + format_error(miss.error->value);
  return miss.note.empty() ? "only the simulation gives zero" : miss.note;
}

std::string validity_sentence(const Results& results, const Validity& validity) {
  std::string text =
      fmt::format("On {}, {} is within {:g}% ", validity.metric, validity.model, 100 * results.validation.tolerance);
  const auto axis = results.x_axis();
  const bool has_order = axis && std::holds_alternative<double>(validity.curve.points.front()->coordinates[*axis]);
  if (validity.up_to != nullptr && has_order) {
    text += fmt::format("up to {}", place_of(results, validity.up_to));
    if (const auto share = validity.share_of_limit())
      text += fmt::format(", which is {:.0f}% of {}", 100 * *share,
                          results.system.limit.kind == Limit::Kind::saturation ? "saturation" : "the limit");
    text += ", and in all ";
  }
  text += "at " + tally_in_words(validity.tally);
  if (validity.fails_at == nullptr) return text + '.';
  const Comparison miss = compare(results, *validity.fails_at, validity.model, validity.metric);
  text += fmt::format(". At {} {}", place_of(results, validity.fails_at), miss_in_words(miss));
  const std::string terms = blamed_terms(results, *validity.fails_at, validity.model, validity.metric);
  return text + (terms.empty() ? "." : ", and " + terms + '.');
}

std::string search_sentence(const Results& results, const PointResult& point) {
  const Metric& metric = results.system.metrics.front();
  std::vector<std::string> limits;
  if (const auto found = point.interval(limit_metric))
    limits.push_back(fmt::format("{} by simulation{}", format_quantity(found->value, metric.unit),
                                 point.estimate(limit_metric)->is_counted ? " (counted)" : ""));
  if (const Bracket bracket = Bracket::among(point.simulated.details); bracket.has_an_end())
    limits.push_back(bracket.in_words(metric.unit) + " by simulation");
  for (const ModelSummary& model : results.models)
    if (const auto found = point.predicted(model.name, limit_metric))
      limits.push_back(fmt::format("{} by {}", format_quantity(*found, metric.unit, 5), model.name));
  std::string text =
      limits.empty() ? "The search found no limit." : fmt::format("{} is {}.", metric.help, listed(limits, "and"));
  for (const Detail& busiest : point.table(simulation, tables::bottleneck))
    text += fmt::format(" The bottleneck is {}.", busiest.item);
  return text;
}

/// The limit by one source, and its interval.
std::pair<std::string, std::string> limit_cells(const PointResult& point, const std::string& source, Unit unit) {
  if (source != simulation) {
    if (const auto value = point.predicted(source, limit_metric)) return {format_quantity(*value, unit, 5), ""};
    return {point.predictions.contains(source) ? "none" : "not searched", ""};
  }
  const Estimate* found = point.estimate(limit_metric);
  if (found == nullptr) return {"not searched", ""};
  if (!found->interval)
    return {is_open(*found) ? "open" : "none", Bracket::among(point.simulated.details).in_words(unit)};
  const auto [value, low, high] = *found->interval;
  return {format_quantity(value, unit) + (found->is_counted ? " (counted)" : ""),
          fmt::format("{} to {}{}", format_quantity(low, unit), format_quantity(high, unit),
                      found->status == Status::imprecise ? " (imprecise)" : "")};
}

/// The terms that together make up most of a model's error: two thirds of it, and any that are about as large.
std::vector<TermError> main_terms(std::vector<TermError> terms, Ratio error) {
  std::ranges::stable_sort(terms, std::greater{}, [&](const TermError& term) { return term.share / error; });
  Ratio covered = 0;
  auto next = terms.begin();
  for (; next != terms.end() && (covered < 2.0 / 3 || next->share / std::prev(next)->share > 0.9); ++next)
    covered += next->share / error;
  return {terms.begin(), next};
}

}  // namespace

std::string tally_in_words(const Tally& tally) {
  std::vector<std::string> others;
  if (tally.failing > 0) others.push_back(fmt::format("{} failing", tally.failing));
  if (const auto worst = tally.worst_unclear)
    others.push_back(fmt::format("{} unclear, as the simulation is too imprecise, with an error of {}{}", tally.unclear,
                                 tally.unclear > 1 ? "up to " : "",
                                 std::isinf(*worst) ? "infinity" : format_error(*worst)));
  if (tally.saturated > 0) others.push_back(fmt::format("{} saturated in both", tally.saturated));
  if (tally.not_compared > 0) others.push_back(fmt::format("{} not compared", tally.not_compared));
  const std::string text =
      fmt::format("{} of {} point{}", tally.within, tally.points(), tally.points() == 1 ? "" : "s");
  return others.empty() ? text : fmt::format("{} ({})", text, fmt::join(others, "; "));
}

std::string blamed_terms(const Results& results, const PointResult& point, const std::string& model,
                         const std::string& metric) {
  const std::vector<TermError> terms = term_errors(point, model);
  const auto error = compare(results, point, model, metric).error;
  // The terms explain a metric only if they add up to it.
  Ratio explained = 0;
  for (const TermError& term : terms) explained += term.share;
  if (!error || terms.empty() || std::abs(explained) < 1e-6 || std::abs(explained - error->value) > 1e-6) return "";
  std::vector<std::string> names;
  TermError sum;
  for (const TermError& term : main_terms(terms, explained)) {
    names.push_back(term.term);
    sum = {"", sum.predicted + term.predicted, sum.simulated + term.simulated, sum.share + term.share};
  }
  const Unit unit = results.metric(metric)->unit;
  return fmt::format("{} of the gap is in the term{} {}: {} against a simulated {}",
                     sum.share / explained > 0.995 ? "all" : fmt::format("{:.0f}%", 100 * sum.share / explained),
                     names.size() > 1 ? "s" : "", listed(names, "and"), format_quantity(sum.predicted, unit, 3),
                     format_quantity(sum.simulated, unit, 3));
}

std::vector<std::string> findings(const Results& results, const PointCurve& curve) {
  std::vector<std::string> sentences{limit_sentence(results, curve)};
  for (const Validity& validity : validity_of(results, {curve}))
    if (validity.tally.compared() > 0) sentences.push_back(validity_sentence(results, validity));
  std::erase(sentences, "");
  return sentences;
}

std::vector<std::string> findings(const Results& results) {
  std::vector<std::string> sentences = answer_sentences(results, results.headlines().front());
  const auto add = [&](const std::string& label, const std::string& sentence) {
    sentences.push_back(label.empty() ? sentence : fmt::format("{}: {}", label, sentence));
  };
  const auto curves = curves_of(results);
  for (const PointCurve& curve : curves | std::views::take(most_curves_told)) {
    const auto& points = curve.points;
    if (results.metric(limit_metric) == nullptr) {
      for (const std::string& sentence : findings(results, curve))
        add(short_name(results, *points.front(), {results.x_axis()}), sentence);
      continue;
    }
    add(short_name(results, *points.front()), search_sentence(results, *points.front()));
    if (points.size() > 1) add(short_name(results, *points.back()), search_sentence(results, *points.back()));
  }
  if (curves.size() > most_curves_told && !validity_of(results, {curves.front()}).empty())
    sentences.push_back(fmt::format("validity.csv has the ranges of all {} curves.", curves.size()));
  return sentences;
}

std::string caveat(const Results& results, const std::string& metric) {
  for (const PointResult& point : results.points)
    if (const Estimate* estimate = point.estimate(metric); estimate != nullptr && estimate->is_counted)
      return "Where nothing blocks, the simulated limit is counted, and is no evidence for a model";
  std::vector<std::string> notes;
  const PointResult& point = results.points.front();
  if (const Estimate* estimate = point.estimate(metric)) notes.push_back(estimate->note);
  for (const auto& [model, prediction] : point.predictions)
    if (const auto note = prediction.notes.find(metric); note != prediction.notes.end())
      notes.push_back(model + ": " + note->second);
  for (const std::string& note : notes)
    if (note.find("synthetic") != std::string::npos || note.find("reconstruction") != std::string::npos) return note;
  return "";
}

Table validity_table(const Results& results) {
  Table table{{"curve", "metric", "model", "within tolerance up to", "share of the limit", "limit by", "first failure",
               "within tolerance at"}};
  for (const Validity& found : validity_of(results)) {
    if (table.rows.size() == most_rows) break;
    const auto share = found.share_of_limit();
    table.rows.push_back({short_name(results, *found.curve.points.front(), {results.x_axis()}), found.metric,
                          found.model, found.up_to != nullptr ? x_text(results, found.up_to) : "none",
                          share ? fmt::format("{:.0f}%", 100 * *share) : "", share ? found.limit->source : "",
                          x_text(results, found.fails_at), tally_in_words(found.tally)});
  }
  return table.without_empty_columns();
}

Table limit_table(const Results& results) {
  const Unit unit = results.system.metrics.front().unit;
  Table table{{"at", "source", results.system.load, "interval", "bottleneck"}};
  for (const PointResult& point : results.points) {
    for (const std::string& source : results.sources()) {
      const auto [value, interval] = limit_cells(point, source, unit);
      const auto busiest = point.table(source, tables::bottleneck);
      table.rows.push_back(
          {results.label(point), source, value, interval, busiest.empty() ? "" : busiest.front().item});
    }
  }
  return table.without_empty_columns();
}

}  // namespace weft
