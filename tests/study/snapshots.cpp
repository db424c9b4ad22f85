#include "study/snapshots.hpp"

#include "study/scenario/reader.hpp"
#include "study/study.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("snapshots: a copy keeps a file's bytes and extension, for workers too, until its owner is gone") {
  const Workspace here;
  const Path file = here.write("log.avt", "before");
  Path copy;
  {
    Snapshots snapshots;
    snapshots.add(file, file);
    std::ofstream(file) << "after";
    snapshots.add(file, file);
    copy = snapshots.path_of(file);
    CHECK(copy.extension() == ".avt");
    CHECK(read_file(copy) == "before");
    CHECK(in_worker([&] { return read_file(copy); }) == "before");
    CHECK(read_file(file) == "after");
  }
  CHECK_FALSE(exists(copy.parent_path()));
}

TEST_CASE("snapshots: a mistake in a copy is refused under the name of the user's file") {
  const Workspace here;
  const Path trace = here.write("t.trace", "0 r 10\n0 x 10\n");
  const Path scenario = here.write("s.yaml", "system: shared-memory\nparameters: {workload: trace, trace: t.trace}");
  Snapshots snapshots;
  for (const Path& file : {trace, scenario}) {
    snapshots.add(file, file);
    remove(file);
  }
  CHECK_THAT(refusal_of([&] { return Study(read_scenario(scenario, {}, snapshots)); }),
             has(trace.string() + ":2: access"));
}

}  // namespace weft
