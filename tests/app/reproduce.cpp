#include "core/csv.hpp"
#include "study/papers.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("reproduce judges every claim of the five papers") {
  const Workspace here;
  REQUIRE(here.weft({"reproduce", "--quick", "-q", "-o", "out"}).succeeded());
  std::map<std::string, std::string> verdicts;
  CsvReader reader(here / "out/claims.csv");
  for (Cells row; reader.next(row);) verdicts[row.at(1)] = row.at(10);

  const std::string report = here.read("out/report.html");
  const std::string manual = read_file(source("docs/findings.md"));
  REQUIRE(papers_named("").size() == 5);
  for (const Paper& paper : papers_named("")) {
    CHECK(report.find("<figure id=\"" + paper.system->description.name) != std::string::npos);
    for (const Claim& claim : paper.claims) {
      CAPTURE(claim.says);
      CHECK_FALSE(verdicts.at(claim.says).empty());
      CHECK(manual.find(claim.says) != std::string::npos);
    }
  }
  CHECK(verdicts.at("Figures 3 and 4: the model is accurate at light load.") == "holds");
  CHECK(verdicts.at("Figures 3 and 4: it stays accurate short of saturation.") == "fails");
  CHECK(report.find("Lost data: the Phish trace") != std::string::npos);
}

TEST_CASE("a claim's verdict follows the simulation") {
  const std::map<std::string, Results> experiments{{"half", run("system: queue")}};
  const auto verdict = [&](Range stated) {
    return judge({.readings = {{"x", {"half", "wait"}}},
                  .value = [](const auto& read) { return read("x"); },
                  .stated = stated},
                 experiments)
        .verdict;
  };
  CHECK(verdict({480 * us, 520 * us}) == Verdict::holds);
  CHECK(verdict({900 * us, 1100 * us}) == Verdict::fails);
  CHECK(verdict({experiments.at("half").points[0].interval("wait")->value}) == Verdict::unclear);
}

}  // namespace weft
