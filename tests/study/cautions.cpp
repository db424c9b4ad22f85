#include "tests/support.hpp"

namespace weft {
namespace {

Ending checked(const std::string& system, const std::string& parameters, const std::string& more = "") {
  return Workspace().command("check", fmt::format("system: {}\nparameters: {{{}}}\n{}", system, parameters, more));
}

std::vector<double> simulated_values(const Results& results) {
  std::vector<double> values;
  for (const auto& [metric, estimate] : results.points.at(0).simulated.metrics)
    if (estimate.interval) values.push_back(estimate.interval->value);
  return values;
}

}  // namespace

TEST_CASE("a key that changes nothing gets a warning, unless it matters at another point") {
  struct Idle {
    std::string system, others, key, value, swept, values;
  };
  const std::string flat = "topology.kind: fat-tree, topology.levels: 1";
  const std::string torus = "topology.kind: torus, topology.size: 4x4";
  const Idle idle = GENERATE_COPY(
      Idle{"network", flat, "topology.taper", "3", "topology.levels", "[1, 2]"},
      Idle{"network", flat, "topology.pods", "4", "topology.levels", "[1, 2]"},
      Idle{"network", flat + ", host_link.bandwidth: 1 GB/s", "link.bandwidth", "2 GB/s", "topology.levels", "[1, 2]"},
      Idle{"network", torus, "failures.seed", "7", "failures.links", "[0, 1]"},
      Idle{"network", torus + ", routing: ecmp", "topology.ties", "random", "routing", "[ecmp, minimal]"},
      Idle{"network", "topology.kind: torus, topology.size: 3x3", "topology.ties", "random", "topology.size",
           "[3x3, 4x3]"},
      Idle{"network", torus, "topology.host_order", "floor-plan", "topology.hosts_per_switch", "[1, 4]"},
      Idle{"network", "topology.kind: hyperx, topology.size: 3x3", "topology.latency_by_distance", "true",
           "link.latency", "[0, 1 ns]"},
      Idle{"wormhole-clusters", "clusters: 1", "heterogeneity", "0.3", "clusters", "[1, 2]"},
      Idle{"wormhole-clusters", "clusters: 2, levels: 1", "inner.switch_latency", "1 us", "levels", "[1, 2]"},
      Idle{"multicore-clusters", "clusters: 2, locality: 1", "outer.bandwidth", "1 MB/s", "locality", "[1, 0.5]"},
      Idle{"optical-switch", "slaves: 2, units: 4, max_loops: 0", "loop_delay", "5 ns", "max_loops", "[0, 1]"},
      Idle{"dynamic-table", "machines: 5, duration: 1 h, policy: static", "fraction", "0.5", "policy",
           "[static, fixed]"});
  const std::string given = fmt::format("{}, {}: {}", idle.others, idle.key, idle.value);
  CAPTURE(given);
  CHECK_THAT(checked(idle.system, given).output, has("s.yaml:2: " + idle.key + " has no effect unless"));
  CHECK_THAT(checked(idle.system, given, fmt::format("sweep: {{{}: {}}}", idle.swept, idle.values)).output,
             has("points of") && !has("no effect"));

  const auto simulated = [&](const std::string& parameters) {
    return simulated_values(
        run(fmt::format("system: {}\nparameters: {{{}}}\nrun: {{samples: 200, common_random_numbers: true}}",
                        idle.system, parameters)));
  };
  CHECK(simulated(given) == simulated(idle.others));
}

TEST_CASE("a search along a key is refused if that is idle, and does not warn of the keys that it brings into play") {
  const auto searched = [](const std::string& parameters, const std::string& along) {
    return Workspace().command("saturate", "system: network\nrun: {max_samples: 1e4}\nparameters: " + parameters,
                               {"--along", along, "--no-report"});
  };
  CHECK_THAT(searched("{topology: {kind: fat-tree, levels: 1}}", "topology.taper").errors,
             has("--along: topology.taper has no effect unless topology.levels is above 1"));
  const Ending ending = searched("{topology: {kind: mesh, size: 2x2}, failures.seed: 3}", "failures.links");
  CHECK(ending.succeeded());
  CHECK_THAT(ending.errors, !has("no effect"));
}

TEST_CASE("failures that take out no link are refused") {
  const auto [parameters, reason] = GENERATE(table<std::string, std::string>({
      {"topology: {kind: mesh, size: 4x4}, failures.links: 2%", "2% of 24 links between switches is none"},
      {"topology: {kind: fat-tree, ports: 4}, failures.links: 0.05", "5% of 8 links between switches is none"},
      {"topology: {kind: fat-tree, levels: 1}, failures.links: 10%", "has nothing to take out"},
      {"topology: {kind: mesh, size: 1, hosts_per_switch: 4}, failures.links: 10%", "has nothing to take out"},
      {"topology: {kind: fat-tree, levels: 1}, failures.links: 1", "there are only 0 links"},
      {"platform: 'weft:torus.xml', failures.links: 2", "has nothing to take out unless topology.kind is"},
  }));
  const Ending ending = checked("network", parameters);
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has("s.yaml:2: failures.links: " + reason));
}

TEST_CASE("a share of failed links may be swept over fabrics of which one has no such links") {
  const Results results = predict(
      "system: network\nparameters: {topology.kind: fat-tree, failures.links: 10%}\nsweep: {topology.levels: [1, 2]}");
  CHECK(results.points.at(0).predicted("refined", "cables") == 8);
  CHECK(results.points.at(1).predicted("refined", "cables") == 32 + 32 - 3);
}

}  // namespace weft
