// docs/guide/optimise.md has the method.

#include "study/optimise/optimise.hpp"

#include <cstdint>

#include "core/errors.hpp"
#include "study/optimise/judgement.hpp"
#include "study/optimise/screening.hpp"
#include "study/optimise/survey.hpp"
#include "study/study.hpp"

namespace weft {
namespace {

/// Batches do not go by the number of workers, so that it changes no result.
constexpr std::size_t least_batch = 4;
constexpr int most_runs = 4;
constexpr std::uint64_t growth_per_run = 4;

/// A design that can be built, and that meets its exact constraints.
struct Candidate {
  std::size_t point;
  Family family;
  Quantities exact;
  bool has_exact_objective;
  bool was_forecast = false;
  std::optional<Forecast> forecast{};
  int runs = 0;
};

using Batch = std::vector<Candidate*>;

class Optimiser {
 public:
  Optimiser(Study& study, Observer& observer)
      : study_(&study),
        goal_(&study.scenario().goal.value()),
        observer_(&observer),
        headline_(study.results().headlines().front().name),
        search_{study.results(), text_of(goal_->objective), goal_->maximises} {
    for (const Constraint& constraint : goal_->constraints)
      search_.constraints.push_back({constraint.text, text_of(constraint.quantity), constraint.is_upper_bound});
    survey();
  }

  DesignSearch run(Simulator& simulator) {
    Screening screening(study_->scenario(), search_.results, metrics_to_predict());
    rank(screening);
    bool has_tried_rejects = false;
    while (!observer_->wants_to_stop()) {
      Batch batch = close_calls();
      if (batch.empty()) batch = favourites(screening);
      if (batch.empty()) batch = rejects(screening, std::exchange(has_tried_rejects, true));
      if (batch.empty()) break;
      simulate(batch, simulator, screening);
    }
    if (observer_->wants_to_stop()) search_.best.reset();
    for (const auto& [point, first] : repeats_) {
      search_.designs[point] = search_.designs[first];
      search_.designs[point].is_repeat = true;
    }
    if (!search_.best) search_.nearest = nearest();
    search_.margins = screening.margins();
    study_->attach_pictures(search_.results);
    return std::move(search_);
  }

 private:
  static FormulaText text_of(const DesignFormula& formula) {
    return {formula.text(), formula.unit().value_or(Unit::none)};
  }

  Design& design_of(const Candidate& candidate) { return search_.designs[candidate.point]; }
  [[nodiscard]] double best_objective() const { return search_.designs[search_.best.value()].objective.value().value; }

  void survey() {
    search_.designs.resize(study_->points().size());
    std::map<Values, std::size_t> firsts;
    for (std::size_t i = 0; i < search_.designs.size() && !observer_->wants_to_stop(); ++i) {
      const Point& point = study_->points()[i];
      if (study_->scenario().system->errors(point.values).empty()) {
        if (const auto [first, is_new] = firsts.emplace(identity_of(study_->scenario(), point), i); !is_new) {
          repeats_[i] = first->second;
          continue;
        }
      }
      const auto [obstacle, exact] = survey_of(study_->scenario(), point);
      Design& design = search_.designs[i];
      design = obstacle.empty() ? judge(*goal_, exact, Feasible::unclear, exact_judge)
                                : Design{.feasible = Feasible::no, .shortfall = infinity, .obstacle = obstacle};
      if (design.feasible != Feasible::no)
        candidates_.push_back({i, family_of(search_.results.points[i]), exact, design.objective.has_value()});
    }
  }

  [[nodiscard]] std::vector<std::string> metrics_to_predict() const {
    std::vector<std::string> names = goal_->names();
    std::erase_if(names, [&](const std::string& name) {
      return search_.results.metric(name) == nullptr ||
             std::ranges::all_of(candidates_, [&](const Candidate& each) { return each.exact.contains(name); });
    });
    return names;
  }

  /// Judges a design by what a model says, with no margin.
  void take_forecast(Candidate& candidate, const Screening& screening) {
    if (std::exchange(candidate.was_forecast, true) || observer_->wants_to_stop()) return;
    candidate.forecast = screening.forecast(study_->points()[candidate.point].values);
    if (!candidate.forecast) return;
    Quantities known = candidate.exact;
    for (const auto& [metric, range] : candidate.forecast->metrics) known[metric] = Interval::around(range.value, 0);
    const Forecast& forecast = *candidate.forecast;
    design_of(candidate) = judge(*goal_, known, forecast.is_saturated() ? Feasible::no : Feasible::yes, forecast.model);
    search_.results.points[candidate.point].predictions[forecast.model] = forecast.prediction;
  }

  void rank(const Screening& screening) {
    for (Candidate& candidate : candidates_)
      if (!candidate.has_exact_objective) take_forecast(candidate, screening);
    std::ranges::stable_sort(candidates_, {}, [&](const Candidate& candidate) {
      const auto& objective = design_of(candidate).objective;
      if (!objective) return infinity;
      return search_.maximises ? -objective->value : objective->value;
    });
  }

  [[nodiscard]] bool may_win(const Design& design) const {
    return design.feasible != Feasible::no &&
           (!search_.best || !design.objective || search_.may_be_better(*design.objective, best_objective()));
  }

  [[nodiscard]] bool is_out_by_exact_objective(const Candidate& candidate) const {
    return candidate.has_exact_objective && search_.best &&
           !search_.is_better(search_.designs[candidate.point].objective.value().value, best_objective());
  }

  [[nodiscard]] std::size_t batch_size() const {
    const auto simulated = std::ranges::count_if(candidates_, [](const Candidate& each) { return each.runs > 0; });
    return std::max(least_batch, static_cast<std::size_t>(simulated) / 2);
  }

  [[nodiscard]] std::uint64_t samples_of(const Candidate& candidate) const {
    const Estimate* estimate = search_.results.points[candidate.point].estimate(headline_);
    return estimate == nullptr || estimate->status == Status::exact ? 0 : estimate->samples;
  }

  /// Simulated designs that may win, and whose runs were too short to tell.
  Batch close_calls() {
    Batch batch;
    const std::uint64_t most_samples = study_->scenario().run_settings().max_samples;
    for (Candidate& candidate : candidates_) {
      const bool can_run_longer =
          candidate.runs < most_runs && samples_of(candidate) > 0 && 2 * samples_of(candidate) <= most_samples;
      if (can_run_longer && design_of(candidate).feasible == Feasible::unclear && may_win(design_of(candidate)))
        batch.push_back(&candidate);
    }
    batch.resize(std::min(batch.size(), batch_size()));
    return batch;
  }

  /// The best of those that a model takes for winners, or of which it says nothing.
  Batch favourites(const Screening& screening) {
    Batch batch;
    const std::size_t size = batch_size();
    for (Candidate& candidate : candidates_) {
      if (batch.size() == size) break;
      if (candidate.runs > 0 || is_out_by_exact_objective(candidate)) continue;
      take_forecast(candidate, screening);
      if (may_win(design_of(candidate))) batch.push_back(&candidate);
    }
    return batch;
  }

  [[nodiscard]] bool is_out_by_model(const Candidate& candidate, const Screening& screening) const {
    if (!candidate.forecast) return false;
    if (screening.is_surely_saturated(*candidate.forecast, candidate.family)) return true;
    auto known = screening.with_margins(*candidate.forecast, candidate.family);
    if (!known) return false;
    known->insert(candidate.exact.begin(), candidate.exact.end());
    return !may_win(judge(*goal_, *known, Feasible::yes, ""));
  }

  /// By how much a model has a design lose: first by its load, and then by its constraints or its objective.
  [[nodiscard]] std::pair<int, Ratio> predicted_loss(const Candidate& candidate) const {
    const Design& design = search_.designs[candidate.point];
    const bool is_worse =
        search_.best && design.objective && !search_.is_better(design.objective->value, best_objective());
    return {candidate.forecast ? candidate.forecast->overload : 0,
            std::max(design.shortfall, is_worse ? relative_gap(design.objective->value, best_objective()) : 0)};
  }

  /// Those of each family that a model rejects most narrowly. The first such batch is simulated whatever the margins
  /// say, as a check.
  Batch rejects(const Screening& screening, bool trusts_margins) {
    std::map<Family, Batch> families;
    for (Candidate& candidate : candidates_)
      if (candidate.runs == 0 && !is_out_by_exact_objective(candidate) &&
          !(trusts_margins && is_out_by_model(candidate, screening)))
        families[candidate.family].push_back(&candidate);
    const std::size_t size = trusts_margins ? batch_size() : least_batch / 2;
    Batch batch;
    for (auto& [family, members] : families) {
      std::ranges::stable_sort(members, {}, [&](const Candidate* member) { return predicted_loss(*member); });
      members.resize(std::clamp<std::size_t>(size / families.size(), 1, members.size()));
      batch.insert(batch.end(), members.begin(), members.end());
    }
    return batch;
  }

  void simulate(const Batch& batch, Simulator& simulator, Screening& screening) {
    std::vector<Job> jobs;
    for (const Candidate* candidate : batch) {
      jobs.push_back(study_->job(candidate->point));
      RunSettings& settings = jobs.back().settings;
      if (candidate->runs > 0)
        settings.samples = std::min(growth_per_run * samples_of(*candidate), settings.max_samples);
    }
    std::vector<Estimates> found = simulator.run(jobs, *observer_);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      Candidate& candidate = *batch[i];
      PointResult& point = search_.results.points[candidate.point];
      point.simulated = std::move(found[i]);
      if (++candidate.runs == 1 && candidate.forecast) screening.compare(*candidate.forecast, point);
      const Design& design = design_of(candidate) = judge(*goal_, candidate.exact, point, headline_);
      if (design.feasible == Feasible::yes && design.objective &&
          (!search_.best || search_.is_better(design.objective->value, best_objective())))
        search_.best = candidate.point;
    }
  }

  /// A model's word is not taken for it.
  [[nodiscard]] std::optional<std::size_t> nearest() const {
    std::optional<std::size_t> found;
    const char* judge = candidates_.empty() ? exact_judge : simulation;
    for (std::size_t i = 0; i < search_.designs.size(); ++i) {
      const Design& design = search_.designs[i];
      if (design.judged_by == judge && design.obstacle.empty() &&
          (!found || design.shortfall < search_.designs[*found].shortfall))
        found = i;
    }
    return found;
  }

  const Study* study_;
  const DesignGoal* goal_;
  Observer* observer_;
  std::string headline_;
  DesignSearch search_;
  std::vector<Candidate> candidates_;           ///< The most promising first, once they are ranked.
  std::map<std::size_t, std::size_t> repeats_;  ///< By point: the earlier one that is the same design.
};

}  // namespace

void prefer_common_random_numbers(Scenario& scenario) {
  scenario.controls.try_emplace(common_random_numbers_key, Setting{"true", ""});
}

DesignSearch optimise(Scenario scenario, const Folder& folder, SimulatorOptions options, Observer& observer) {
  if (!scenario.goal)
    refuse("{}:1: optimise: is missing; add a section such as `optimise: {{minimise: latency}}`",
           scenario.file.string());
  if (const auto sweep = std::ranges::find_if(scenario.sweeps, &Sweep::automatic); sweep != scenario.sweeps.end())
    refuse("{}: {}: designs need a load of their own, and not `auto`; list the values", sweep->place, sweep->key);
  prefer_common_random_numbers(scenario);
  scenario.forget_measurements();
  Study study(std::move(scenario), BadPoints::keep);
  check_goal(study.scenario(), study.points());
  study.introduce_to(observer);
  Simulator simulator = study.make_simulator(folder, options);
  const Scenario& read = study.scenario();
  DesignSearch search = read.snapshots.naming_originals([&] { return Optimiser(study, observer).run(simulator); });
  if (search.best && read.system->survey) {
    const Values& values = study.points()[*search.best].values;
    if (const std::string caution = read.system->caution(values, *read.fabric(values, nullptr)); !caution.empty())
      observer.cautioned({caution});
  }
  return search;
}

}  // namespace weft
