#include "validate/validity.hpp"

#include <fmt/ranges.h>

#include "output/result_files.hpp"
#include "report/findings.hpp"
#include "report/summary.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

Estimate converged(double value, double half_width = 0.01) {
  return {Status::converged, 1, Interval::around(value, half_width)};
}

Estimate tentative(double value) {
  Estimate estimate = converged(value);
  estimate.make_tentative("few samples");
  return estimate;
}

/// The curves `a` and `b` are the same. Each pair has a simulated wait and that of the model `m`, at rates from 1 on.
Results two_curves(const std::vector<std::pair<Estimate, double>>& waits) {
  Results results{.system = {.metrics = {{.name = "wait", .headline = true}}},
                  .models = {{"m", ""}},
                  .axes = {{"case"}, {"rate"}},
                  .validation = {.tolerance = 0.05},
                  .provenance = {.scenario = "{}"}};
  for (const std::string curve : {"a", "b"}) {
    double rate = 0;
    for (const auto& [simulated, predicted] : waits)
      results.points.push_back({.coordinates = {curve, ++rate},
                                .simulated = {{{"wait", simulated}}},
                                .predictions = {{"m", {{{"wait", predicted}}}}}});
  }
  return results;
}

}  // namespace

TEST_CASE("every count of points is out of all points, and tells of the worst unclear one") {
  const Results results = two_curves({{converged(1), 1},
                                      {tentative(1), 1.69},
                                      {converged(1), 1},
                                      {converged(1, 0.5), 1},
                                      {converged(1), 2},
                                      {{Status::failed}, 1},
                                      {{Status::saturated}, infinity}});
  const std::string on_one_curve =
      "2 of 7 points (1 failing; 2 unclear, as the simulation is too imprecise, with an error of up to +69.0%; "
      "1 saturated in both; 1 not compared)";
  CHECK_THAT(fmt::to_string(fmt::join(findings(results), "\n")), has("up to rate = 1, and in all at " + on_one_curve));
  CHECK(validity_table(results).rows.at(0).back() == on_one_curve);
  CHECK_THAT(model_summaries(results, results.system.metrics[0]).at(0),
             has("4 of 14 points (2 failing; 4 unclear") && has("+69.0%"));
  const Workspace here;
  write_results(results, Folder(here / "out"));
  CHECK_THAT(here.read("out/validity.csv"), has("a,wait,m,rate,0.05,1,5,,,,2,7,1,2,1,1,0.69"));
}

TEST_CASE("a validity range ends at a point that holds, and passes none that seems far off") {
  const auto up_to = [](const Estimate& second, double predicted, const Estimate& third) {
    const Results results = two_curves({{converged(1), 1}, {second, predicted}, {third, 1}});
    return std::get<double>(validity_of(results).at(0).up_to->coordinates[1]);
  };
  CHECK(up_to(tentative(1), 1, converged(1)) == 3);
  CHECK(up_to(tentative(1), 1, converged(1, 0.5)) == 1);
  CHECK(up_to(tentative(1), infinity, converged(1)) == 1);
}

}  // namespace weft
