#include "output/result_files.hpp"
#include "tests/support.hpp"
#include "validate/comparison.hpp"

namespace weft {
namespace {

constexpr const char* queue = "system: queue\nsweep: {rate: [200, 500]}\n";

std::optional<Verdict> verdict(const Results& results, std::size_t point, const std::string& model) {
  return compare(results, results.points.at(point), model, "wait").verdict;
}

}  // namespace

TEST_CASE("typed formulas get verdicts, limits and validity ranges") {
  const Workspace here;
  const Results results = here.run(std::string(queue) + R"yaml(models:
  md1: {wait: "load * service_time / (2 * (1 - load))", load: rate * service_time}
  mm1: {wait: "rate * service_time^2 / (1 - rate * service_time)"})yaml");
  CHECK(verdict(results, 1, "md1") == Verdict::holds);
  CHECK(verdict(results, 1, "mm1") == Verdict::fails);
  CHECK_THAT(limit_of(results.points[0], "md1"), WithinRel(1000, 1e-6));
  CHECK_THAT(here.read("out/validity.csv"),
             has("wait,md1,rate,0.05,500,,1000,exact,0.5,2,2,0,0,0,0,\n") && has("wait,mm1,rate,0.05,,200,"));
}

TEST_CASE("a mistake in a formula is refused with its line") {
  const auto [formulas, cause] = GENERATE(table<std::string, std::string>({
      {"wait: rat * 2", "s.yaml:5: models.mine.wait: unknown name 'rat'; did you mean 'rate'?"},
      {"wiat: rate", "s.yaml:5: models.mine.wiat: is no metric, and no formula uses it; did you mean 'wait'?"},
      {"wait: (rate", "s.yaml:5: models.mine.wait: "},
      {"wait: a\n    a: wait", "is defined by way of itself"},
  }));
  const Ending ending = Workspace().command("check", std::string(queue) + "models:\n  mine:\n    " + formulas);
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has(cause));
}

TEST_CASE("a table of predictions is joined to stored results") {
  const Workspace here;
  here.run(queue);
  here.write("mine.csv", GENERATE("rate,metric,predicted\n200,wait,0.000125\n500,wait,0.001\n",
                                  "\uFEFFMy model\r\n\r\nRate;Wait (µs)\r\n500;1000\r\n200,0;125\r\n",
                                  "# by hand\nrate\twait\n2e2\t125 us\n0.5 k/s\t1ms\n"));
  REQUIRE(here.weft({"validate", "out", "--model", "mine=mine.csv"}).succeeded());
  const Results results = read_results(here / "out");
  CHECK(verdict(results, 0, "mine") == Verdict::holds);
  CHECK(verdict(results, 1, "mine") == Verdict::fails);
  CHECK_THAT(here.read("out/plots/wait-error.svg"), has("mine"));
  CHECK(here.weft({"validate", "out", "--set", "validate.require=mine", "--no-report"}).exit_status == 1);
}

TEST_CASE("judging stored results again changes nothing") {
  const Workspace here;
  here.run("system: optical-switch\nsweep: {cpus: [2, 7]}\nrun: {max_samples: 2e4}");
  const std::string before = here.read("out/results.csv") + here.read("out/details.csv");
  REQUIRE(here.weft({"validate", "out", "--no-report"}).succeeded());
  CHECK(here.read("out/results.csv") + here.read("out/details.csv") == before);
}

TEST_CASE("an edited interval that ends below its start is refused") {
  const Workspace here;
  here.run("system: queue\nrun: {max_samples: 2e4}");
  here.write("out/results.csv",
             "point,metric,unit,status,samples,simulated,ci_low,ci_high\n0,wait,s,converged,100,0.5,0.49,0.02\n");
  const Ending ending = here.weft({"validate", "out", "--no-report"});
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has("results.csv:2: ci_low: 0.49 is above ci_high, 0.02"));
}

TEST_CASE("a formula cannot assign") {
  const auto check = [](const std::string& formula) {
    return Workspace().command("check", "system: queue\nmodels: {mine: {wait: \"" + formula + "\"}}");
  };
  for (const char* formula : {"(rate = 400) ? 1 : 2", "rate=1", "rate => 400", "rate =< 400 ? 1 : 2"})
    CHECK_THAT(check(formula).errors, has("s.yaml:2") && has("=="));
  CHECK(check("rate == 400 || rate >= 1 || rate <= 2 || rate != 3").succeeded());
}

}  // namespace weft
