#include "tests/support.hpp"

namespace weft {
namespace {

std::string shared(const std::string& rest) { return "system: shared-memory\n" + rest; }

constexpr const char* architectures = "architecture: [ring-uma, ring-numa, mesh-numa]";
constexpr const char* tiny_trace =
    "parameters: {workload: trace, trace: t.txt, nodes: 2, order: file, line_size: 64, cache_size: 512}";

}  // namespace

TEST_CASE("the published chains give the reference table") {
  const Results results =
      predict(shared(fmt::format("sweep: {{length: [1 km, 100 km], share: [1e-6, 1e-2], {}}}", architectures)));
  const std::array times{37.073, 39.561, 11.343, 42.357, 44.959, 11.417,
                         383.20, 408.92, 116.71, 443.09, 469.81, 117.57};
  const std::array mips{1175.8, 1175.8, 1176.3, 162.9, 154.7, 440.6, 1169.9, 1169.4, 1174.5, 17.8, 16.8, 64.4};
  for (std::size_t i = 0; i < times.size(); ++i) {
    CHECK_THAT(*results.points[i].predicted("published", "access_time") / us, WithinRel(times[i], 0.002));
    CHECK_THAT(*results.points[i].predicted("published", "mips"),
               WithinRel(mips[i], 0.002) || WithinAbs(mips[i], 0.05));
  }
}

TEST_CASE("where the thesis's probabilities pass 1 there is no prediction and nothing to draw") {
  const PointResult point = predict(shared("parameters: {nodes: 32, share: 0.1}")).points[0];
  CHECK_FALSE(point.predicted("published", "access_time"));
  CHECK(point.predicted("refined", "access_time"));
  CHECK_THAT(Workspace().command("check", shared("parameters: {nodes: 32, share: 0.1, workload: drawn}")).errors,
             has("s.yaml:2: workload: cannot be drawn"));
}

TEST_CASE("the refined shared-memory model is within 5%") {
  const std::string parameters = GENERATE("nodes: 4, length: 10 m, share: 1e-6",
                                          "nodes: 16, length: 100 km, share: 0.1, shared_size: 16 MB, layout: grid",
                                          "workload: drawn, share: 0.01");
  for (const PointResult& point : run(shared(fmt::format("parameters: {{{}}}\nsweep: {{{}}}\nrun: {{precision: 1.5%}}",
                                                         parameters, architectures)))
                                      .points) {
    CAPTURE(parameters, point.seed);
    for (const char* metric : {"access_time", "mips", "network_utilisation"})
      CHECK_THAT(error_of(point, "refined", metric), WithinAbs(0, 0.05));
  }
}

TEST_CASE("the canneal trace gives the course's counts") {
  const auto trace = real_data("coherence/canneal-4.trace");
  if (!trace) return;
  const Results results =
      run(shared(fmt::format("parameters: {{workload: trace, trace: '{}', nodes: 4, cache_size: 8 KiB, line_size: 64, "
                             "order: file}}\nsweep: {{{}}}",
                             trace->string(), architectures)));
  for (const PointResult& point : results.points) {
    for (const auto& [metric, count] : {std::pair{"read_misses", 906},
                                        {"write_misses", 7},
                                        {"upgrades", 89},
                                        {"invalidations", 135},
                                        {"dirty_evictions", 28},
                                        {"dirty_fetches", 0}}) {
      CHECK(point.interval(metric)->value == count);
      CHECK(point.estimate(metric)->status == Status::exact);
    }
    CHECK(point.predicted("published", "access_time"));
  }
}

TEST_CASE("a memory trace reads the same however it was saved") {
  const Workspace here;
  here.write("t.txt", GENERATE("0 w a0\n1 r A8\n1 w a0\n",
                               "\uFEFFA run of 2024\r\ncpu;op;address\r\n0;W;0xA0\r\n\r\n1;Read;a8\r\n1;w;a0",
                               "# note\n0\tw\ta0\n1\tr\ta8\n1\tw\ta0\n"));
  const PointResult point = here.run(shared(tiny_trace), {"--set", "run.precision=20%"}).points[0];
  for (const char* metric : {"write_misses", "read_misses", "dirty_fetches", "upgrades", "invalidations"})
    CHECK(point.interval(metric)->value == 1);
  CHECK_THAT(here.predict(shared(tiny_trace)).points[0].predictions.at("refined").notes.at("mips"),
             has("needs the simulated hit_ratio"));
}

TEST_CASE("a bad line of a memory trace is named") {
  const auto [line, cause] = GENERATE(table<std::string, std::string>({{"1 x a0", "t.txt:2: access: expected r or w"},
                                                                       {"2 r a0", "raise `nodes`"},
                                                                       {"1 r g0", "t.txt:2: address"},
                                                                       {"1 r", "t.txt:2: expected `processor"}}));
  const Workspace here;
  here.write("t.txt", "0 r a0\n" + line + "\n0 r a0\n");
  const Ending ending = here.command("check", shared(tiny_trace));
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has(cause));
}

TEST_CASE("the Topology Zoo's networks run") {
  const auto folder = real_data("topologies");
  if (!folder) return;
  const auto scenario = [&](const char* name) {
    return shared(
        fmt::format("parameters: {{topology: '{}/{}.graphml', cache_size: 128 kB}}\nsweep: {{architecture: [ring-uma, "
                    "mesh-numa]}}\nrun: {{precision: 2%}}",
                    folder->string(), name));
  };
  const Workspace here;
  CHECK_THAT(here.command("check", scenario("Geant2012")).errors, has("'UA'") && has("'MD'") && has("'BY'"));
  for (const char* name : {"Abilene", "Nsfnet", "Geant2012"})
    for (const PointResult& point : here.run(scenario(name), {"--set", "unknown_length=500 km"}).points)
      CHECK_THAT(error_of(point, "refined", "mips"), WithinAbs(0, 0.1));
}

}  // namespace weft
