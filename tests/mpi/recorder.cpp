#include <regex>
#include <set>

#include <fmt/ranges.h>

#include "core/csv.hpp"
#include "tests/programs.hpp"

namespace weft {
namespace {

const Words cases{"halo",  "open_ends", "row_all_to_all", "pair_all_gather", "alone",      "grid",
                  "twins", "wait_some", "wait_any",       "polling",         "persistent", "wildcard",
                  "probe", "cancel",    "strided",        "rooted",          "overlap",    "in_place"};

/// SimGrid with weft's sharing of links and weft's algorithms. Its `ring` all-to-all is the pairwise exchange.
constexpr const char* smpirun =
    "smpirun -platform star.xml --cfg=network/model:CM02 --cfg=network/crosstraffic:0 --cfg=network/TCP-gamma:0 "
    "--cfg=smpi/simulate-computation:no --cfg=smpi/display-timing:yes --cfg=smpi/send-is-detached-thresh:0 "
    "--cfg=smpi/alltoall:ring --cfg=smpi/allgather:ring --cfg=smpi/allgatherv:ring --cfg=smpi/bcast:binomial_tree "
    "--cfg=smpi/reduce:binomial --cfg=smpi/test:1e-6 --cfg=smpi/iprobe:1e-6 --cfg=smpi/grow-injected-times:no";

class MpiWorkspace : public Workspace {
 public:
  MpiWorkspace() {
    copy(source("tests/mpi/cases.c"), *this / "cases.c");
    write("star.xml", R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-7" speed="1Gf" bw="1GBps" lat="1us"/></platform>)");
    must("$0 record --source > recorder.c && smpicc -Wall -Wextra -Werror cases.c recorder.c -o linked");
  }

  Ending must(const std::string& script) const {
    Ending ending = shell("export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; " + script);
    CAPTURE(script, ending.errors);
    REQUIRE(ending.succeeded());
    return ending;
  }

  [[nodiscard]] static std::string scenario() {
    return on_one_switch(8, "workload: mpi-trace, file: my program, eager_limit: 0, list_messages: true");
  }

  /// Records the command, and replays it.
  Seconds replay(const std::string& command) const {
    must("$0 record --force -o 'my program' -- " + command);
    return completion(run(scenario()).points.at(0));
  }

  /// Of the last replay: each source, destination and size.
  [[nodiscard]] std::multiset<Cells> messages() const {
    std::multiset<Cells> all;
    CsvReader reader(*this / "out/messages.csv");
    for (Cells row; reader.next(row);) all.insert({row[2], row[3], row[4]});
    return all;
  }
};

}  // namespace

TEST_CASE("recorded programs take their live time under smpirun") {
  const MpiWorkspace here;
  here.must("smpicc cases.c -o live");
  for (const std::string& name : cases) {
    CAPTURE(name);
    const std::string log = here.must(fmt::format("{} -np 8 ./live {}", smpirun, name)).errors;
    std::smatch live;
    REQUIRE(std::regex_search(log, live, std::regex("Simulated time: ([-0-9.e]+)")));
    CHECK_THAT(here.replay(fmt::format("{} -np 8 ./linked {}", smpirun, name)), WithinRel(std::stod(live[1]), 0.01));
  }
}

TEST_CASE("a program has the same messages under SimGrid, Open MPI and MPICH") {
  const MpiWorkspace here;
  const std::string all = fmt::format("{}", fmt::join(cases, " "));
  here.replay(fmt::format("{} -np 4 ./linked {}", smpirun, all));
  const std::multiset<Cells> expected = here.messages();
  // Three of a derived datatype.
  CHECK(expected.count({"0", "1", "1200000"}) == 1);

  here.must("mpicc.openmpi cases.c -o open-mpi && mpicc.mpich cases.c -o mpich");
  here.replay("mpirun.openmpi --oversubscribe -np 4 ./open-mpi " + all);
  CHECK(here.messages() == expected);
  here.replay("mpirun.mpich -np 4 ./mpich " + all);
  CHECK(here.messages() == expected);
  here.replay("mpirun.mpich -np 2 ./mpich persistent_collective");
  CHECK(here.messages().count({"0", "1", "800000"}) == 2);
}

TEST_CASE("a recording that is not whole, or has a call without a line, stops the replay by name") {
  const MpiWorkspace here;
  const auto record = [&](const std::string& flags, const std::string& name) {
    return here.shell(fmt::format("$0 record {} -o 'my program' -- {} -np 4 ./linked {}", flags, smpirun, name));
  };
  const auto refusal = [&] { return here.command("run", MpiWorkspace::scenario()).errors; };
  CHECK_THAT(record("", "one_sided").errors, has("the program calls MPI_Win_fence"));
  CHECK_THAT(refusal(), has("rank-0.calls:4: the program calls MPI_Win_fence"));
  CHECK_THAT(record("", "halo").errors, has("has a recording already"));

  REQUIRE(record("--force", "halo").succeeded());
  here.must("sed -i '$d' 'my program/rank-2.calls'");
  CHECK_THAT(refusal(), has("rank-2.calls: ends before MPI_Finalize"));
  remove(here / "my program/rank-2.calls");
  CHECK_THAT(refusal(), has("a recording needs the file of each rank"));
  CHECK_THAT(here.weft({"record", "--", "true"}).errors, has("No rank was recorded"));
}

}  // namespace weft
