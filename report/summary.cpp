#include "report/summary.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/curves.hpp"
#include "report/findings.hpp"
#include "validate/comparison.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

/// Empty if the model fails nowhere by a finite error.
std::string worst_miss(const Results& results, const std::string& model, const Metric& metric) {
  std::vector<std::pair<Ratio, const PointResult*>> misses;
  for (const PointResult& point : results.points)
    if (const Comparison found = compare(results, point, model, metric.name);
        found.verdict == Verdict::fails && found.error)
      misses.emplace_back(found.error->value, &point);
  if (misses.empty()) return "";
  const auto [error, point] = std::ranges::max(misses, {}, [](const auto& miss) { return std::abs(miss.first); });
  const bool errs_one_way =
      std::ranges::all_of(misses, [worst = error](const auto& miss) { return miss.first * worst > 0; });
  const char* way = error > 0 ? "too high" : "too low";
  const std::string terms = blamed_terms(results, *point, model, metric.name);
  return fmt::format(" It is {}, by up to {} ({}).{}", errs_one_way ? way : "both too high and too low",
                     format_error(error), short_name(results, *point), terms.empty() ? "" : " There " + terms + '.');
}

}  // namespace

std::string summary_of(const Results& results) {
  constexpr std::size_t most_sentences = 3;
  std::vector<std::string> sentences = findings(results);
  sentences.resize(std::min(sentences.size(), most_sentences));
  // A full stop alone may be part of a name.
  for (std::string& sentence : sentences)
    if (const std::size_t end = std::min(sentence.find(". At "), sentence.find(". The ")); end != std::string::npos)
      sentence.resize(end + 1);
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::vector<std::string> model_summaries(const Results& results, const Metric& metric) {
  std::vector<std::string> sentences;
  for (const ModelSummary& model : results.models)
    if (const Tally tally = tally_of(results, model.name, metric.name); tally.compared() > 0)
      sentences.push_back(fmt::format("On {}, {} is within {:g}% at {}.{}", metric.name, model.name,
                                      100 * results.validation.tolerance, tally_in_words(tally),
                                      worst_miss(results, model.name, metric)));
  return sentences;
}

}  // namespace weft
