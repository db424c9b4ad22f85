#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr const char* small = R"(system: wormhole-clusters
parameters: {clusters: 4, ports: 4, levels: 1}
sweep: {rate: [2000, 6000, 9000, 20000]}
run: {precision: 2%}
)";

/// The XML that `weft platform` writes for the small scenario.
std::string small_platform(const Workspace& here) {
  const std::string files = here.command("platform", small).output;
  return here.read(files.substr(0, files.find('\n')));
}

}  // namespace

TEST_CASE("results are the same for any number of jobs") {
  const Workspace one;
  const Workspace two;
  one.run(small, {"--jobs", "1"});
  two.run(small, {"--jobs", "2"});
  CHECK(one.read("out/results.csv") == two.read("out/results.csv"));
  CHECK(one.read("out/details.csv") == two.read("out/details.csv"));
  CHECK(one.read("out/results.csv")
            .starts_with("point,rate,metric,unit,status,samples,simulated,ci_low,ci_high,model,predicted,error,verdict,"
                         "note,predicted_low,predicted_high\n"));
  two.run(small, {"--seed", "2"});
  CHECK(one.read("out/results.csv") != two.read("out/results.csv"));
}

TEST_CASE("the exit status tells what happened") {
  const Workspace here;
  const auto status = [&](const std::string& more) {
    return here.command("run", small + more, {"--no-report"}).exit_status;
  };
  CHECK(status("validate: {require: [refined], up_to: 75%}") == 0);
  CHECK(status("validate: {require: [published]}") == 1);
  CHECK(status("validate: {tolerance: much}") == 2);
  CHECK(here.weft({"run", "absent.yaml"}).exit_status == 2);
  CHECK(here.weft({"run", "s.yaml", "--unknown"}).exit_status == 2);
}

TEST_CASE("an edited link moves the simulation and the refined model") {
  const Workspace here;
  const std::string xml = small_platform(here);
  const PointResult before = here.run(small, {"--set", "rate=2000"}).points[0];
  here.write("same.xml", xml);
  CHECK(here.run(small, {"--set", "rate=2000", "--set", "platform=same.xml"}).points[0].interval("latency")->value ==
        before.interval("latency")->value);

  here.write("slow.xml",
             replaced(xml, R"("icn2-l1-0" bandwidth="500000000Bps")", R"("icn2-l1-0" bandwidth="250MBps")"));
  const PointResult after = here.run(small, {"--set", "rate=2000", "--set", "platform=slow.xml"}).points[0];
  CHECK(after.interval("latency")->low > 1.3 * before.interval("latency")->high);
  CHECK_THAT(error_of(after, "refined", "latency"), WithinAbs(0, 0.05));
  CHECK(after.predicted("published", "latency") == before.predicted("published", "latency"));
}

TEST_CASE("a platform file that does not fit is refused in one line") {
  const Workspace here;
  const std::string xml = small_platform(here);
  const auto [from, to, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"</zone>", "", "malformed XML"},
      {"icn2-l1-0", "renamed", "there is no link icn2-l1-0"},
      {"500000000Bps", "fast", "bad.xml"},
      {R"("weft.ports" value="4")", R"("weft.ports" value="8")", "weft.ports is 8"},
  }));
  here.write("bad.xml", replaced(xml, from, to));
  const Ending ending = here.command("check", std::string(small) + "platform: bad.xml");
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has(cause));
  CHECK(std::ranges::count(ending.errors, '\n') == 1);
}

TEST_CASE("a run leaves a report with its plots") {
  const Workspace here;
  REQUIRE(here.command("run", small).succeeded());
  CHECK_THAT(here.read("out/report.html"), has("<figure id=\"latency\"") && has("data-file=\"latency-error.svg\""));
  const std::string drawn = here.read("out/plots/latency.svg");
  remove(here / "out/plots/latency.svg");
  REQUIRE(run_program({"gnuplot", "latency.gp"}, here / "out/plots").value().succeeded());
  CHECK(here.read("out/plots/latency.svg") == drawn);
}

}  // namespace weft
