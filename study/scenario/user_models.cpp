#include "study/scenario/user_models.hpp"

#include <cmath>
#include <set>

#include "analytic/expression.hpp"

namespace weft {
namespace {

constexpr std::size_t most_formulas = 1000;

struct Formula {
  std::string name;
  Expression expression;
  std::string place;
  const Metric* metric;  ///< Null for a named part.
};

/// In an order in which each needs only those before it.
using Formulas = std::vector<Formula>;

const Parameter* numeric_parameter(const System& system, const std::string& name) {
  for (const Parameter& parameter : system.parameters)
    if (parameter.is_numeric() && same_name(replaced(parameter.key, ".", "_"), replaced(name, ".", "_")))
      return &parameter;
  return nullptr;
}

Prediction evaluate(const System& system, const Formulas& formulas, const Values& values) {
  std::map<std::string, double> known;
  Prediction result;
  bool saturated = false;
  for (const Formula& formula : formulas) {
    const double value = formula.expression([&](const std::string& name) {
      if (const auto found = known.find(name); found != known.end()) return found->second;
      const auto* number = std::get_if<double>(&values.at(numeric_parameter(system, name)->key));
      return number != nullptr ? *number : std::nan("");
    });
    known[formula.name] = value;
    if (formula.metric == nullptr) continue;
    if (std::isnan(value))
      result.notes[formula.metric->name] = fmt::format("the formula for {} gives no number", formula.name);
    else
      result.metrics[formula.metric->name] = value;
    // Past full load, a queueing formula turns negative.
    saturated = saturated || (formula.metric->simulated && formula.metric->unit == Unit::seconds && value < 0) ||
                value == -infinity;
  }
  for (const Metric& metric : system.description.metrics)
    if (saturated && result.metrics.contains(metric.name) &&
        (metric.unit == Unit::seconds || result.metrics[metric.name] < 0))
      result.metrics[metric.name] = infinity;
  return result;
}

class ModelReader {
 public:
  ModelReader(const System& system, std::string prefix, ErrorList& errors)
      : system_(&system), prefix_(std::move(prefix)), errors_(&errors) {}

  void read(const Node& map, std::vector<std::pair<std::string, std::string>>& texts) {
    for (const Node& entry : map.children) {
      if (entry.type == Node::Type::map) {
        read(entry, texts);
        continue;
      }
      errors_->attempt(entry.place, prefix_ + entry.key, [&] {
        if (entry.text.empty()) refuse("expected a formula");
        if (texts.size() == most_formulas) refuse("a model has at most {} formulas", most_formulas);
        if (const Formula* first = named(entry.key)) refuse("is given twice, first at {}", first->place);
        const auto& metrics = system_->description.metrics;
        const auto metric =
            std::ranges::find_if(metrics, [&](const Metric& known) { return same_name(known.name, entry.key); });
        texts.emplace_back(entry.key, entry.text);
        given_.push_back({entry.key, Expression("0"), entry.place, metric == metrics.end() ? nullptr : &*metric});
        given_.back().expression = Expression(entry.text);
      });
    }
  }

  Formulas ordered() {
    for (const Formula& formula : given_)
      if (formula.metric != nullptr) visit(formula);
    if (!ordered_.empty() && has_unknown_name_) return ordered_;
    std::vector<std::string> metrics;
    for (const Metric& metric : system_->description.metrics) metrics.push_back(metric.name);
    const auto is_used = [&](const Formula& part) {
      return std::ranges::any_of(
          given_, [&](const Formula& other) { return std::ranges::count(other.expression.names(), part.name) > 0; });
    };
    for (const Formula& formula : given_)
      if (formula.metric == nullptr && !is_used(formula))
        errors_->add(formula.place, prefix_ + formula.name,
                     "is no metric, and no formula uses it; " + suggestion(formula.name, metrics));
    return ordered_;
  }

 private:
  [[nodiscard]] const Formula* named(const std::string& name) const {
    const auto found = std::ranges::find(given_, name, &Formula::name);
    return found == given_.end() ? nullptr : &*found;
  }

  void visit(const Formula& formula) {
    if (std::ranges::find(ordered_, formula.name, &Formula::name) != ordered_.end()) return;
    if (!open_.insert(formula.name).second)
      return errors_->add(formula.place, prefix_ + formula.name, "is defined by way of itself");
    for (const std::string& name : formula.expression.names()) {
      const bool is_parameter = numeric_parameter(*system_, name) != nullptr;
      if (const Formula* part = named(name); part != nullptr && (part != &formula || !is_parameter)) {
        visit(*part);
      } else if (!is_parameter) {
        errors_->add(formula.place, prefix_ + formula.name,
                     fmt::format("unknown name {}; {}", excerpt(name), suggestion(name, known_names())));
        has_unknown_name_ = true;
      }
    }
    ordered_.push_back(formula);
  }

  [[nodiscard]] std::vector<std::string> known_names() const {
    std::vector<std::string> names;
    for (const Parameter& parameter : system_->parameters)
      if (parameter.is_numeric()) names.push_back(parameter.key);
    for (const Formula& formula : given_) names.push_back(formula.name);
    return names;
  }

  const System* system_;
  std::string prefix_;
  ErrorList* errors_;
  Formulas given_;
  Formulas ordered_;
  std::set<std::string> open_;
  bool has_unknown_name_ = false;
};

}  // namespace

void read_user_model(const Node& node, Scenario& scenario, ErrorList& errors) {
  check_model_name(node.key, scenario.model_summaries());
  if (node.type != Node::Type::map || node.children.empty())
    refuse("expected formulas by metric, as in `latency: \"2 * rate\"`");
  const System& system = *scenario.system;
  ModelReader reader(system, "models." + node.key + ".", errors);
  reader.read(node, scenario.formulas[node.key]);
  const auto formulas = std::make_shared<const Formulas>(reader.ordered());
  scenario.models.push_back({node.key, "The scenario's own formulas",
                             [&system, formulas](const Values& fixed, const Fabric& fabric) -> Curve {
                               return [&system, &fabric, formulas, fixed](double load) {
                                 Values values = fixed;
                                 values[system.load_among(fixed).key] = load;
                                 if (system.implied_values)
                                   for (const auto& [key, value] : system.implied_values(values, fabric))
                                     values[key] = value;
                                 return evaluate(system, *formulas, values);
                               };
                             }});
}

}  // namespace weft
