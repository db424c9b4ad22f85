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
    const drawn = all('figure').filter(f => f.querySelector('.canvas')?.getBBox().width > 100).map(f => `drawn ${f.id};`);
    const fetched = all('[src], link[href], a[href]:not([href^="#"])').length;
    const answer = drawn.join('') + `fetches ${fetched};` + all('h1, figure .title').map(e => `[${e.textContent.trim()}]`).join(''))");
}

/// The page up to its first plot.
std::string first_screen(const Workspace& here) {
  const std::string report = here.read("out/report.html");
  const std::size_t start = report.find("<main>");
  return report.substr(start, report.find("<figure") - start);
}

}  // namespace

TEST_CASE("each system's report is legible in a browser at any width, and its terms add up") {
  for (const System& system : all_systems()) {
    CAPTURE(system.description.name);
    const Workspace here;
    REQUIRE(here.command("run", example_scenario(system), {"--set", "run.max_samples=2e4"}).succeeded());
    const Results results = read_results(here / "out");
    const std::string page = as_rendered(here);
    CHECK_THAT(page, has("fetches 0;"));
    for (const int width : {1280, 390}) CHECK(layout_faults(here, width) == "legible");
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
                         has("of the gap is in the term") && has("concentrator wait"));
  for (const char* plot : {"latency-map-published", "terms-published", "throughput", "percentiles", "channels"})
    CHECK(exists(here / "out/plots" / (plot + std::string(".svg"))));
}

TEST_CASE("a report opens with what all of its curves show") {
  const Workspace here;
  const auto opening = [&](const std::string& services) {
    const std::string sweep = "sweep: {service: " + services + ", rate: [200, 500, 1500]}";
    REQUIRE(here.command("run", "system: queue\nparameters: {service_time: 1 ms}\n" + sweep).succeeded());
    return first_screen(here);
  };
  CHECK_THAT(opening("[constant]"), has("exact is within 5% up to rate = 500 /s"));
  CHECK_THAT(opening("[exponential, constant]"),
             has("constant service has the lowest wait at rate = 200 /s to 500 /s.") &&
                 has("do not tell which curve saturates first") && has("<td>500 /s to 1500 /s</td>") &&
                 has("exact is within 5% at 4 of 6 points (2 saturated in both)"));
}

TEST_CASE("a report's opening is not cut short by a full stop in a name") {
  const Workspace here;
  REQUIRE(here.command("run", "system: queue\nmodels: {Lee et al. 2004: {wait: 1}}").succeeded());
  CHECK_THAT(first_screen(here), has("Lee et al. 2004 is within 5% at 0 of 1 point (1 failing).</p>"));
}

TEST_CASE("runs of different systems are overlaid") {
  const Workspace here;
  for (const std::string system : {"wormhole-clusters", "multicore-clusters"}) {
    here.write(system + ".yaml", "system: " + system + "\nsweep: {rate: [100, 200]}");
    REQUIRE(here.weft({"run", system + ".yaml", "--no-report"}).succeeded());
  }
  REQUIRE(here.weft({"report", "results/wormhole-clusters", "results/multicore-clusters", "-o", "both"}).succeeded());
  CHECK_THAT(here.read("both/plots/latency.gp"), has("title 'wormhole-clusters'") && has("title 'multicore-clusters'"));
  for (const int width : {1280, 390}) CHECK(layout_faults(here, width, "both/report.html") == "legible");
}

TEST_CASE("a scenario's plots section gives a figure one column wide") {
  const Workspace here;
  const Path scenario = source("scenarios/queue/own-model-figure.yaml");
  REQUIRE(here.weft({"run", scenario, "-o", "out", "--format", "pdf", "--set", "run.precision=5%"}).succeeded());
  CHECK_THAT(here.shell("pdfinfo out/plots/wait.pdf").output, has("244 x"));
  CHECK_THAT(here.shell("pdftotext out/plots/wait.pdf -").output,
             has("Offered load (%)") && has("M/M/1 formula") && !has("constant service") && !has("refined"));
  CHECK_THAT(here.read("out/plots/wait.gp"), has("set xrange [0:100]") && has("set yrange [0:10]"));
  CHECK_THAT(here.read("out/report.html"),
             has("data-name=\"M/M/1 formula\"") && has("Offered load: 50%; Mean wait: 1 ms"));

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

TEST_CASE("a report says which of two designs saturates first, and draws each one's fabric on one scale") {
  const Workspace here;
  // Along a ring of 8, the busiest link carries 16/7 of a host's load as a line, and 8/7 as a ring.
  REQUIRE(here.command("run", R"(
system: network
parameters: {topology.size: 8}
sweep: {topology.kind: [mesh, torus], topology.hosts_per_switch: [1, 2], load: [0.1, 0.3, 0.6]}
explain: {mesh: A line of switches}
run: {precision: 5%})")
              .succeeded());
  CHECK_THAT(first_screen(here), has("mesh saturates before torus in 2 of 2 like-for-like pairs") &&
                                     has("The first to saturate is mesh, hosts per switch 2.") &&
                                     has("The last is torus, hosts per switch 1.") &&
                                     has("<dd>A line of switches</dd>"));
  const auto scale_of = [&](const std::string& name) {
    const std::string script = here.read("out/plots/" + name + ".gp");
    return script.substr(script.find("set cbrange"), 20);
  };
  for (const char* name : {"fabric.2", "fabric.3", "fabric.4"}) CHECK(scale_of(name) == scale_of("fabric"));
  CHECK_THAT(here.read("out/report.html"), has("The ring marks the busiest: x") && has("(switch "));
  for (const int width : {1280, 390}) CHECK(layout_faults(here, width) == "legible");

  CHECK(in_browser(here, R"(
    const shown = () => [...document.querySelectorAll('.choice section')].findIndex(part => !part.hidden);
    const drawn = () => [...document.querySelectorAll('#latency [data-hints]')].filter(series => series.getBBox().width > 0).length;
    const [first, before] = [shown(), drawn()];
    document.querySelectorAll('.choice input')[3].click();
    const entry = document.querySelector('#latency .legend button');
    entry.click();
    const hidden = [...document.querySelectorAll('#latency .off[data-hints]')].map(series => series.dataset.name);
    entry.click();
    const answer = [first, shown(), hidden[0], hidden.every(name => name.startsWith(entry.textContent)), drawn() === before].join('|'))") ==
        "1|3|mesh, hosts per switch 1, simulated|true|true");
}

TEST_CASE("a crossover is marked, and each curve has its timeline, whose bars have values") {
  const Workspace here;
  REQUIRE(here.weft({"run", source("scenarios/network/all-reduce.yaml"), "-o", "out"}).succeeded());
  CHECK_THAT(first_screen(here),
             has("ring at 100 MB to 10 GB") &&
                 has("halving-doubling has the lowest completion_time at collective.size = 10 kB to 31.623 MB"));
  CHECK_THAT(here.read("out/plots/completion_time.gp"), has("halving-doubling wins below about 42.1 MB, ring above"));
  CHECK(exists(here / "out/plots/timeline.2.svg"));
  CHECK_FALSE(exists(here / "out/plots/hosts.svg"));
  for (const int width : {1280, 390}) CHECK(layout_faults(here, width) == "legible");
  CHECK_THAT(in_browser(here, R"(
    document.querySelector('#timeline .canvas').dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
    const answer = document.querySelector('.tooltip').textContent)"),
             has("sending; rank 0; time: "));
}

TEST_CASE("the reports of a search and of an optimiser are legible at any width") {
  const Workspace here;
  const std::string scenario = R"(
system: network
sweep: {topology.kind: [mesh, torus], topology.size: [4, 6]}
optimise: {minimise: cables, subject_to: [latency <= 1 s]}
run: {precision: 5%})";
  REQUIRE(here.command("saturate", scenario).succeeded());
  REQUIRE(here.command("optimise", scenario).succeeded());
  CHECK_THAT(here.read("out/saturation/report.html"), has("The lowest limit is that of mesh, size 6"));
  for (const int width : {1280, 390})
    for (const char* report : {"out/report.html", "out/saturation/report.html"})
      CHECK(layout_faults(here, width, report) == "legible");
}

TEST_CASE("the check of a page's layout finds each kind of fault") {
  const Workspace here;
  here.write("out/report.html",
             "<head></head><p style='font-size: 6px'>a</p><p style='margin-left: -99px'>b</p>"
             "<p>c<span style='margin-left: -6px'>d</span></p><script>unknown()</script>");
  CHECK_THAT(layout_faults(here, 390),
             has("\"a\" is small") && has("\"b\" is cut off") && has("overlaps") && has("unknown"));
}

TEST_CASE("each figure holds its SVG, and its numbers as CSV") {
  const Workspace here;
  REQUIRE(here.command("predict", "system: queue\nsweep: {service: [constant, exponential], rate: [500, 1500]}")
              .succeeded());
  const auto file_in_page = [&](const std::string& name) {
    const char* reader = R"py(
import base64, re, sys, zlib
packed = re.search(f'data-file="{sys.argv[1]}" data-content="(.*?)"', open('out/report.html', encoding='utf-8').read())
sys.stdout.buffer.write(zlib.decompress(base64.b64decode(packed[1] + '=='))))py";
    return run_program({"/usr/bin/python3", "-c", reader, name}, here.path()).value().output;
  };
  CHECK(file_in_page("wait.svg") == here.read("out/plots/wait.svg"));
  CHECK_THAT(file_in_page("wait.csv"), has("series,rate (1/s),wait (s),low wait (s),high wait (s),note\n") &&
                                           has("\"exponential service, exact\",500,0.001,,,\n"));
}

TEST_CASE("only a case or a swept choice can be explained") {
  const std::string scenario = "system: queue\nsweep: {service: [constant, exponential]}\nexplain: {constant: Fixed";
  CHECK_THAT(Workspace().command("check", scenario + ", exponental: x}").errors,
             has("s.yaml:3: explain.exponental: is no case and no swept choice; did you mean 'exponential'?"));
  CHECK(Workspace().predict(scenario + "}").explanations == Explanations{{"constant", "Fixed"}});
  CHECK(Workspace().predict(scenario + "}", {"--set", "service=exponential"}).explanations.empty());
}

}  // namespace weft
