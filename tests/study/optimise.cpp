#include <nlohmann/json.hpp>

#include "tests/support.hpp"

namespace weft {
namespace {

using Json = nlohmann::json;

/// M/D/1 with 1 ms of service waits 0.5 ms at 500 /s, and 0.75 ms at 600 /s.
std::string queues(const std::string& goal) {
  return "system: queue\nparameters: {service: constant}\nsweep: {rate: {from: 50, to: 2000, step: 50}}\noptimise: {" +
         goal + "}\n";
}

Json optimised(const Workspace& here, const std::string& scenario, Words flags = {}) {
  flags.insert(flags.end(), {"--json", "--no-report"});
  const Ending ending = here.command("optimise", scenario, flags);
  CAPTURE(ending.errors);
  REQUIRE(ending.succeeded());
  return Json::parse(ending.output);
}

Json optimised(const std::string& scenario) { return optimised(Workspace(), scenario); }

auto simulated_in(const Json& found) {
  return std::ranges::count_if(found["designs"], [](const Json& row) { return row["judged_by"] == "simulation"; });
}

}  // namespace

TEST_CASE("optimise finds the highest rate under a target, and simulates few designs") {
  const Workspace here;
  const std::string scenario = queues("maximise: rate, subject_to: [wait <= 550 us]");
  const Json found = optimised(here, scenario, {"--jobs", "2"});
  CHECK(found["best"]["rate"] == 500);
  CHECK(found["best"]["judged_by"] == "simulation");
  CHECK(simulated_in(found) <= 12);
  const std::string designs = here.read("out/designs.csv");
  CHECK(designs.starts_with("point,rate,objective,feasible,judged_by,best\n"));
  CHECK_THAT(designs, has("\n9,500,500,yes,simulation,yes\n"));

  const Workspace other;
  optimised(other, scenario, {"--jobs", "1"});
  CHECK(other.read("out/results.csv") == here.read("out/results.csv"));
  CHECK_THAT(here.shell("$0 optimise s.yaml -o out").errors, has("stored already") && !has("rate = "));
  CHECK_THAT(here.read("out/report.html"), has("The best design is rate = 500 /s") && has("designs.svg"));
}

TEST_CASE("optimise takes a metric as its objective") {
  // The wait grows by 2.5 ms per 1,000 /s at a load of 0.55, where 1 / 2(1 − ρ)² is that.
  CHECK(optimised(queues("minimise: wait - 2.5 us * rate / 1 /s"))["best"]["rate"] == 550);
}

TEST_CASE("a wrong model does not change the winner") {
  const std::string formula = GENERATE("1e-9", "1", "inf", "1e-3 * 300 / rate");
  CAPTURE(formula);
  const Json found = optimised(queues("maximise: rate, subject_to: [wait <= 550 us]") + "run: {precision: 3%}\n" +
                               "models: {wrong: {wait: " + formula + "}}");
  CHECK(found["best"]["rate"] == 500);
}

TEST_CASE("a close constraint is run for longer") {
  const auto samples = [](const std::string& target) {
    const Json found = optimised(Workspace(), queues("maximise: rate, subject_to: wait < " + target),
                                 {"--set", "rate=500", "--set", "run.precision=10%"});
    return found["results"][0]["samples"].get<double>();
  };
  CHECK(samples("0.501 ms") >= 4 * samples("5 ms"));
}

TEST_CASE("with no feasible design, optimise names the nearest") {
  const Json found = optimised(queues("maximise: rate, subject_to: [1 us >= wait, rate >= 12000 /min]"));
  CHECK(found["best"].is_null());
  CHECK(found["nearest"]["rate"] == 200);
  CHECK_THAT(found["findings"][0].get<std::string>(), has("No design is feasible. The nearest is rate = 200 /s"));
}

TEST_CASE("a goal on a name that has a value at no design is refused with the reason") {
  const auto [system, name, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"network\nparameters: {topology.kind: fat-tree}", "slowdown", "unless there is a file under message_sizes"},
      {"network\nparameters: {topology.kind: fat-tree}", "completion_time", "not measured under this workload"},
      {"network\nparameters: {topology.kind: fat-tree, workload: collective}", "throughput", "completion_time"},
      {"network\nparameters: {topology.kind: fat-tree}", "topology.pods", "unless it is set to a number"},
      {"network\nplatform: weft:torus.xml", "switches", "unless there is a topology.kind"},
      {"dynamic-table\nsweep: {fraction: [0.8, 0.9]}", "hit_ratio", "unless there are lookups"},
      {"shared-memory\nsweep: {nodes: [4, 8]}", "run_time", "unless workload is trace"},
      {"optical-switch\nsweep: {cpus: [1, 2]}", "master_wait", "unless remote_share is above 0"},
  }));
  const std::string command = GENERATE("optimise", "check");
  const Ending ending = Workspace().command(
      command, fmt::format("system: {}\noptimise:\n  minimise: 1\n  subject_to: [{} <= 2]", system, name));
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has("s.yaml:5: optimise: " + name) && has(reason));
}

TEST_CASE("a design that lacks a metric of the goal is skipped, and the others compete") {
  const Json found = optimised(R"(system: multicore-clusters
parameters: {ports: 4, levels: 1}
sweep: {clusters: [1, 2, 3]}
optimise: {minimise: clusters, subject_to: external_latency < 1 s})");
  CHECK(found["best"]["clusters"] == 2);
  CHECK_THAT(found["designs"][0]["obstacle"].get<std::string>(), has("external_latency is not measured"));
}

TEST_CASE("a metric of which the simulation sees no sample is not put down to a short run") {
  const Json found = optimised(R"(system: wormhole-clusters
parameters: {clusters: 2, ports: 4, levels: 1, traffic.pattern: bit-complement}
run: {samples: 1000, max_samples: 1000}
optimise: {minimise: latency, subject_to: internal_latency < 1 s})");
  CHECK_THAT(found["findings"].dump(), has("gave no value for a constraint") && !has("max_samples"));
}

TEST_CASE("no algorithm is dropped on the word of a model that was checked on another") {
  const Json found = optimised(R"(system: network
parameters:
  topology: {kind: fat-tree, ports: 18, taper: 8, pods: 8}
  switching: store-and-forward
  workload: collective
  collective.size: 100 MB
sweep:
  link.latency: [100 ns, 200 ns, 300 ns, 500 ns, 700 ns, 1 us]
  collective.algorithm: [ring, halving-doubling]
optimise: {minimise: completion_time})");
  CHECK(found["best"]["collective.algorithm"] == "ring");
  CHECK_THAT(found["best"]["objective"].get<double>(), to_digits(8.4915e-3, 5));
}

TEST_CASE("a model that is right on one case is not believed on another") {
  // The model is exact for 1 ms of service. For the faster server it is far too slow, or saturates far too early.
  const std::string wait = "rate * service_time^2 / (2 * (1 - rate * service_time))";
  const std::string fault = GENERATE("100", "(rate > 50 ? inf : 1)");
  const Json found = optimised(fmt::format(R"yaml(system: queue
cases: {{slow: {{service_time: 1 ms}}, fast: {{service_time: 0.5 ms}}}}
sweep: {{rate: {{from: 100, to: 900, step: 100}}}}
run: {{precision: 3%}}
models: {{mine: {{wait: "{} * (service_time < 0.0007 ? {} : 1)"}}}}
optimise: {{maximise: rate, subject_to: wait <= 550 us}})yaml",
                                           wait, fault));
  CHECK(found["best"]["case"] == "fast");
  CHECK(found["best"]["rate"] == 900);
}

TEST_CASE("a model that is right on stable designs is not believed on where they saturate") {
  const Json found = optimised(queues("maximise: rate, subject_to: [wait <= 2.4 ms]") + R"yaml(run: {precision: 3%}
models: {mine: {wait: "rate > 320 ? inf : rate * service_time^2 / (2 * (1 - rate * service_time))"}})yaml");
  CHECK(found["best"]["rate"] == 800);
}

TEST_CASE("optimise skips designs that cannot be built, and simulates equal ones once") {
  const Json found = optimised(R"(system: network
parameters: {topology.kind: fat-tree, load: 0.1}
sweep: {topology.ports: [4, 5, 6, 8], topology.global_links: [1, 2]}
optimise: {minimise: 10 * switches + cables, subject_to: [hosts >= 10]})");
  // Six ports give 18 hosts on 9 switches, with 36 cables.
  CHECK(found["best"]["topology.ports"] == 6);
  CHECK(found["best"]["objective"] == 126);
  CHECK(found["designs"][0]["judged_by"] == "exact");
  CHECK(found["designs"][2]["feasible"] == "no");
  CHECK_THAT(found["designs"][2]["obstacle"].get<std::string>(), has("topology.ports"));
  CHECK_THAT(found["findings"][1].get<std::string>(), has("2 were simulated"));
}

TEST_CASE("a faulty goal is refused with its line") {
  const auto errors = [](const std::string& goal) { return Workspace().command("optimise", queues(goal)).errors; };
  CHECK_THAT(errors("minimise: wiat"), has("s.yaml:4: optimise.minimise: unknown name") && has("wait"));
  CHECK_THAT(errors("minimise: rate, subject_to: [wait <= 5 GB]"), has("expected a time"));
  CHECK_THAT(errors("minimise: rate, subject_to: [1 < rate < 5]"), has("one comparison"));
  CHECK_THAT(errors("subject_to: [wait < 1]"), has("expected `minimise:` or `maximise:`"));
  CHECK_THAT(Workspace().command("optimise", "system: queue").errors, has("optimise: is missing"));
}

TEST_CASE("common random numbers make neighbours differ by their values alone") {
  // Both waits are so many service times, at one load.
  const std::string scenario = R"(system: queue
cases: {slow: {rate: 500, service_time: 1 ms}, fast: {rate: 1000, service_time: 0.5 ms}}
run: {samples: 1e4, common_random_numbers: )";
  const auto ratio = [&](const char* is_common) {
    const Results results = run(scenario + is_common + '}');
    return results.points[0].interval("wait").value().value / results.points[1].interval("wait").value().value;
  };
  CHECK_THAT(ratio("true"), WithinRel(2, 1e-5));
  CHECK_THAT(ratio("false"), !WithinRel(2, 1e-3));
}

TEST_CASE("with --json, standard output is one JSON object") {
  const Workspace here;
  here.write("s.yaml", "system: queue\nsweep: {rate: [100, 2000]}\nrun: {precision: 5%}");
  const auto json_from = [&](Words arguments) {
    arguments.emplace_back("--json");
    return Json::parse(here.weft(arguments).output);
  };
  const Json rows = json_from({"run", "s.yaml", "-o", "out"})["results"];
  CHECK(rows.front()["rate"] == 100);
  CHECK(json_from({"validate", "out"})["results"] == rows);
  CHECK(json_from({"predict", "s.yaml"})["results"].front()["simulated"].is_null());
  CHECK_THAT(json_from({"saturate", "s.yaml"})["saturation"][0]["value"].get<double>(), WithinRel(1000, 0.05));
  CHECK_FALSE(json_from({"reproduce", "dynamic-table", "--quick", "--no-report"})["claims"].empty());
}

}  // namespace weft
