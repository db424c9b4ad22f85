#include <algorithm>

#include "core/random.hpp"
#include "core/text.hpp"
#include "output/result_files.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr const char* sweep = "system: queue\nsweep: {rate: {from: 100, to: 900, points: 30}}\nrun: {samples: 3e5}\n";

/// A folder with the sweep as `s.yaml`, in which the shell has `run` and `stored`.
class Campaign : public Workspace {
 public:
  Campaign() { write("s.yaml", sweep); }

  Ending go(const std::string& script) const {
    return shell(
        R"(run=("$0" run s.yaml -o out --no-report); stored() { ls out/.weft/points 2>/dev/null | wc -l; }; )" +
        replaced(script, "$run", R"("${run[@]}")"));
  }

  /// Runs once more, and expects the files of an undisturbed run. Returns the progress shown.
  std::string finish() const {
    const Ending ending = go("$run");
    CAPTURE(ending.errors);
    REQUIRE(ending.succeeded());
    const Workspace undisturbed;
    undisturbed.run(read("s.yaml"));
    for (const char* file : {"out/results.csv", "out/details.csv"}) CHECK((read(file) == undisturbed.read(file)));
    return ending.errors;
  }
};

}  // namespace

TEST_CASE("a run computes only what is missing, unless it is forced") {
  const Campaign here;
  REQUIRE(here.go("$run --set 'rate=[100, 900]'").succeeded());
  CHECK_THAT(here.finish(), has("2 of 30 points are stored already") && has("[28/28]"));
  CHECK_THAT(here.go("$run --set rate=100 --force").errors, has("[1/1]"));
  for (const std::string change : {"--seed 2", "--set run.confidence=99%", "--set service=exponential"})
    CHECK_THAT(here.go("$run --set rate=100 " + change).errors, has("[1/1]"));
}

TEST_CASE("a stored point goes by the contents of its files") {
  const Campaign here;
  here.write("s.yaml", "system: dynamic-table\nparameters: {churn: trace, trace: t.csv}");
  here.write("t.csv", "a,0,9000\nb,100,5000\n");
  REQUIRE(here.go("$run").succeeded());
  CHECK_THAT(here.go("touch t.csv; $run").errors, has("1 of 1 points are stored"));
  CHECK_THAT(here.go("echo c,7,900 >> t.csv; $run").errors, has("[1/1]"));
}

TEST_CASE("kill -9 at 20 random moments loses nothing") {
  const Campaign here;
  Random random(1);
  for (int i = 0; i < 20; ++i)
    here.go(
        fmt::format("$run {} & sleep {:.3f}; kill -9 $!; wait", i % 4 == 3 ? "--force" : "", 0.15 * random.uniform()));
  here.finish();
}

TEST_CASE("a killed worker, or a damaged record, costs one point") {
  const Campaign here;
  const Ending killed = here.go(R"($run --jobs 1 &
    while kill -0 $! && ! read -r _ < out/results.csv; do
      read -r worker < /proc/$!/task/$!/children; kill -9 $worker && ((++kills == 3)) && break
    done 2>/dev/null; wait $!)");
  CHECK(killed.exit_status == 3);
  CHECK_THAT(here.read("out/results.csv"), has("failed") && has("signal 9") && has("converged"));
  here.finish();
  here.go("truncate -s 100 out/.weft/points/$(ls out/.weft/points | head -1)");
  CHECK_THAT(here.finish(), has("[1/1]"));
}

TEST_CASE("a run that cannot write says so, and loses nothing") {
  const Campaign here;
  // A limit on the size of files fails a write half-way, as a full disk does. Only the results are that large.
  const Ending ending = here.go("ulimit -f 8; $run -q");
  CHECK(ending.exit_status == 3);
  CHECK_THAT(ending.errors, has("cannot write out/results.csv"));
  CHECK_FALSE(exists(here / "out/results.csv"));
  CHECK_THAT(here.finish(), has("30 of 30 points are stored"));
}

TEST_CASE("two runs share one folder") {
  const Campaign here;
  CHECK(here.go("$run & $run && wait $!").succeeded());
  CHECK_THAT(here.finish(), has("30 of 30 points are stored"));
}

TEST_CASE("Ctrl-C keeps what is done, and writes partial results") {
  const Campaign here;
  // Left alone, the second point would run for hours.
  here.write("s.yaml", "system: queue\nsweep: {rate: [100000, 500]}\nrun: {samples: 1e11}");
  const Ending ending = here.go("$run & until (($(stored) > 0)); do sleep 0.02; done; kill -INT $!; wait $!");
  CHECK(ending.exit_status == 130);
  const Results partial = read_results(here / "out");
  CHECK(partial.points.at(0).is_saturated());
  CHECK(partial.points.at(1).simulated.metrics.empty());
}

TEST_CASE("three shards merge into the results of one run") {
  const Campaign here;
  REQUIRE(here.go("for i in 1 2 3; do $run --shard $i/3 & done; wait").succeeded());
  CHECK_FALSE(exists(here / "out/results.csv"));
  CHECK_THAT(here.finish(), has("30 of 30 points are stored"));
  CHECK_THAT(here.go("$run --shard 0/3").errors, has("I from 1 to N"));
}

TEST_CASE("a Slurm job array with one task cancelled gives the results of one run") {
  const Campaign here;
  const std::string slurm =
      "export SLURM_CONF=" + shell_line({Path(WEFT_PROGRAM).replace_filename("slurm/slurm.conf")}) + "; ";
  if (!here.go(slurm + R"([[ -f $SLURM_CONF ]] && scontrol ping | grep -q UP)").succeeded())
    return skip("Slurm is not running; scripts/slurm starts it");
  // The tasks are held until the second has been cancelled.
  const Ending ending = here.go(slurm + R"($run --slurm --shards 3 -- --hold --job-name="it's $$" &
    until job=$(squeue --noheader --name="it's $$" --format=%F) && [[ $job ]] || ! kill -0 $!; do sleep 0.1; done
    scancel "$job"_2; scontrol release "$job"; wait $!)");
  CHECK(ending.succeeded());
  CHECK_THAT(ending.errors, has("left 10 points undone"));
  const std::string merged = here.read("out/results.csv");
  here.finish();
  CHECK((merged == here.read("out/results.csv")));
  CHECK_THAT(here.go(slurm + "$run --slurm --force -- --partition=absent").errors, has("the job was not taken"));
}

TEST_CASE("weft harms no file that it did not write") {
  const Campaign here;
  here.write("out/results.csv", "mine");
  const Ending refused = here.go("$run --force");
  CHECK(refused.exit_status == 2);
  CHECK_THAT(refused.errors, has("weft did not write this file"));
  CHECK(here.read("out/results.csv") == "mine");

  REQUIRE(here.go("mv out/results.csv out/notes; $run --set rate=100 && echo edit > out/details.csv").succeeded());
  REQUIRE(here.go("$run --set rate=200").succeeded());
  CHECK(here.read("out/notes") == "mine");
  CHECK(here.read("out/details.edited-1.csv") == "edit\n");
}

}  // namespace weft
