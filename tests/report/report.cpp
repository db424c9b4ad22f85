#include "app/describe.hpp"
#include "core/text.hpp"
#include "output/result_files.hpp"
#include "report/figures.hpp"
#include "tests/report/browser.hpp"

namespace weft {
namespace {

/// What a browser makes of the report: each figure that is drawn, what it would fetch, and the headings' texts.
std::string as_rendered(const Workspace& here) {
  return in_browser(here, R"(
    const all = selector => [...document.querySelectorAll(selector)];
    const drawn = all('figure').filter(f => f.querySelector('svg').getBBox().width > 100).map(f => `drawn ${f.id};`);
    const fetched = all('[src], link[href], a[href]').length;
    const answer = drawn.join('') + `fetches ${fetched};` + all('h1, svg text').map(e => `[${e.textContent.trim()}]`).join(''))");
}

}  // namespace

TEST_CASE("each system's report shows its plots in a browser, and its terms add up") {
  for (const System& system : all_systems()) {
    CAPTURE(system.description.name);
    const Workspace here;
    REQUIRE(here.command("run", example_scenario(system), {"--set", "run.max_samples=2e4"}).succeeded());
    const Results results = read_results(here / "out");
    const std::string page = as_rendered(here);
    CHECK_THAT(page, has("fetches 0;"));
    for (const Metric& metric : results.headlines())
      CHECK_THAT(page, has("drawn " + metric.name + ";") && has("drawn " + metric.name + "-error;"));

    const std::string whole = results.metric("latency") != nullptr ? "latency" : "access_time";
    const PointResult& point = results.points.at(1);
    for (const std::string& source : results.sources()) {
      CAPTURE(source);
      const auto simulated = point.interval(whole);
      const auto total = source == simulation && simulated ? simulated->value : point.predicted(source, whole);
      double sum = 0;
      for (const Detail& term : point.table(source, tables::terms)) sum += term.value;
      if (total) CHECK_THAT(sum, WithinRel(*total, 1e-9));
    }
  }
}

TEST_CASE("a title stays text in HTML, SVG and PDF") {
  const std::string title = R"(a_b "c" 'd' <i>&amp; `touch ran` $(touch ran) x^2 \n 5%)";
  const Workspace here;
  REQUIRE(here.command("run", "system: queue\nsweep: {rate: [200, 400]}",
                       {"--set", "title=" + title, "--format", "pdf,png"})
              .succeeded());
  // The page's heading, and then the first plot's.
  const std::string shown = "[" + title + "]";
  const std::string page = as_rendered(here);
  CHECK_THAT(page, has("fetches 0;" + shown));
  CHECK(page.rfind(shown) > page.find(shown));
  CHECK_THAT(here.shell("pdftotext out/plots/wait.pdf -").output, has(title));
  CHECK(here.read("out/plots/wait.png").starts_with("\x89PNG"));
  CHECK(here.shell("cd out/plots && gnuplot wait.gp && find ../.. -name ran").output.empty());
}

TEST_CASE("without gnuplot the results are written, and the message names the package") {
  const Workspace here;
  here.write("s.yaml", "system: queue");
  const Ending ending = here.shell("PATH=/nowhere $0 run s.yaml -o out");
  CHECK(ending.succeeded());
  CHECK_THAT(ending.errors, has("gnuplot-nox"));
  CHECK(read_results(here / "out").points.at(0).interval("wait"));
}

TEST_CASE("the report tells how far a model holds, and which term is to blame") {
  const Workspace here;
  const Ending ending =
      here.command("run", "system: wormhole-clusters\nsweep: {heterogeneity: [0, 0.1], rate: [200, 400, 700, 1100]}");
  const std::string report = here.read("out/report.html");
  for (const std::string& text : {ending.output, report})
    CHECK_THAT(text, has("published is within 5% up to rate = 400 /s, which is 42% of saturation") &&
                         has("most of all in the term concentrator wait"));
  for (const char* plot : {"latency-map-published", "terms-published", "throughput", "percentiles", "channels"})
    CHECK(exists(here / "out/plots" / (plot + std::string(".svg"))));
}

TEST_CASE("a report opens with what all of its curves show") {
  const Workspace here;
  const auto opening = [&](const std::string& services) {
    const std::string sweep = "sweep: {service: " + services + ", rate: [200, 500, 1500]}";
    REQUIRE(here.command("run", "system: queue\nparameters: {service_time: 1 ms}\n" + sweep).succeeded());
    const std::string report = here.read("out/report.html");
    return report.substr(0, report.find("<svg"));
  };
  CHECK_THAT(opening("[constant]"), has("exact is within 5% up to rate = 500 /s"));
  CHECK_THAT(opening("[exponential, constant]"), has("At rate = 500 /s, the simulated wait ranges from ") &&
                                                     has("(service = constant) to ") &&
                                                     has("saturates at 2 of the 6 points") &&
                                                     has("exact is within 5% at 4 of 6 points (2 saturated in both)"));
}

TEST_CASE("a report's opening is not cut short by a full stop in a name") {
  const Workspace here;
  REQUIRE(here.command("run", "system: queue\nmodels: {Lee et al. 2004: {wait: 1}}").succeeded());
  const std::string report = here.read("out/report.html");
  CHECK_THAT(report.substr(0, report.find("<svg")),
             has("Lee et al. 2004 is within 5% at 0 of 1 point (1 failing).</p>"));
}

TEST_CASE("runs of different systems are overlaid") {
  const Workspace here;
  for (const std::string system : {"wormhole-clusters", "multicore-clusters"}) {
    here.write(system + ".yaml", "system: " + system + "\nsweep: {rate: [100, 200]}");
    REQUIRE(here.weft({"run", system + ".yaml", "--no-report"}).succeeded());
  }
  REQUIRE(here.weft({"report", "results/wormhole-clusters", "results/multicore-clusters", "-o", "both"}).succeeded());
  CHECK_THAT(here.read("both/plots/latency.gp"), has("title 'wormhole-clusters'") && has("title 'multicore-clusters'"));
}

TEST_CASE("a scenario's plots section gives a figure one column wide") {
  const Workspace here;
  const Path scenario = source("scenarios/queue/own-model-figure.yaml");
  REQUIRE(here.weft({"run", scenario, "-o", "out", "--format", "pdf", "--set", "run.precision=5%"}).succeeded());
  CHECK_THAT(here.shell("pdfinfo out/plots/wait.pdf").output, has("244 x"));
  CHECK_THAT(here.shell("pdftotext out/plots/wait.pdf -").output,
             has("Offered load (%)") && has("M/M/1 formula") && !has("constant service") && !has("refined"));
  CHECK_THAT(here.read("out/plots/wait.gp"), has("set xrange [0:100]") && has("set yrange [0:10]"));
  CHECK_THAT(here.read("out/report.html"), has("M/M/1 formula; Offered load: 50%; Mean wait: 1 ms"));

  REQUIRE(here.weft({"report", "out", "--set", "plots.models=none", "--set", "plots.labels.wait=Delay"}).succeeded());
  CHECK_THAT(here.read("out/plots/wait.gp"), has("'Delay (ms)'") && has("yerrorlines") && !has("M/M/1"));
}

TEST_CASE("a fault under plots is refused with its line") {
  const auto errors = [](const std::string& keys) {
    return Workspace().command("check", "system: queue\nplots: {" + keys + "}").errors;
  };
  CHECK_THAT(errors("labels: {rat: Load}"), has("s.yaml:2: plots.labels.rat: unknown name") && has("rate"));
  CHECK_THAT(errors("ranges: {wait: [0, 5 GB]}"), has("expected a time"));
  CHECK_THAT(errors("models: [mine]"), has("unknown name"));
}

TEST_CASE("a deadlock is not drawn as saturation") {
  const Results results{.system = {.metrics = {{"latency"}}},
                        .axes = {{"rate"}},
                        .points = {{.coordinates = {1.0}, .simulated = {{{"latency", {Status::deadlocked}}}}}}};
  const Plot plot = Figures(results).values(results.system.metrics[0]).at(0);
  CHECK(plot.traces.front().label == "deadlocked");
  CHECK(plot.traces.back().style == Trace::Style::deadlocked);
}

TEST_CASE("a plot's title stands as it was typed") {
  const std::string title =
      GENERATE(as<std::string>{}, "Bob's cluster @Lyon today", "'@ext' and @ext", "It's `date` at 5 o'clock # @x");
  const Workspace here;
  REQUIRE(here.command("predict", "title: \"" + title + "\"\nsystem: queue\nsweep: {rate: [100, 500]}").succeeded());
  CHECK_THAT(replaced(here.read("out/plots/wait.svg"), "&apos;", "'"), has(title));
}

}  // namespace weft
