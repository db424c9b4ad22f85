#include "report/gnuplot/plot_script.hpp"
#include "report/html/tables.hpp"
#include "tests/support.hpp"

namespace weft {

using Style = Trace::Style;

TEST_CASE("a plot's data name their series, columns and units, and a saturated point has no value") {
  const Workspace here;
  const std::string scenario = "system: queue\nsweep: {service: [constant, exponential], rate: [500, 1500]}";
  REQUIRE(here.command("run", scenario, {"--set", "run.precision=5%"}).succeeded());
  CHECK_THAT(here.read("out/plots/wait-error.gp"), has("set label '' at first 1500, graph 1.0"));
  CHECK_THAT(here.read("out/plots/wait.dat"),
             has("# constant service, simulated\n# rate (/s)\twait (µs)\tlow wait (µs)\thigh wait (µs)\n500\t") &&
                 has("# exponential service, exact\n# rate (/s)\twait (µs)\n500\t1000\n1500\tinf\n\n\n") &&
                 has("# exponential service, saturated\n# rate (/s)\n1500\n\n\n"));
}

TEST_CASE("a plot's data hold nothing that only its drawing needs") {
  const Trace bound{.style = Style::bound, .label = "x <= 7", .points = {{7, {}}}};
  const Trace unbounded{.style = Style::markers, .label = "wide", .points = {{2, {3, 1, infinity}, "imprecise"}}};
  CHECK_THAT(script_for({.x = {"x"}, .y = {"y"}, .traces = {bound, unbounded}}).data,
             has("# x <= 7\n# x\n7\n") && has("2\t3\t1\tinf\t# imprecise\n"));

  // The colours end at 20%.
  const Plot map{.x = {.categories = {"a", "b"}},
                 .y = {.categories = {"c"}},
                 .band = 0.05,
                 .cells = {{0, 0, 0.69}, {1, 0, -infinity}}};
  CHECK_THAT(script_for(map).data, has("error (%)\n0\t0\t69\t# a; c\n1\t0\t-inf\t# b; c\n"));
  CHECK_THAT(map_html(map), has(">+69</td>") && has("only the simulation is saturated or deadlocked\">sat</td>"));
}

}  // namespace weft
