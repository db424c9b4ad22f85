#include "study/platform_files.hpp"
#include "study/scenario/reader.hpp"
#include "study/study.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("stored: a point goes by the build that made it") {
  const Workspace here;
  here.run("system: queue\nrun: {samples: 1e3}");
  const std::string run = "; ./other run s.yaml -o out --no-report";
  CHECK_THAT(here.shell(R"(cp "$0" other)" + run).errors, has("1 of 1 points are stored"));
  CHECK_THAT(here.shell("echo rebuilt >> other" + run).errors, has("[1/1]"));
}

TEST_CASE("stored: an edit of the folder's platform file does not reach a simulation") {
  const Workspace here;
  const Study study(parse_scenario("system: queue", "s.yaml"));
  const Values& values = study.points().front().values;
  const Folder folder(here.path());
  PlatformFiles files(study.scenario(), folder);
  const Path file = files.file_for(values);
  const std::string xml = read_file(file);
  CHECK(read_file(files.private_copy(values).path()) == xml);
  write_file(file, "edited");
  CHECK(read_file(files.private_copy(values).path()) == xml);
}

}  // namespace weft
