#include "study/scenario/design_goal.hpp"

#include <cmath>
#include <regex>
#include <set>

#include "study/scenario/error_list.hpp"
#include "study/scenario/yaml.hpp"

namespace weft {
namespace {

constexpr std::size_t longest_formula = 1000;
constexpr std::size_t most_metrics = 12;

double quantity_of_any_unit(const std::string& text) {
  for (const Unit unit :
       {Unit::ratio, Unit::seconds, Unit::bytes_per_second, Unit::bytes, Unit::metres, Unit::per_second, Unit::flops}) {
    try {
      return parse_quantity(text, unit);
    } catch (const InputError&) {
      continue;
    }
  }
  refuse("{} has no unit that weft knows; a product needs a *", excerpt(text));
}

std::string in_base_units(std::string text, std::optional<Unit> expected) {
  if (text.size() > longest_formula) refuse("a formula has at most {} characters", longest_formula);
  const std::string number = R"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\d.]|[eE][-+]?\d))";
  const std::string per_time = R"(/(?:[pnum]?s|µs|min|h|d)\b(?! *\())";
  const std::regex quantity(fmt::format(R"((^|[^\w.])({0} *(?:%|{1}|(?:[A-Za-z]|µ|μ)+(?:{1})?)))", number, per_time));
  std::string done;
  for (std::smatch match; std::regex_search(text, match, quantity); text = match.suffix()) {
    const bool is_whole = done.empty() && match.str(2) == text;
    const double value = is_whole && expected ? parse_quantity(text, *expected) : quantity_of_any_unit(match.str(2));
    done += match.prefix().str() + match.str(1) + format_exact(value);
  }
  return done + text;
}

/// Where a metric and a parameter have one name, it means the metric.
std::vector<Metric> usable_names(const System& system) {
  std::vector<Metric> all = system.description.metrics;
  std::erase_if(all, [](const Metric& metric) { return !metric.simulated; });
  for (const Parameter& parameter : system.parameters)
    if (parameter.is_numeric()) all.push_back({.name = parameter.key, .unit = parameter.unit, .simulated = false});
  return all;
}

/// The places of `<`, `>` and `=` outside brackets.
std::vector<std::size_t> comparison_marks(std::string_view text) {
  std::vector<std::size_t> marks;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(') ++depth;
    if (text[i] == ')') --depth;
    if (depth == 0 && std::string_view("<>=").find(text[i]) != std::string_view::npos) marks.push_back(i);
  }
  return marks;
}

void add_constraint(DesignGoal& goal, const std::string& typed, const System& system) {
  const std::string text = replaced(replaced(one_line(typed), "≤", "<="), "≥", ">=");
  const std::vector<std::size_t> marks = comparison_marks(text);
  const std::string sign = marks.empty() ? "" : text.substr(marks.front(), marks.back() + 1 - marks.front());
  if (!is_one_of(sign, {"<", "<=", ">", ">=", "=="}) || text[marks.front() == 0 ? 0 : marks.front() - 1] == '!')
    refuse("expected one comparison by <, <=, >, >= or ==, as in `latency <= 5 us`, got {}", excerpt(typed));
  std::string left = text.substr(0, marks.front());
  std::string right = text.substr(marks.back() + 1);
  const bool is_reversed = DesignFormula(left, system).names().empty();
  if (is_reversed) std::swap(left, right);
  const DesignFormula quantity(left, system);
  const DesignFormula bound(right, system, quantity.unit());
  const bool is_upper_bound = (sign.front() == '<') != is_reversed;
  goal.constraints.push_back({text, quantity, bound, is_upper_bound, sign.size() == 1});
  if (sign == "==") goal.constraints.push_back({text, quantity, bound, !is_upper_bound, false});
  goal.constraints_as_typed.push_back(text);
}

void place_new_names(DesignGoal& goal, const std::string& place) {
  for (const std::string& name : goal.names()) goal.places.emplace(name, place);
}

}  // namespace

DesignFormula::DesignFormula(std::string_view text, const System& system, std::optional<Unit> expected)
    : text_(trimmed(one_line(text))), expression_(in_base_units(text_, expected)) {
  const std::vector<Metric> usable = usable_names(system);
  std::size_t metrics = 0;
  for (const std::string& name : expression_.names()) {
    const auto found = std::ranges::find_if(usable, [&](const Metric& known) {
      return same_name(replaced(known.name, ".", "_"), replaced(name, ".", "_"));
    });
    if (found == usable.end()) {
      std::vector<std::string> known;
      for (const Metric& each : usable) known.push_back(each.name);
      refuse("unknown name {}; {}", excerpt(name), suggestion(name, known));
    }
    if (found->simulated && ++metrics > most_metrics) refuse("a formula has at most {} metrics", most_metrics);
    names_.push_back(found->name);
    if (name == text_) unit_ = found->unit;
  }
}

std::optional<Interval> DesignFormula::over(const Quantities& known) const {
  std::map<std::string, double> values;
  std::vector<std::pair<std::string, Interval>> uncertain;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    const auto found = known.find(names_[i]);
    if (found == known.end()) return {};
    values[expression_.names()[i]] = found->second.value;
    if (found->second.low < found->second.high) uncertain.emplace_back(expression_.names()[i], found->second);
  }
  const auto evaluate = [&] { return expression_([&](const std::string& name) { return values.at(name); }); };
  const double value = evaluate();
  if (std::isnan(value)) return {};
  Interval range{value, value, value};
  for (std::size_t corner = 0; corner < std::size_t{1} << uncertain.size(); ++corner) {
    for (std::size_t i = 0; i < uncertain.size(); ++i)
      values[uncertain[i].first] = (corner >> i) % 2 == 0 ? uncertain[i].second.low : uncertain[i].second.high;
    const double there = evaluate();
    if (std::isnan(there)) return Interval{value, -infinity, infinity};
    range = {value, std::min(range.low, there), std::max(range.high, there)};
  }
  return range;
}

std::vector<std::string> DesignGoal::names() const {
  std::set<std::string> all(objective.names().begin(), objective.names().end());
  for (const Constraint& constraint : constraints)
    for (const DesignFormula* side : {&constraint.quantity, &constraint.bound})
      all.insert(side->names().begin(), side->names().end());
  return {all.begin(), all.end()};
}

std::optional<DesignGoal> read_design_goal(const Node& section, const System& system, ErrorList& errors) {
  std::optional<DesignGoal> goal;
  const Node* objective = nullptr;
  std::vector<Node> constraints;
  for (const Node& entry : section.children) {
    errors.attempt(entry.place, "optimise." + entry.key, [&] {
      const bool maximises = is_one_of(lower_case(entry.key), {"maximise", "maximize"});
      if (same_name(entry.key, "subject_to")) {
        std::ranges::copy(entry.type == Node::Type::list ? entry.children : std::vector{entry},
                          std::back_inserter(constraints));
      } else if (maximises || is_one_of(lower_case(entry.key), {"minimise", "minimize"})) {
        if (objective != nullptr) refuse("there is an objective already, at {}", objective->place);
        objective = &entry;
        goal = DesignGoal{DesignFormula(entry.text, system), maximises};
        place_new_names(*goal, entry.place);
      } else {
        refuse("unknown key; {}", suggestion(entry.key, {"minimise", "maximise", "subject_to"}));
      }
    });
  }
  if (objective == nullptr) refuse("expected `minimise:` or `maximise:`, with a formula");
  for (const Node& entry : constraints) {
    if (!goal || entry.is_blank()) continue;
    errors.attempt(entry.place, "optimise.subject_to", [&] { add_constraint(*goal, entry.text, system); });
    place_new_names(*goal, entry.place);
  }
  return goal;
}

}  // namespace weft
