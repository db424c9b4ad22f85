#include "output/result_files.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

const std::string worms_on_a_mesh =
    "system: network\nparameters: {topology: {kind: mesh, size: 4x4}, switching: wormhole, message_size: 2 KiB}\n";

std::string at_shares(const std::string& scenario, const std::vector<Ratio>& shares) {
  const double limit = limit_of(predict(scenario).points[0], "refined");
  std::string loads;
  for (const Ratio share : shares) loads += fmt::format("{},", share * limit);
  return scenario + "sweep: {rate: [" + loads + "]}\n";
}

Ratio width_of(const PointResult& point) {
  const Band band = point.band("refined", "latency").value();
  return (band.high - band.low) / point.predicted("refined", "latency").value();
}

}  // namespace

TEST_CASE("a band holds the prediction and the simulated value, and widens toward the limit") {
  const Results results = run(at_shares(worms_on_a_mesh, {0.25, 0.5, 0.8}));
  for (const PointResult& point : results.points) {
    const Band band = point.band("refined", "latency").value();
    const Interval range{0, band.low, band.high};
    CHECK(range.contains(point.predicted("refined", "latency").value()));
    CHECK(range.contains(point.interval("latency").value().value));
    CHECK_FALSE(point.band("published", "latency"));
  }
  CHECK(width_of(results.points[1]) < 0.1);
  CHECK(width_of(results.points[2]) > 2 * width_of(results.points[0]));
}

TEST_CASE("a band has no upper end where the limit may have been passed, and there is none where it surely has") {
  const Results results = predict(at_shares(worms_on_a_mesh, {0.995, 1.5}));
  CHECK(std::isfinite(results.points[0].predicted("refined", "latency").value()));
  CHECK(results.points[0].band("refined", "latency").value().high == infinity);
  CHECK_FALSE(results.points[1].band("refined", "latency"));
  // The band of bursts moves the limit, but here that is a link's capacity.
  CHECK_FALSE(predict("system: network\nparameters: {topology.kind: fat-tree, traffic.arrivals: bursty, load: 1.02}")
                  .points[0]
                  .band("refined", "latency"));
}

TEST_CASE("outside of what was measured there is no band, and the note says why") {
  const auto [keys, why] = GENERATE(table<std::string, std::string>({
      {"topology: {kind: fat-tree, ports: 18, levels: 3}", "on more than 1024 hosts"},
      {"topology: {kind: mesh, size: 4x4}, switching: router, routing: adaptive", "under `adaptive`"},
      {"topology: {kind: mesh, size: 4x4}, host_link.bandwidth: 1 MB/s, rate: 1", "differ more than 20-fold"},
      {"topology: {kind: mesh, size: 4x4}, host_link.bandwidth: 200 Gb/s, link.bandwidth: 400 Gb/s, switching: flow",
       "on links of different speeds"},
      {"topology: {kind: mesh, size: 4x4}, traffic: {pattern: transpose, arrivals: bursty}",
       "with bursts and a regular permutation together"},
  }));
  const PointResult point = predict("system: network\nparameters: {" + keys + "}").points[0];
  CHECK_FALSE(point.band("refined", "latency"));
  CHECK_THAT(point.predictions.at("refined").notes.at("latency"), has("it has no band") && has(why));
}

TEST_CASE("each system's defaults have a band round their headline metric") {
  const auto [system, metric] = GENERATE(table<std::string, std::string>({{"wormhole-clusters", "latency"},
                                                                          {"multicore-clusters", "latency"},
                                                                          {"shared-memory", "access_time"},
                                                                          {"optical-switch", "scheduler_wait"},
                                                                          {"dynamic-table", "work"}}));
  CAPTURE(system);
  CHECK(predict("system: " + system).points[0].band("refined", metric));
}

TEST_CASE("a mesh has a band under the defaults of each rule") {
  const std::string rule = GENERATE("store-and-forward", "wormhole", "router", "cut-through", "flow");
  CAPTURE(rule);
  const std::string keys = "topology: {kind: mesh, size: 4x4}, load: 0.1, switching: " + rule;
  CHECK(predict("system: network\nparameters: {" + keys + "}").points[0].band("refined", "latency"));
}

TEST_CASE("bands are the last columns of results.csv, and the report draws them") {
  const Workspace folder;
  REQUIRE(folder.command("predict", at_shares(worms_on_a_mesh, {0.3, 0.6, 0.9})).exit_status == 0);
  CHECK_THAT(folder.read("out/results.csv"), has(",verdict,note,predicted_low,predicted_high\n"));
  CHECK_THAT(folder.read("out/report.html"), has(R"(class="band")") && has("error as measured"));
  CHECK_THAT(folder.read("out/plots/latency.gp"), has("filledcurves"));
  CHECK(results_text(read_results(folder / "out")) == folder.read("out/results.csv"));
}

}  // namespace weft
