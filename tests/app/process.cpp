#include "tests/support.hpp"

namespace weft {
namespace {

/// A folder with a small sweep as `s.yaml`.
class SmallRun : public Workspace {
 public:
  SmallRun() { write("s.yaml", "system: queue\nsweep: {rate: [200, 400, 600]}\nrun: {samples: 1e4}"); }

  void check_results() const {
    const Workspace undisturbed;
    undisturbed.run(read("s.yaml"));
    CHECK(read("out/results.csv") == undisturbed.read("out/results.csv"));
  }

  /// Runs with a script in gnuplot's place.
  Ending run_with_gnuplot(const std::string& script) const {
    write("bin/gnuplot", "#!/bin/sh\n" + script);
    return shell(R"(chmod +x bin/gnuplot; PATH=$PWD/bin:$PATH "$0" run s.yaml -o out)");
  }
};

}  // namespace

TEST_CASE("process: closed streams, a reader that has left, and an ignored SIGCHLD make a normal run") {
  const SmallRun here;
  const std::string command =
      GENERATE(R"("$0" run s.yaml -o out <&-)", R"("$0" run s.yaml -o out >&-)", R"("$0" run s.yaml -o out 2>&-)",
               R"("$0" run s.yaml -o out <&- >&- 2>&-)", R"("$0" run s.yaml -o out 2>/dev/full)",
               R"(exec 3> >(true); wait $!; "$0" run s.yaml -o out >&3 2>&3)",
               R"(timeout -s KILL 600 env --ignore-signal=CHLD "$0" run s.yaml -o out)");
  const Ending ending = here.shell(command);
  CAPTURE(command, ending.errors);
  REQUIRE(ending.succeeded());
  here.check_results();
  CHECK_THAT(here.read("out/report.html"), has("data-file=\"wait.svg\""));
}

TEST_CASE("process: output that cannot be written is a failure with its cause") {
  const SmallRun here;
  for (const std::string arguments : {"run s.yaml -o out", "validate out", "report out", "predict s.yaml",
                                      "check s.yaml", "platform s.yaml", "describe", "--help", "--version", "--man"}) {
    CAPTURE(arguments);
    const Ending ending = here.shell(R"("$0" )" + arguments + " > /dev/full");
    CHECK(ending.exit_status == 3);
    CHECK_THAT(ending.errors, has("cannot write to standard output: No space left on device"));
  }
  here.check_results();
}

TEST_CASE("process: a limit on the size of files is named, whichever file meets it") {
  const SmallRun here;
  // The results fit in 8 kB, and neither the plots nor the page do.
  const Ending plots = here.shell(R"(ulimit -f 8; "$0" run s.yaml -o out)");
  CHECK(plots.exit_status == 3);
  CHECK_THAT(plots.errors, has("cannot write out/report.html: File too large"));
  here.check_results();

  const Ending results = here.shell(R"(ulimit -f 1; "$0" run s.yaml -q -o out --seed 2)");
  CHECK(results.exit_status == 3);
  CHECK_THAT(results.errors, has("cannot write out/") && has(": File too large"));
  here.check_results();
}

TEST_CASE("process: a gnuplot that fails, or leaves half a plot, is a failure with its cause") {
  const SmallRun here;
  const auto [script, cause] = GENERATE(table<std::string, std::string>({
      {"echo no such terminal >&2; exit 1", "gnuplot ended with status 1\nno such terminal"},
      {"kill -9 $$", "gnuplot died of signal 9"},
      {"echo '<svg>' > wait.svg", "wait.svg; is the disk full?"},
  }));
  const Ending ending = here.run_with_gnuplot(script);
  CHECK(ending.exit_status == 3);
  CHECK_THAT(ending.errors, has(cause));
  here.check_results();
}

}  // namespace weft
