#include "tests/programs.hpp"

namespace weft {
namespace {

double of_job(const PointResult& point, const std::string& name, const std::string& quantity) {
  for (const Detail& row : point.table(simulation, tables::jobs))
    if (row.item == name && row.quantity == quantity) return row.value;
  return -1;
}

/// Two leaves of five hosts, with one link between them.
std::string on_two_leaves(const std::string& keys, const std::string& more) {
  return fmt::format(
      "system: network\nparameters: {{topology: {{kind: fat-tree, ports: 6, levels: 2, taper: 5, pods: 2}}, "
      "link: {{bandwidth: 1 GB/s, latency: 0}}, switch_delay: 0, {}}}\n{}",
      keys, more);
}

}  // namespace

TEST_CASE("jobs that share no link have a slowdown of 1, and two that share one have 2") {
  const std::string switching = GENERATE("flow", "cut-through", "ethernet, transport: none");
  const Workspace here;
  here.write("a.csv", "0,0,5,1000000\n");
  here.write("b.csv", "0,1,6,1000000\n");
  here.write("c.csv", "0,2,3,1000000\n");
  const Results results = here.run(on_two_leaves("switching: " + switching, R"(
jobs:
  a: {workload: messages, file: a.csv}
  b: {workload: messages, file: b.csv}
  c: {workload: messages, file: c.csv}
sweep: {jobs.b.start: [0, 5 ms]})"));
  for (const char* job : {"a", "b"}) {
    CHECK_THAT(of_job(results.points[0], job, "slowdown"), WithinRel(2, 0.02));
    CHECK_THAT(of_job(results.points[1], job, "slowdown"), WithinRel(1, 1e-9));
  }
  CHECK_THAT(of_job(results.points[0], "c", "slowdown"), WithinRel(1, 1e-9));
  CHECK_THAT(of_job(results.points[1], "b", "completion_time"), WithinRel(1e-3, 0.03));
  CHECK_THAT(completion(results.points[1]), WithinRel(6e-3, 0.01));
}

TEST_CASE("a job takes what its workload takes alone, on the next free hosts") {
  const std::string keys = GENERATE(as<std::string>{}, "workload: collective, collective: {ranks: 5, algorithm: nccl}",
                                    "workload: collective, collective: {ranks: 5, kind: all-to-all}",
                                    "workload: training, training: {data: 5, batch: 10}");
  const Seconds alone = completion(run(on_two_leaves(keys, "")).points.at(0));
  const Workspace here;
  const PointResult point =
      here.run(on_two_leaves("", fmt::format("jobs: {{z: {{{0}}}, a: {{{0}, start: 1 ms}}}}", keys))).points.at(0);
  for (const char* job : {"a", "z"}) CHECK_THAT(of_job(point, job, "completion_time"), WithinRel(alone, 1e-6));
  CHECK(std::abs(error_of(point, "refined", "completion_time")) < 0.05);
  // The scenario that the results keep gives the same again.
  const Results first = here.run(here.read("s.yaml"));
  CHECK(completion(Workspace().run(first.provenance.scenario).points.at(0)) == completion(point));
}

TEST_CASE("endless traffic as a job slows the job whose links it shares, and stops with it") {
  const Workspace here;
  here.write("a.csv", "0,0,5,20000000\n");
  here.write("hosts", "host-1\nhost-6\n");
  const PointResult point = here.run(on_two_leaves("", R"(
jobs:
  a: {workload: messages, file: a.csv}
  noise: {workload: traffic, load: 0.25, placement: hosts})"))
                                .points.at(0);
  CHECK_THAT(of_job(point, "a", "slowdown"), WithinRel(1 / 0.75, 0.02));
}

TEST_CASE("jobs that cannot run are refused with their keys") {
  const auto [jobs, reason] = GENERATE(table<std::string, std::string>({
      {"a: {start: 1 s}", "s.yaml:3: jobs.a: needs a `workload`"},
      {"a: {workload: collective, colective.size: 1}", "did you mean 'jobs.a.collective.size'"},
      {"a: {workload: collective}, b: {workload: collective}", "jobs.b.workload: finds no host left"},
      {"a: {workload: collective, collective.ranks: 8}, b: {workload: collective, collective.ranks: 4}",
       "jobs.b.collective.ranks: gives 4 ranks, and the other jobs leave 2 hosts"},
      {"a: {workload: training, training.tensor: 3}", "jobs.a.training.tensor: 3 does not divide"},
      {"a: {workload: traffic}", "at least one job that ends"},
  }));
  CHECK_THAT(Workspace().command("check", on_two_leaves("", "jobs: {" + jobs + "}")).errors, has(reason));
}

}  // namespace weft
