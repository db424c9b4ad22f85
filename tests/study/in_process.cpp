// A study as a library: inside a process that has other work, other children and other studies.

#include <algorithm>

#include "study/scenario/reader.hpp"
#include "study/search/saturate.hpp"
#include "study/study.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr SimulatorOptions two_workers{.workers = 2};
constexpr const char* small_sweep = "system: queue\nsweep: {rate: [200, 400, 600]}\nrun: {samples: 1e3}";
constexpr const char* replay = "system: shared-memory\nparameters: {nodes: 4, workload: trace, trace: t.trace}";
constexpr const char* trace_of_misses = "0 r 1000\n0 r 2000\n0 r 3000\n0 r 4000\n";
constexpr const char* trace_of_hits = "0 r 1000\n0 r 1000\n0 r 1000\n0 r 1000\n";

/// Counts what it is told, and stops the study after some simulations.
struct CountingObserver : Observer {
  std::size_t stop_after = 1000;
  std::size_t simulations = 0;
  std::size_t searches = 0;
  std::size_t stored = 0;

  [[nodiscard]] bool wants_to_stop() const override { return simulations >= stop_after; }
  void found_stored(std::size_t count, std::size_t /*points*/) override { stored += count; }
  void searched(const Job& /*start*/, const std::string& /*goal*/) override { ++searches; }
  void simulated(const Description& /*system*/, const Job& /*job*/, const Path& /*platform*/,
                 const std::optional<Estimates>& /*estimates*/) override {
    ++simulations;
  }
};

Results run_study(const Workspace& here, const std::string& scenario, Observer& observer) {
  const Folder folder(here / "out");
  Study study(parse_scenario(scenario, here / "s.yaml"));
  Simulator simulator = study.make_simulator(folder, two_workers);
  study.place_points(&simulator, two_workers.workers, observer);
  study.simulate(simulator, observer);
  study.predict();
  return study.results();
}

double hit_ratio_in(const Results& results) { return results.points.at(0).interval("hit_ratio").value().value; }

}  // namespace

TEST_CASE("in process: a study leaves another child to whoever started it") {
  Child other([] { return 7; });
  while (!Child::any_ended({&other})) continue;
  CountingObserver tally;
  run_study(Workspace(), small_sweep, tally);
  CHECK(tally.simulations == 3);
  CHECK(other.wait().exit_status == 7);
}

TEST_CASE("in process: a study writes nothing to standard output or error") {
  const Workspace here;
  Child caller([&] {
    CountingObserver tally;
    run_study(here, small_sweep, tally);
    run_study(here, small_sweep, tally);
    // The hot spot's share has no effect under uniform traffic, which gives a caution.
    const std::string cautioned =
        "system: wormhole-clusters\nparameters: {clusters: 4, ports: 4, levels: 1, traffic.share: 0.3}\n"
        "run: {precision: 10%}";
    if (Study(parse_scenario(cautioned, "s.yaml")).cautions().empty()) return 2;
    static_cast<void>(saturate(parse_scenario(cautioned, "s.yaml"), {}, Folder(here / "search"), two_workers, tally));
    return tally.simulations == 3 && tally.stored == 3 && tally.searches == 1 ? 0 : 3;
  });
  const Ending ending = caller.wait();
  CHECK(ending.output.empty());
  CHECK_THAT(ending.errors, Catch::Matchers::Equals(""));
  CHECK(ending.exit_status == 0);
}

TEST_CASE("in process: each study reads a file as it was when that study began") {
  const Workspace here;
  const Folder folder(here / "out");
  Observer silent;
  here.write("t.trace", trace_of_misses);
  Study first(parse_scenario(replay, here / "s.yaml"));
  Simulator simulator = first.make_simulator(folder, two_workers);

  here.write("t.trace", trace_of_hits);
  CHECK(hit_ratio_in(run_study(here, replay, silent)) == 0.75);
  first.simulate(simulator, silent);
  CHECK(hit_ratio_in(first.results()) == 0);

  here.write("t.trace", "0 r 1000\n0 r 1000\n");
  CHECK(hit_ratio_in(run_study(here, replay, silent)) == 0.5);
}

TEST_CASE("in process: stopping one study does not stop the next, which goes on from its points") {
  const Workspace here;
  CountingObserver impatient;
  impatient.stop_after = 1;
  const Results partial = run_study(here, small_sweep, impatient);
  const auto is_simulated = [](const PointResult& point) { return point.interval("wait").has_value(); };
  CHECK(std::ranges::count_if(partial.points, is_simulated) == 1);

  CountingObserver patient;
  CHECK(std::ranges::all_of(run_study(here, small_sweep, patient).points, is_simulated));
  CHECK(patient.stored == 1);
  CHECK(patient.simulations == 2);
}

}  // namespace weft
