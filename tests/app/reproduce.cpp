#include "core/csv.hpp"
#include "study/papers.hpp"
#include "tests/report/browser.hpp"

namespace weft {

TEST_CASE("reproduce judges every claim of the five papers") {
  const Workspace here;
  REQUIRE(here.weft({"reproduce", "--quick", "-q", "-o", "out"}).succeeded());
  std::map<std::string, Words> verdicts;
  CsvReader reader(here / "out/claims.csv");
  for (Cells row; reader.next(row);) {
    verdicts[row.at(0)].push_back(row.at(6) + '/' + row.at(10));
    if (row.at(10) == "fails") CHECK_THAT(row.at(12), has(".") && !has("{") && !has("unknown"));
  }
  // By the paper's formula, and by simulation.
  CHECK(verdicts["javadi"] == Words{"/holds", "/fails", "/fails", "holds/holds", "holds/holds", "holds/unclear"});
  CHECK(verdicts["hamid"] ==
        Words{"holds/fails", "holds/fails", "holds/fails", "fails/fails", "fails/fails", "fails/fails", "fails/fails"});
  CHECK(verdicts["taniguchi"] == Words{"/untestable", "/untestable", "holds/holds", "holds/unclear", "holds/holds",
                                       "fails/fails", "fails/fails"});
  CHECK(verdicts["zhao"] == Words{"holds/fails", "untestable/untestable", "untestable/untestable", "fails/holds",
                                  "fails/fails", "fails/fails", "/fails", "/untestable"});
  CHECK(verdicts["techopitayakul"] == Words{"holds/untestable", "holds/untestable", "fails/fails", "fails/fails",
                                            "untestable/untestable", "untestable/untestable", "untestable/untestable",
                                            "/untestable", "/untestable", "/untestable"});

  for (const int width : {1280, 390}) CHECK(layout_faults(here, width) == "legible");
  const std::string report = here.read("out/report.html");
  const std::string manual = read_file(source("docs/papers/findings.md"));
  REQUIRE(papers_named("").size() == 5);
  for (const Paper& paper : papers_named("")) {
    CHECK(report.find("<figure id=\"" + paper.system->description.name) != std::string::npos);
    for (const Claim& claim : paper.claims) {
      CAPTURE(claim.says);
      CHECK(manual.find(claim.says) != std::string::npos);
    }
  }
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
  CHECK(verdict({509 * us, 511 * us}) == Verdict::holds);
  CHECK(verdict({900 * us, 1100 * us}) == Verdict::fails);
  CHECK(verdict({experiments.at("half").points[0].interval("wait")->value}) == Verdict::unclear);
}

}  // namespace weft
