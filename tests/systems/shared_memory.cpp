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

TEST_CASE("an access keeps its time after years of private work") {
  const std::string slow = shared(
      fmt::format("parameters: {{nodes: 4, cache_size: 64 kB, share: 1e-9, instruction_time: 1 s}}\nsweep: {{{}}}\n"
                  "run: {{precision: 3%}}",
                  architectures));
  const auto points = run(slow).points;
  CHECK_THAT(points[0].interval("access_time")->value, WithinRel(3.2 * us, 0.05));
  for (const PointResult& point : points)
    for (const char* metric : {"access_time", "wavelengths_filled"})
      CHECK_THAT(error_of(point, "refined", metric), WithinAbs(0, 0.05));
}

TEST_CASE("a shared-memory run that outlasts its clock fails") {
  const Ending ending = Workspace().command("run", shared("parameters: {instruction_time: 1e30}"), {"--no-report"});
  CHECK(ending.exit_status != 0);
  CHECK_THAT(ending.output + ending.errors, has("the clock has run out of digits"));
}

TEST_CASE("fibres edited in a platform file act as the keys do") {
  const std::string scenario = shared(
      fmt::format("parameters: {{nodes: 4, cache_size: 64 kB, share: 1e-4, architecture: {}}}\nrun: {{precision: 3%}}",
                  GENERATE("ring-uma", "ring-numa, layout: grid", "mesh-numa")));
  const Workspace here;
  const Words keys{"--set", "bandwidth=100 MB/s", "--set", "length=4 km"};
  const PointResult by_keys = here.run(scenario, keys).points[0];
  REQUIRE(here.shell("cp out/platforms/*.xml slow.xml").exit_status == 0);
  const PointResult by_file = here.run(scenario, {"--set", "platform=slow.xml"}).points[0];
  for (const char* metric : {"network_utilisation", "access_time"}) {
    CHECK(agree(by_file.interval(metric), by_keys.interval(metric)->value, by_keys.interval(metric)->half_width()));
    for (const char* model : {"published", "refined"})
      CHECK_THAT(*by_file.predicted(model, metric), WithinRel(*by_keys.predicted(model, metric), 1e-9));
  }
}

TEST_CASE("refined follows the wait for a wavelength") {
  const std::string architecture = GENERATE("ring-uma", "ring-numa");
  const Results results = run(
      "system: shared-memory\nparameters: {nodes: 32, share: 1e-2, bandwidth: 1 Gbps, architecture: " + architecture +
      "}\nsweep: {wavelengths: [2, 8]}\nrun: {precision: 2%}");
  CHECK(results.points[0].predicted("refined", "access_time") > results.points[1].predicted("refined", "access_time"));
  for (const PointResult& point : results.points)
    CHECK_THAT(error_of(point, "refined", "access_time"), WithinAbs(0, 0.05));
}

TEST_CASE("traffic that fills several wavelengths is no utilisation above 1") {
  const PointResult point =
      run(shared("parameters: {architecture: mesh-numa, cache_size: 64 kB, share: 0.05, bandwidth: 100 MB/s}\n"
                 "run: {precision: 3%}"))
          .points[0];
  CHECK(point.interval("wavelengths_filled")->low > 2);
  CHECK_THAT(error_of(point, "refined", "wavelengths_filled"), WithinAbs(0, 0.05));
  CHECK(point.interval("network_utilisation")->high == 1);
  CHECK(point.predicted("refined", "network_utilisation") == 1);
}

TEST_CASE("the refined share of blocked accesses stops at 1") {
  const PointResult point = predict(shared("parameters: {nodes: 64, shared_size: 4 kB, share: 1}")).points[0];
  CHECK(point.predicted("refined", "blocked_share") == 1);
}

TEST_CASE("shared memory is tentative until its caches have filled and it has seen misses") {
  const auto [parameters, lack] = GENERATE(table<std::string, std::string>(
      {{"hit_ratio: 0.9999", "tentative: the caches take"},
       {"workload: drawn, read_ratio: 1, hit_ratio: 0.9999999", "tentative: fewer than 20 misses"}}));
  const PointResult point =
      run(shared("parameters: {nodes: 4, " + parameters + "}\nrun: {max_samples: 5e4}")).points[0];
  for (const char* metric : {"access_time", "mips", "access_time_p99"}) {
    CHECK(point.estimate(metric)->status == Status::imprecise);
    CHECK_THAT(point.estimate(metric)->note, has(lack));
  }
  CHECK(point.interval("hit_ratio")->low < 1);
  CHECK(point.interval("hit_ratio")->high <= 1);
  CHECK(point.interval("token_wait")->high > 0);
}

TEST_CASE("a race that was never seen has an upper bound, and a mesh waits for no token") {
  const PointResult point =
      run(shared(
              "parameters: {architecture: mesh-numa, nodes: 2, cache_size: 32 kB, share: 1e-6}\nrun: {precision: 5%}"))
          .points[0];
  CHECK(point.estimate("access_time")->status == Status::converged);
  CHECK(point.estimate("blocked_share")->is_tentative);
  CHECK(point.interval("blocked_share")->high > *point.predicted("refined", "blocked_share"));
  CHECK(point.estimate("token_wait")->status == Status::converged);
  CHECK(point.interval("token_wait")->high == 0);
}

TEST_CASE("on the canneal trace, the state E saves upgrades and no miss") {
  const auto trace = real_data("coherence/canneal-4.trace");
  if (!trace) return;
  const Results results = run(shared(fmt::format(
      "parameters: {{workload: trace, trace: '{}', nodes: 4, cache_size: 8 KiB, line_size: 64, order: file}}\n"
      "cases: {{ring: {{}}, mesh: {{architecture: mesh-numa}}, fabric: {{fabric.topology: {{kind: mesh, size: "
      "2x2}}}}}}\n"
      "sweep: {{protocol: [msi, mesi, moesi]}}",
      trace->string())));
  for (std::size_t i = 0; const PointResult& point : results.points) {
    CHECK(point.interval("read_misses")->value == 906);
    CHECK(point.interval("write_misses")->value == 7);
    CHECK(point.interval("upgrades")->value == (i++ % 3 == 0 ? 89 : 45));
  }
}

TEST_CASE("the mesh's actors give what its events give") {
  const std::string fabric =
      GENERATE("architecture: mesh-numa", "fabric: {topology: {kind: mesh, size: 4x4}, switching: router}");
  const Results results =
      run(shared("parameters: {protocol: moesi, share: 0.1, cache_size: 64 kB, shared_size: 1 MB, " + fabric +
                 "}\nsweep: {detail: [transaction, message]}\nrun: {samples: 2e4}"));
  CHECK_THAT(results.points[0].interval("access_time")->value,
             WithinRel(results.points[1].interval("access_time")->value, 1e-9));
}

TEST_CASE("a miss on a fabric takes the time worked out by hand") {
  const Workspace here;
  here.write("one.trace", "0 r 40\n");
  // Line 1 has its home next door, three links away. The request has 50 B, and the line 114 B.
  const Results results = here.run(
      shared("parameters: {workload: trace, trace: one.trace, line_size: 64, control_size: 50, cache_size: 8 KiB,\n"
             "  fabric: {topology: {kind: mesh, size: 2}, link: {bandwidth: 1 GB/s, latency: 10 ns}}}"));
  CHECK_THAT(results.points[0].interval("access_time")->value, WithinRel((10 + 3 * 60 + 1000 + 3 * 124) * ns, 1e-5));
}

TEST_CASE("refined follows the three protocols on a loaded fabric") {
  const std::string switching =
      GENERATE("router, flit_size: 16, virtual_channels: 2", "cut-through, switch_delay: 4 ns", "store-and-forward");
  const Results results = run(shared(
      "parameters: {cache_size: 4 KiB, line_size: 64, control_size: 16, shared_size: 128 KiB, hit_ratio: 0.5, share: "
      "0.3,\n"
      "  cache_time: 1 ns, memory_time: 10 ns, instruction_time: 0.2 ns, fabric: {topology: {kind: mesh, size: 6x6},\n"
      "  link: {bandwidth: 2 GB/s, latency: 8 ns}, switching: " +
      switching +
      "}}\n"
      "sweep: {protocol: [msi, mesi, moesi]}\nrun: {precision: 2%}"));
  for (const PointResult& point : results.points) {
    CHECK(point.interval("max_utilisation")->value > 0.15);
    CHECK(std::abs(error_of(point, "refined", "access_time")) < 0.1);
    CHECK(std::abs(error_of(point, "refined", "messages")) < 0.05);
  }
}

TEST_CASE("keys that do not fit a fabric are refused") {
  const auto errors = [](const std::string& keys) {
    return Workspace().command("check", shared("parameters: {" + keys + "}")).errors;
  };
  const std::string torus = "fabric.topology: {kind: torus, size: 4x4}, ";
  CHECK_THAT(errors("fabric.switching: router"), has("needs fabric.topology.kind"));
  CHECK_THAT(errors(torus + "architecture: ring-numa"), has("must be `mesh-numa`"));
  CHECK_THAT(errors(torus + "nodes: 8"), has("the fabric has 16 hosts"));
  CHECK_THAT(errors(torus + "fabric: {switching: router, virtual_channels: 1}"),
             has("fabric.virtual_channels: the routing needs"));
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

TEST_CASE("with a trace, private accesses hit as hit_ratio says in the simulation and in the models") {
  const Workspace folder;
  std::string trace;
  for (int line = 0; line < 400; ++line) trace += fmt::format("{} r {:x}\n", line % 4, line * 4096);
  folder.write("misses.trace", trace);
  const Results results = folder.run(
      "system: shared-memory\nparameters: {nodes: 4, workload: trace, trace: misses.trace, order: file}\nsweep: "
      "{hit_ratio: [0.5, 0.95]}");
  for (const PointResult& point : results.points)
    CHECK_THAT(point.predicted("refined", "mips").value(),
               WithinRel(4 / (0.8 * 2e-3 + 0.2 * (0.01 + 1 - std::get<double>(point.coordinates[0]))), 0.3));
  CHECK(results.points[1].interval("mips")->value > 5 * results.points[0].interval("mips")->value);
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
