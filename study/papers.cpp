#include "study/papers.hpp"

#include "analytic/expression.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/scenario/reader.hpp"
#include "study/scenario/yaml.hpp"
#include "study/shipped.hpp"
#include "study/study.hpp"

namespace weft {
namespace {

const Node& entry(const Node& map, std::string_view key) {
  static const Node absent;
  const auto found = std::ranges::find(map.children, key, &Node::key);
  return found == map.children.end() ? absent : *found;
}

std::vector<std::string> texts_of(const Node& list) {
  std::vector<std::string> texts;
  for (const Node& item : list.children) texts.push_back(item.text);
  return texts;
}

Experiment experiment_of(const Node& node) {
  Experiment experiment{
      node.key, entry(node, "scenario").text, texts_of(entry(node, "set")),     texts_of(entry(node, "quick")),
      {},       entry(node, "caption").text,  texts_of(entry(node, "figures")), entry(node, "beside").text};
  if (!entry(node, "along").is_blank()) experiment.search = {entry(node, "along").text, entry(node, "until").text};
  return experiment;
}

Reading reading_of(const Node& node) {
  const Values given{{"take", entry(node, "take").is_blank() ? "first" : entry(node, "take").text}};
  Reading reading{entry(node, "in").text,
                  entry(node, "of").text,
                  {},
                  ParameterReader(given).choice<Reading::Take>(
                      {.key = "take", .choices = {"first", "heaviest", "most", "least", "best"}}),
                  entry(node, "term").text};
  for (const Node& key : entry(node, "at").children) reading.at.emplace_back(key.key, key.text);
  return reading;
}

Claim claim_of(const Node& node) {
  Claim claim{.says = entry(node, "says").text,
              .measure = entry(node, "measure").text,
              .value = Expression(entry(node, "value").is_blank() ? "x" : entry(node, "value").text),
              .unit = unit_named(entry(node, "unit").text),
              .lost = entry(node, "lost").text,
              .has_printed_inputs = entry(node, "printed_inputs").text == "true",
              .why = entry(node, "why").text,
              .because = entry(node, "because").text};
  for (const Node& reading : entry(node, "evidence").children) claim.evidence[reading.key] = reading_of(reading);
  for (const Node& reading : entry(node, "read").children) claim.readings[reading.key] = reading_of(reading);
  const auto bound = [&](const char* key, double open) {
    return entry(node, key).is_blank() ? open : parse_quantity(entry(node, key).text, claim.unit);
  };
  if (const Range stated{bound("from", -infinity), bound("to", infinity)};
      stated.low > -infinity || stated.high < infinity)
    claim.stated = stated;
  return claim;
}

Paper paper_of(const Node& root) {
  Paper paper{entry(root, "author").text, entry(root, "about").text, &system_named(entry(root, "system").text)};
  for (const Node& node : entry(root, "experiments").children) paper.experiments.push_back(experiment_of(node));
  for (const Node& node : entry(root, "claims").children) paper.claims.push_back(claim_of(node));
  return paper;
}

}  // namespace

Results Experiment::run(bool quick, const std::vector<std::string>& overrides, const Folder& folder,
                        SimulatorOptions options, Observer& observer) const {
  std::vector<std::string> all_settings = settings;
  if (quick) {
    all_settings.insert(all_settings.end(), {"run.precision=5%", "run.max_samples=6e4"});
    std::ranges::copy(quick_settings, std::back_inserter(all_settings));
  }
  std::ranges::copy(overrides, std::back_inserter(all_settings));
  Scenario parsed = parse_scenario(shipped_file(scenario), scenario, all_settings);
  if (search) return saturate(std::move(parsed), *search, folder, options, observer);
  Study study(std::move(parsed));
  Simulator simulator = study.make_simulator(folder, options);
  study.simulate(simulator, observer);
  study.predict();
  return std::move(study.results());
}

std::vector<Paper> papers_named(const std::string& name) {
  std::vector<Paper> papers;
  std::vector<std::string> authors;
  for (const std::string& path : shipped_paths()) {
    if (!path.ends_with(".claims")) continue;
    Paper paper = paper_of(parse_yaml(shipped_file(path), path));
    authors.push_back(paper.author);
    if (name.empty() || lower_case(name).starts_with(paper.author) || same_name(name, paper.system->description.name))
      papers.push_back(std::move(paper));
  }
  if (papers.empty()) refuse("{}; a paper may also be named by its system", not_one_of(name, authors));
  std::ranges::sort(papers, {}, &Paper::system);
  return papers;
}

}  // namespace weft
