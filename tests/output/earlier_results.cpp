#include <set>

#include "core/random.hpp"
#include "output/result_files.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr const char* queues = R"(system: queue
sweep: {rate: [200, 400, 600], service: [constant, exponential]}
run: {precision: 10%}
optimise: {maximise: rate, subject_to: wait < 0.5 ms})";

void succeed(const Workspace& here, const std::string& command, const std::string& scenario, const Words& flags = {}) {
  const Ending ending =
      command == "validate" ? here.weft({command, "out", "--no-report"}) : here.command(command, scenario, flags);
  CAPTURE(command, ending.errors);
  REQUIRE(ending.succeeded());
}

std::set<double> simulated_in(const Results& results) {
  std::set<double> values;
  for (const PointResult& point : results.points)
    for (const auto& [metric, estimate] : point.simulated.metrics)
      if (estimate.interval) values.insert(estimate.interval->value);
  return values;
}

/// Of every set of results under the folder, each of which must be whole.
std::set<double> simulated_under(const Path& folder) {
  std::set<double> values;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.path().filename() == "run.json") values.merge(simulated_in(read_results(entry.path().parent_path())));
  return values;
}

}  // namespace

TEST_CASE("shared folder: a run removes the designs of other results, and predict keeps what was simulated") {
  const std::string scenario = R"(system: network
parameters: {topology: {kind: torus, size: 4x4}, switching: cut-through}
sweep: {load: [0.1, 0.2, 0.3, 0.35], routing: [minimal, adaptive]}
run: {precision: 2%}
optimise: {minimise: latency / load, subject_to: [latency_p99 <= 3 us]})";
  const Workspace here;
  succeed(here, "optimise", scenario);
  const std::string designs = here.read("out/designs.csv");
  REQUIRE_FALSE(is_empty(here / "out/plots"));

  const Results ran = here.run(scenario, {"--set", "load=0.1"});
  CHECK_FALSE(exists(here / "out/designs.csv"));
  CHECK_FALSE(exists(here / "out/report.html"));
  CHECK(is_empty(here / "out/plots"));
  CHECK(here.read("out/earlier/1/designs.csv") == designs);

  const Results predicted = here.predict(scenario);
  REQUIRE(predicted.points.size() == 8);
  CHECK(simulated_in(predicted) == simulated_in(ran));
  CHECK(predicted.points[1].interval("latency").value().value == ran.points[1].interval("latency").value().value);
  CHECK_FALSE(exists(here / "out/earlier/2"));
}

TEST_CASE("shared folder: predict after a run of the same points changes no table") {
  const std::string rates = GENERATE("[200, 600]", "auto");
  const std::string scenario = "system: queue\nrun: {precision: 20%}\nsweep: {rate: " + rates + "}";
  const Workspace here;
  here.run(scenario);
  const std::string tables = here.read("out/results.csv") + here.read("out/details.csv");
  here.predict(scenario);
  CHECK(here.read("out/results.csv") + here.read("out/details.csv") == tables);
  CHECK_FALSE(exists(here / "out/earlier"));

  CHECK(simulated_in(here.predict(scenario, {"--set", "service_time=0.5ms"})).empty());
  CHECK(here.read("out/earlier/1/results.csv") + here.read("out/earlier/1/details.csv") == tables);
}

TEST_CASE("shared folder: no order of commands loses a simulated value, or leaves designs of other results") {
  const Words commands{"run", "predict", "saturate", "optimise", "validate"};
  const Words settings{"run.seed=1", "rate=400", "service_time=0.9ms"};
  Random random(GENERATE(1U, 2U));
  const Workspace here;
  std::set<double> all = simulated_in(here.run(queues));
  bool has_designs = false;
  for (int step = 0; step < 15; ++step) {
    const std::string& command = commands[random.below(commands.size())];
    CAPTURE(step, command);
    succeed(here, command, queues, {"--no-report", "--set", settings[random.below(settings.size())]});
    if (command != "saturate" && command != "validate") has_designs = command == "optimise";
    CHECK(exists(here / "out/designs.csv") == has_designs);
    const std::set<double> now = simulated_under(here / "out");
    CHECK(std::ranges::includes(now, all));
    all = now;
  }
}

TEST_CASE("shared folder: a report goes with its results, and users' files stay") {
  const Workspace here;
  here.write("out/designs.csv", "mine");
  here.write("out/plots/mine.svg", "mine");
  here.write("out/earlier/1/notes.txt", "mine");
  succeed(here, "run", queues);
  here.write("out/plots/wait.gp", "edited");
  here.run(queues);
  CHECK(exists(here / "out/report.html"));

  here.run(queues, {"--seed", "2"});
  CHECK_FALSE(exists(here / "out/report.html"));
  CHECK(here.shell("ls out/plots out/earlier/1").output ==
        "out/earlier/1:\nnotes.txt\n\nout/plots:\nmine.svg\nwait.edited-1.gp\n");
  CHECK(here.read("out/designs.csv") == "mine");
  CHECK(here.read("out/plots/wait.edited-1.gp") == "edited");
  CHECK(here.weft({"validate", "out/earlier/2", "--no-report"}).succeeded());
}

}  // namespace weft
