#include "report/answer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/ranking.hpp"

namespace weft {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t most_named = 3;
constexpr std::size_t most_answer_rows = 64;

/// "a, b and 3 more". Names have commas of their own.
std::string some_of(Words names) {
  if (names.size() > most_named) {
    const std::size_t others = names.size() - (most_named - 1);
    names.resize(most_named - 1);
    names.push_back(fmt::format("{} more", others));
  }
  if (names.size() > 1)
    for (std::string& name : names)
      if (name.find(',') != std::string::npos) name = fmt::format("“{}”", name);
  return listed(names, "and");
}

std::string prefixed(const std::string& name, const std::string& sentence) {
  return name.empty() || sentence.empty() ? sentence : fmt::format("{}: {}", name, sentence);
}

class Answer {
 public:
  Answer(const Results& results, const Metric& metric)
      : results_(&results), metric_(metric), source_(ranking_source(results, metric)), panels_(panels_of(results)) {
    for (const Panel& panel : panels_)
      for (const NamedCurve& curve : panel.curves) curves_.push_back({&curve, saturation_of(results, curve, source_)});
  }

  [[nodiscard]] Words sentences() const {
    Words all;
    if (metric_.name == limit_metric) {
      all = {extreme_limit(true), extreme_limit(false)};
    } else if (!has_numeric_x(*results_)) {
      for (const auto& [curve, saturation] : curves_ | std::views::take(most_named + 1))
        all.push_back(prefixed(curve->name, best_choice(*curve)));
    } else if (curves_.size() > 1) {
      for (std::size_t axis = 0; axis < results_->axes.size(); ++axis) all.push_back(saturation_in_pairs(axis));
      all.push_back(first_and_last_to_saturate());
      for (const Panel& panel : panels_ | std::views::take(most_named + 1))
        all.push_back(prefixed(panel.shared, leads_sentence(panel)));
    }
    std::erase(all, "");
    if (!all.empty() && source_ != simulation)
      all.insert(all.begin(), fmt::format("Nothing was simulated, so this is by {}.", source_));
    return all;
  }

  [[nodiscard]] Table table() const {
    if (metric_.name == limit_metric) return table_of_limits();
    if (curves_.size() < 2) return {};
    const bool is_numeric = has_numeric_x(*results_);
    const std::string along = results_->axes[results_->x_axis().value()].key;
    const std::vector<std::size_t> places = places_shown();
    Table table{{"curve", "saturates at " + along, fmt::format("{} {} at", best_word(), metric_.name)}};
    for (const std::size_t place : places)
      table.header.push_back(fmt::format("{} at {}", metric_.name, x_text(*results_, curves_[0].curve->points[place])));
    for (const Panel& panel : panels_) {
      const std::vector<Lead> leads = leads_in(*results_, panel, source_, metric_);
      for (const NamedCurve& curve : panel.curves) {
        if (table.rows.size() == most_answer_rows) break;
        Words& row = table.rows.emplace_back(Words{curve.name, saturation_cell(curves_[curve.number].saturation),
                                                   is_numeric ? leads_cell(leads, curve) : best_cell(curve)});
        for (const std::size_t place : places) row.push_back(value_cell(*curve.points[place]));
        table.curves.push_back(curve.number);
      }
    }
    if (curves_.size() > most_answer_rows) {
      table.rows.emplace_back(table.header.size());
      table.rows.back().front() = fmt::format("… {} more", curves_.size() - most_answer_rows);
    }
    return table.without_empty_columns();
  }

 private:
  struct RankedCurve {
    const NamedCurve* curve;
    Bracket saturation;
  };

  [[nodiscard]] const char* best_word() const { return metric_.more_is_better ? "highest" : "lowest"; }

  [[nodiscard]] std::string value_cell(const PointResult& point) const {
    const auto value = value_at(point, source_, metric_.name);
    if (!value) return "";
    if (std::isinf(value->value))
      return source_ == simulation && results_->deadlocks_at(point) ? "deadlocked" : "saturated";
    const bool is_rough = source_ == simulation && point.estimate(metric_.name)->status == Status::imprecise;
    return format_quantity(value->value, metric_.unit, 3) + (is_rough ? " (imprecise)" : "");
  }

  /// Places along the curves, if they all have the same: the two ends, or every choice of a few.
  [[nodiscard]] std::vector<std::size_t> places_shown() const {
    std::vector<std::size_t> common;
    const std::size_t x = results_->x_axis().value();
    const auto& first = curves_.front().curve->points;
    const bool is_numeric = has_numeric_x(*results_);
    for (std::size_t place = 0; place < first.size(); ++place) {
      const auto has_it = [&](const RankedCurve& other) {
        const auto& points = other.curve->points;
        return place < points.size() && points[place]->coordinates[x] == first[place]->coordinates[x];
      };
      if (std::ranges::all_of(curves_, has_it)) common.push_back(place);
    }
    if (!is_numeric) return common.size() <= most_named + 1 ? common : std::vector<std::size_t>{};
    if (common.size() < 2) return common;
    // A curve that saturates has no value at the far end.
    if (curves_.front().saturation.has_an_end()) return {common.front()};
    return {common.front(), common.back()};
  }

  [[nodiscard]] std::string saturation_cell(const Bracket& bracket) const {
    const auto text = [&](double load) { return format_quantity(load, results_->load_unit, 3); };
    if (!bracket.has_an_end()) return "";
    if (!bracket.low) return text(*bracket.high) + " or less";
    if (!bracket.high) return "more than " + text(*bracket.low);
    return text(*bracket.low) == text(*bracket.high) ? text(*bracket.low)
                                                     : fmt::format("{} to {}", text(*bracket.low), text(*bracket.high));
  }

  /// For a key with two values: which of them saturates first, where the other keys are alike.
  [[nodiscard]] std::string saturation_in_pairs(std::size_t axis) const {
    const std::size_t x = results_->x_axis().value();
    std::map<std::vector<Value>, std::vector<const RankedCurve*>> pairs;
    for (const RankedCurve& each : curves_) {
      std::vector<Value> others = each.curve->points.front()->coordinates;
      others[axis] = others[x] = {};
      pairs[others].push_back(&each);
    }
    if (pairs.size() < 2 || std::ranges::any_of(pairs, [](const auto& pair) { return pair.second.size() != 2; }))
      return "";
    // By the side that saturates first: the other keys of those pairs.
    std::array<Words, 2> firsts;
    for (const auto& [others, pair] : pairs)
      for (const std::size_t side : {0U, 1U})
        if (is_below(pair[side]->saturation, pair[1 - side]->saturation))
          firsts.at(side).push_back(short_name(*results_, *pair[0]->curve->points.front(), {axis, x}));
    const std::size_t side = firsts[1].size() > firsts[0].size() ? 1 : 0;
    if (firsts.at(side).empty()) return "";
    const auto name = [&](std::size_t of) {
      return short_name(*results_, axis, pairs.begin()->second[of]->curve->points.front()->coordinates[axis]);
    };
    const auto count = [&](std::size_t of) {
      const Words& names = firsts.at(of);
      return fmt::format("in {} of {} like-for-like pairs{}", names.size(), pairs.size(),
                         names.size() == 1 ? " (" + names.front() + ")" : "");
    };
    std::string text = fmt::format("{} saturates before {} {}", name(side), name(1 - side), count(side));
    if (!firsts.at(1 - side).empty()) text += ", and after it " + count(1 - side);
    if (const std::size_t ties = pairs.size() - firsts[0].size() - firsts[1].size(); ties > 0)
      text += fmt::format(". In {} the loads tried cannot tell", ties);
    return text + '.';
  }

  [[nodiscard]] std::string first_and_last_to_saturate() const {
    Words first;
    Words last;
    for (const RankedCurve& one : curves_) {
      const auto comes_before = [&](const RankedCurve& other) { return is_below(other.saturation, one.saturation); };
      const auto comes_after = [&](const RankedCurve& other) { return is_below(one.saturation, other.saturation); };
      const bool follows = std::ranges::any_of(curves_, comes_before);
      const bool precedes = std::ranges::any_of(curves_, comes_after);
      if (!follows) first.push_back(one.curve->name);
      if (!precedes) last.push_back(one.curve->name);
    }
    if (first.size() < curves_.size()) {
      const auto among = [](const Words& names) { return (names.size() > 1 ? "among " : "") + some_of(names); };
      return fmt::format("The first to saturate is {}. The last is {}.", among(first), among(last));
    }
    const auto saturates = [](const RankedCurve& each) { return each.saturation.high.has_value(); };
    return std::ranges::any_of(curves_, saturates) ? "The loads tried do not tell which curve saturates first." : "";
  }

  [[nodiscard]] std::string stretch_of(const Lead& lead) const {
    if (lead.from == lead.to) return x_text(*results_, lead.from);
    return fmt::format("{} to {}", x_text(*results_, lead.from), x_text(*results_, lead.to));
  }

  [[nodiscard]] std::string leads_cell(const std::vector<Lead>& leads, const NamedCurve& curve) const {
    Words stretches;
    for (const Lead& lead : leads)
      if (lead.curve == &curve) stretches.push_back(stretch_of(lead));
    return stretches.empty() ? "" : some_of(stretches);
  }

  [[nodiscard]] std::string leads_sentence(const Panel& panel) const {
    const std::vector<Lead> leads = leads_in(*results_, panel, source_, metric_);
    const std::string along = results_->axes[results_->x_axis().value()].key;
    if (leads.empty()) {
      const bool are_compared = panel.curves.size() > 1 && !places_shown().empty();
      return are_compared ? fmt::format("No curve's {} is clearly the {} at any {}.", metric_.name, best_word(), along)
                          : "";
    }
    std::vector<const NamedCurve*> leaders;
    for (const Lead& lead : leads)
      if (std::ranges::count(leaders, lead.curve) == 0) leaders.push_back(lead.curve);
    Words parts;
    for (const NamedCurve* curve : leaders) {
      const std::string claim =
          parts.empty() ? fmt::format("has the {} {} at {} =", best_word(), metric_.name, along) : "at";
      parts.push_back(fmt::format("{} {} {}", curve->name_in_panel, claim, leads_cell(leads, *curve)));
    }
    return fmt::format("{}.{}", fmt::join(parts, "; "), crossover_sentence(panel, leads));
  }

  /// For two curves that cross once: where each source has them cross.
  [[nodiscard]] std::string crossover_sentence(const Panel& panel, const std::vector<Lead>& ranked) const {
    if (panel.curves.size() != 2 || ranked.size() != 2) return "";
    const Axis& along = results_->axes[results_->x_axis().value()];
    Words found;
    Words without;
    for (const std::string& source : results_->sources()) {
      const std::vector<Lead> leads = leads_in(*results_, panel, source, metric_);
      if (const auto x = leads.size() == 2 ? crossover(*results_, leads[0], leads[1], source, metric_) : std::nullopt)
        found.push_back(fmt::format("{} by {}", format_quantity(*x, along.unit, 3), source));
      else if (leads.size() == 1)
        without.push_back(source);
    }
    if (found.empty()) return "";
    return fmt::format(" The two curves cross at about {}{}.", listed(found, "and"),
                       without.empty() ? "" : fmt::format(", and nowhere by {}", listed(without)));
  }

  [[nodiscard]] std::string best_cell(const NamedCurve& curve) const {
    Words names;
    for (const PointResult* point : best_of(curve.points, source_, metric_)) names.push_back(x_text(*results_, point));
    return names.empty() ? "" : some_of(names);
  }

  /// "a (3 µs), which cannot be told from b"
  [[nodiscard]] std::string with_ties(const std::vector<const PointResult*>& best, const auto& name_of) const {
    Words ties;
    for (const PointResult* point : best | std::views::drop(1)) ties.push_back(name_of(*point));
    return fmt::format("{} ({}){}", name_of(*best.front()), value_cell(*best.front()),
                       ties.empty() ? "" : ", which cannot be told from " + some_of(ties));
  }

  [[nodiscard]] std::string best_choice(const NamedCurve& curve) const {
    const auto best = best_of(curve.points, source_, metric_);
    if (curve.points.size() < 2 || best.empty()) return "";
    const std::size_t x = results_->x_axis().value();
    const auto name_of = [&](const PointResult& point) { return short_name(*results_, x, point.coordinates[x]); };
    return fmt::format("The {} {} is that of {}.", best_word(), metric_.name, with_ties(best, name_of));
  }

  [[nodiscard]] std::string extreme_limit(bool highest) const {
    std::vector<const PointResult*> known;
    for (const PointResult& point : results_->points)
      if (value_at(point, source_, limit_metric)) known.push_back(&point);
    const auto best = best_of(known, source_, {.name = limit_metric, .more_is_better = highest});
    if (known.size() < 2 || best.empty() || (!highest && best.size() == known.size())) return "";
    const std::size_t open = results_->points.size() - known.size();
    return fmt::format("The {} limit{} is that of {}.", highest ? "highest" : "lowest",
                       open == 0 ? "" : fmt::format(", of the {} that have a value,", known.size()),
                       with_ties(best, [&](const PointResult& point) { return short_name(*results_, point); }));
  }

  /// A limit need not lie in the middle of its bracket.
  [[nodiscard]] std::string with_bracket(const Estimate& limit) const {
    if (limit.is_counted || limit.status == Status::exact) return format_estimate(limit, metric_.unit);
    const auto text = [&](double value) { return format_quantity(value, metric_.unit); };
    return fmt::format("{} ({} to {}{})", text(limit.interval->value), text(limit.interval->low),
                       text(limit.interval->high), limit.status == Status::imprecise ? ", imprecise" : "");
  }

  [[nodiscard]] Table table_of_limits() const {
    if (results_->points.size() < 2) return {};
    Table table{{""}};
    for (const std::string& source : results_->sources()) table.header.push_back("by " + source);
    for (const PointResult& point : results_->points | std::views::take(most_answer_rows)) {
      const Estimate* found = point.estimate(limit_metric);
      const bool has_value = found != nullptr && found->interval;
      Words& row = table.rows.emplace_back(
          Words{short_name(*results_, point),
                has_value ? with_bracket(*found) : Bracket::among(point.simulated.details).in_words(metric_.unit)});
      for (const ModelSummary& model : results_->models) {
        const auto limit = point.predicted(model.name, limit_metric);
        row.push_back(limit ? format_quantity(*limit, metric_.unit) : "");
      }
    }
    return table.without_empty_columns();
  }

  const Results* results_;
  Metric metric_;
  std::string source_;
  std::vector<Panel> panels_;
  std::vector<RankedCurve> curves_;  ///< By number.
};

}  // namespace

Words answer_sentences(const Results& results, const Metric& metric) { return Answer(results, metric).sentences(); }

Table answer_table(const Results& results, const Metric& metric) { return Answer(results, metric).table(); }

}  // namespace weft
