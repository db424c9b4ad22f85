#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

/// Answers as sbatch does, and then does what the test has put in `meanwhile`.
constexpr const char* sbatch = R"sh(#!/bin/bash
for option; do
  case $option in
    --wrap=*) script=${option#*=} ;;
    --array=1-*) tasks=${option##*-} ;;
    --clusters=*) cluster=";${option#*=}" ;;
    --qui* | -Q* | -HQ) quiet=yes ;;
    --test-only) echo "sbatch: Job 7 to start at noon" >&2 && exit ;;
  esac
done
run_tasks() { for task in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$task sh -c "$script"; done; }
interrupt() { while kill -INT $PPID; do sleep 0.1; done; }
echo "Welcome to the cluster"
[[ $quiet ]] || echo "7$cluster"
source meanwhile
)sh";

/// A folder with stand-ins for Slurm's commands.
class MockSlurm : public Workspace {
 public:
  MockSlurm() {
    write("s.yaml", "system: queue\nsweep: {rate: [200, 400]}\nrun: {samples: 1e3}");
    write("bin/sbatch", sbatch);
    write("bin/scancel", "#!/bin/sh\necho \"$@\" > cancelled");
    create_directory(*this / "tmp");
  }

  Ending submit(const std::string& meanwhile, const std::string& options = "") const {
    write("meanwhile", meanwhile);
    return shell(
        R"(chmod +x bin/*; TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH "$0" run s.yaml -o out --no-report --slurm -- )" +
        options);
  }
};

struct Input {
  std::string scenario;
  std::string before;
  std::string after;
};

}  // namespace

TEST_CASE("slurm: an interrupt cancels the array on its own cluster") {
  const auto [options, cancelled] = GENERATE(table<std::string, std::string>({
      {"", "7\n"},
      {"--clusters=other", "--clusters=other 7\n"},
      {"--quiet --clusters=other", "--clusters=other 7\n"},
      {"--qui", "7\n"},
      {"-Q", "7\n"},
      {"-HQ", "7\n"},
  }));
  CAPTURE(options);
  const MockSlurm here;
  CHECK(here.submit("interrupt", options).exit_status == 130);
  CHECK(here.read("cancelled") == cancelled);
}

TEST_CASE("slurm: an array that could not be cancelled is named") {
  const MockSlurm here;
  here.write("bin/scancel", "#!/bin/sh\necho no controller >&2; exit 1");
  CHECK_THAT(here.submit("interrupt").errors, has("`scancel 7` failed: no controller"));
}

TEST_CASE("slurm: a quiet array whose task fails was taken all the same") {
  const Ending ending = MockSlurm().submit("tasks=1 run_tasks; exit 1", "--quiet");
  CHECK(ending.succeeded());
  CHECK_THAT(ending.errors, has("left 1 points undone"));
}

TEST_CASE("slurm: --test-only shows sbatch's answer, and simulates nothing") {
  const MockSlurm here;
  const Ending ending = here.submit("run_tasks", "--test-only");
  CHECK(ending.succeeded());
  CHECK_THAT(ending.output, has("to start at noon") && has("No job was submitted"));
  CHECK_FALSE(exists(here / "out/.weft/points"));
  CHECK_FALSE(exists(here / "out/results.csv"));
}

TEST_CASE("slurm: a task has a worker for each CPU that it holds") {
  const MockSlurm here;
  // Under --exclusive, Slurm sets this and leaves SLURM_CPUS_PER_TASK unset.
  REQUIRE(here.submit(R"(SLURM_CPUS_ON_NODE=48 SLURM_ARRAY_TASK_ID=1 sh -xc "$script" 2> commands)", "--exclusive")
              .succeeded());
  CHECK_THAT(here.read("commands"), has("--jobs 48 "));
}

TEST_CASE("slurm: a file that is edited during a run is used as it was, by tasks and by local workers") {
  const std::string link = R"(<platform version="4.1"><cluster id="c" prefix="h" suffix="" radical="0-1" speed="1f"
    bw="1GBps" lat="1us"/></platform>)";
  const Input input =
      GENERATE_COPY(Input{"system: wormhole-clusters\nparameters: {clusters: 4, ports: 4, levels: 1, traffic: "
                          "{pattern: matrix, file: in.txt}}",
                          "0,1,1\n1,0,1\n", "0,9,1\n"},
                    Input{"system: shared-memory\nparameters: {nodes: 4, workload: trace}\nsweep: {trace: [in.txt]}",
                          "0 r 10\n1 w 10\n", "0 r 10\n0 r 10\n"},
                    Input{"system: dynamic-table\ncases: {lab: {churn: trace, trace: in.txt}}",
                          "a,0,9000\nb,100,5000\n", "a,0,900\n"},
                    Input{"system: network\nplatform: in.txt", link, replaced(link, "1us", "9us")});
  const bool has_tasks = GENERATE(false, true);
  CAPTURE(input.scenario, has_tasks);
  const std::string scenario = input.scenario + "\nrun: {max_samples: 2e3}";
  const MockSlurm here;
  here.write("s.yaml", scenario);
  here.write("in.txt", input.before);
  here.write("edited.txt", input.after);
  const Ending ending =
      here.submit(std::string("cat edited.txt > in.txt; echo oops > s.yaml; ") + (has_tasks ? "run_tasks" : ""));
  CAPTURE(ending.errors);
  REQUIRE(ending.succeeded());
  CHECK_THAT(ending.errors, has(has_tasks ? "1 of 1 points are stored" : "[1/1]"));
  CHECK(is_empty(here / "tmp"));
  CHECK(is_empty(here / "out/.weft/inputs"));

  const Workspace undisturbed;
  undisturbed.write("in.txt", input.before);
  undisturbed.run(scenario);
  CHECK(here.read("out/results.csv") == undisturbed.read("out/results.csv"));
  here.run(scenario);
  CHECK(here.read("out/results.csv") != undisturbed.read("out/results.csv"));
  here.write("in.txt", input.before);
  here.run(scenario);
  CHECK(here.read("out/results.csv") == undisturbed.read("out/results.csv"));
}

}  // namespace weft
