#include <nlohmann/json.hpp>

#include "output/result_files.hpp"
#include "study/search/crossing.hpp"
#include "tests/support.hpp"
#include "validate/comparison.hpp"
#include "validate/validity.hpp"

namespace weft {
namespace {

std::string network(const std::string& keys, const std::string& more = "") {
  return fmt::format("system: network\nparameters: {{{}}}\n{}", keys, more);
}

const std::string tornado =
    "topology: {kind: mesh, size: 8x8}, switching: router, link.bandwidth: 16 GB/s, flit_size: 16 B, "
    "message_size: 64 B, buffer_flits: 4, virtual_channels: 4, traffic.pattern: tornado, routing: adaptive, load: 0.1";

/// No run of so few samples can show that this fabric is stable. Its capacity is 15/16.
const std::string too_short =
    network("topology: {kind: mesh, size: 4x4}, switching: wormhole, load: 0.1", "run: {max_samples: 2000}\n");

Bracket bracket_of(const PointResult& point) { return Bracket::among(point.simulated.details); }

/// Within below `low`, past above `high`, and undecided between them.
SearchResult search_round(double low, double high, const SearchSpace& space) {
  const auto side_of = [&](double value) {
    if (value < low) return Side::within;
    return value > high ? Side::past : Side::undecided;
  };
  return find_crossing(space, side_of, [&](const SearchResult& so_far) {
    CHECK(so_far.bracket.value().low.value_or(0) < low);
    CHECK(so_far.bracket.value().high.value_or(infinity) >= std::floor(high));
  });
}

PointResult limit_along(const std::string& key, const std::string& scenario, Words flags = {}) {
  flags.insert(flags.end(), {"--along", key});
  return Workspace().saturate(scenario, flags).points.at(0);
}

}  // namespace

TEST_CASE("an undecided probe is evidence for neither side") {
  const double start = GENERATE(1.0, 25.0, 1000.0);
  const bool only_rises = GENERATE(false, true);
  CAPTURE(start, only_rises);
  const Bracket found = search_round(20, 30, {start, positive, false, 0.01, only_rises}).bracket.value();
  CHECK(found.low.value() < 20);
  CHECK(found.low.value() > 18);
  CHECK(found.high.value() > 30);
  CHECK(found.high.value() < 33);
  CHECK(found.is_open());

  const Bracket whole = search_round(20, 22, {start, positive, true, 0.01, only_rises}).bracket.value();
  CHECK(whole.low == 19);
  CHECK(whole.high == 22);
}

TEST_CASE("a search with no decided probe on one side has no end there") {
  const auto side_of = [](double value) { return value < 20 ? Side::within : Side::undecided; };
  const Bracket found = find_crossing({1, positive, false, 0.01, true}, side_of, [](auto&) {}).bracket.value();
  CHECK(found.low.value() < 20);
  CHECK_FALSE(found.high);
}

TEST_CASE("the ends of a bracket are true under an adaptive routing") {
  const PointResult found =
      Workspace().saturate(network(tornado, "run: {precision: 4%, max_samples: 1e5}")).points.at(0);
  const auto closed = found.interval("limit");
  const Bracket bracket = closed ? Bracket{closed->low, closed->high} : bracket_of(found);
  CHECK(bracket.is_open(0.04) == !closed);
  CHECK(bracket.low.value() < 0.25);
  CHECK(bracket.high.value() <= 1.0 / 3 + 1e-6);
}

TEST_CASE("an open bracket has no value, bottleneck or verdict, in any output") {
  const Workspace here;
  const Ending ending = here.command("saturate", too_short);
  REQUIRE(ending.succeeded());
  CHECK_THAT(ending.output, has(" open ") && has("at most 0.9375") && has("raise run.max_samples"));
  CHECK_THAT(here.read("out/saturation.csv"), has("0,load,simulation,,,0.9375"));
  CHECK_THAT(here.read("out/saturation/report.html"), has("at most 0.9375 by simulation") && !has("bottleneck is"));

  const auto json = nlohmann::json::parse(here.command("saturate", too_short, {"--json", "--no-report"}).output);
  for (const char* column : {"value", "low", "bottleneck"}) CHECK(json["saturation"][0][column].is_null());
  for (const auto& row : json["results"]) {
    for (const char* column : {"simulated", "error", "verdict"}) CHECK(row[column].is_null());
    CHECK(row["ci_high"] == json["saturation"][0]["high"]);
  }
}

TEST_CASE("a target that short runs cannot place leaves the bracket open") {
  const PointResult found =
      Workspace().saturate("system: queue\nrun: {max_samples: 2e4}", {"--until", "wait=50ms"}).points.at(0);
  // M/D/1 waits 50 service times at a load of 100/101.
  CHECK_FALSE(found.interval("limit"));
  CHECK(bracket_of(found).contains(1000.0 * 100 / 101));
  CHECK(bracket_of(found).low.value() > 500);
}

TEST_CASE("auto and validity ranges take no open bracket for the limit") {
  const Workspace here;
  const Ending ending = here.command("run", too_short + "sweep: {load: auto}", {"--no-report"});
  CHECK_THAT(ending.errors, has("open bracket"));
  CHECK_THAT(ending.output, has("at most 0.9375 by simulation") && !has("% of saturation"));
  const Results results = read_results(here / "out");
  CHECK(results.points.at(0).table(simulation, tables::saturation).empty());
  CHECK_FALSE(limit_of(results, curves_of(results).at(0)));
}

TEST_CASE("the middle of two distant points is no limit") {
  const auto limit_between = [](const std::string& rates) {
    Results results = run("system: queue\nrun: {precision: 10%}\nsweep: {rate: " + rates + "}");
    // A model whose limit the points contradict.
    for (PointResult& point : results.points)
      for (Detail& row : point.predictions.at("exact").details)
        if (row.table == tables::saturation) row.value = 5000;
    return limit_of(results, curves_of(results).at(0));
  };
  CHECK_FALSE(limit_between("[200, 2000]"));
  CHECK(limit_between("[930, 1010]").value().load == 970);
}

TEST_CASE("an interrupted search shows the bracket that it has") {
  const Workspace here;
  // Left alone, the probes near the limit would run for long.
  here.write("s.yaml", network("topology: {kind: mesh, size: 2x2}, switching: wormhole, load: 0.1",
                               "run: {precision: 0.5%, max_samples: 1e11}"));
  const Ending ending = here.shell(R"("$0" saturate s.yaml -o out --jobs 1 &
    until (($(ls out/.weft/points 2>/dev/null | wc -l) > 3)) || ! kill -0 $!; do sleep 0.01; done; kill -INT $!; wait $!)");
  CHECK(ending.exit_status == 130);
  CHECK_THAT(ending.output, has("between 0.") && has("the search was interrupted") && has("not searched"));
  const PointResult found = read_results(here / "out/saturation").points.at(0);
  CHECK_FALSE(found.interval("limit"));
  CHECK(bracket_of(found).low.value() >= 0.1);
  CHECK(bracket_of(found).high.value() <= 1 + 1e-6);
}

TEST_CASE("a search along a key that is left out starts from the value in force") {
  const std::string dragonfly =
      network("topology: {kind: dragonfly, hosts_per_switch: 2}, switching: store-and-forward, load: 0.5");
  // A group's 8 hosts send 8 of their 71 messages to each other group, at 25 GB/s each.
  CHECK_THAT(limit_along("global_link.bandwidth", dragonfly).interval("limit").value().value,
             WithinRel(25e9 * 8 * 8 / 71, 1e-4));
  // Under `load`, hosts send in proportion to their links, and faster ones fill the fabric.
  const Interval hosts = limit_along("host_link.bandwidth", dragonfly).interval("limit").value();
  const double share =
      limit_along("load", dragonfly, {"--set", "host_link.bandwidth=200GB/s"}).interval("limit")->value;
  CHECK_THAT(0.5 * hosts.value, WithinRel(share * 200e9, 1e-6));

  const std::string ring =
      "system: network\nparameters: {topology: {kind: mesh, size: 2}, switching: flow, "
      "link.latency: 1 s, workload: collective, collective.size: 2 B}";
  // Two steps, each over two hosts' links and the one between their switches.
  CHECK(agree(limit_along("host_link.latency", ring, {"--until", "completion_time=42s"}).interval("limit"), 10));

  const std::string tree =
      "topology: {kind: fat-tree, ports: 12, taper: 2}, switching: store-and-forward, routing: ecmp";
  // A leaf's 8 hosts send 8(p - 1) of their 8p - 1 messages over 4 links.
  CHECK(limit_along("topology.pods", network(tree + ", load: 0.6")).interval("limit").value().value == 5);
  CHECK_THAT(Workspace().command("saturate", network(tree), {"--along", "global_link.bandwidth"}).errors,
             has("has no effect unless topology.kind is dragonfly"));

  // 10 ns each way are 3.9 flits of 5.12 ns.
  const std::string worms =
      network("topology: {kind: mesh, size: 3x3}, switching: wormhole, link.latency: 10 ns, load: 0.1");
  CHECK_THAT(limit_along("buffer_flits", worms, {"--set", "run.precision=10%"}).estimate("limit")->note,
             has("stable for buffer_flits from 5 to"));
}

TEST_CASE("a search along an unlimited bandwidth reaches real ones") {
  const std::string clusters = "system: multicore-clusters\nparameters: {clusters: 2, ports: 4, levels: 1, ";
  const double rate =
      Workspace().saturate(clusters + "on_chip.bandwidth: 2 MB/s}").points.at(0).interval("limit")->value;
  CHECK(agree(limit_along("on_chip.bandwidth", fmt::format("{}rate: {}}}", clusters, rate)).interval("limit"), 2e6));
}

TEST_CASE("a search along failed links gives the most at which the fabric is stable") {
  const std::string given = GENERATE("", ", failures.links: 10%", ", failures.links: 31, failures.seed: 3");
  const std::string scenario =
      network("topology: {kind: torus, size: 4x4}, switching: store-and-forward, load: 0.5" + given);
  const Interval most = limit_along("failures.links", scenario).interval("limit").value();
  CHECK(most.low == most.high);
  CHECK(most.value >= 1);
  const Ending seeded = Workspace().command("saturate", scenario,
                                            {"--along", "failures.links", "--set", "failures.seed=4", "--no-report"});
  CHECK(seeded.errors.empty());
  const std::string both = fmt::format("failures.links=[{}, {}]", most.value, most.value + 1);
  const Results sides = Workspace().run(scenario, {"--set", both, "--set", "run.samples=1e4"});
  CHECK_FALSE(sides.points.at(0).is_saturated());
  CHECK(sides.points.at(1).is_saturated());
}

TEST_CASE("a fabric that falls apart is past the limit") {
  // A ring survives the loss of any one link, and a line of none.
  for (const auto& [kind, most] : {std::pair{"torus", 1.0}, {"mesh", 0.0}}) {
    const PointResult found = limit_along(
        "failures.links", network(fmt::format("topology: {{kind: {}, size: 6}}, switching: flow, load: 0.05", kind)));
    CHECK(found.interval("limit").value().value == most);
    CHECK_THAT(found.estimate("limit")->note, has("the fabric falls apart"));
    CHECK(found.table(simulation, tables::bottleneck).empty());
  }
  const PointResult unreached =
      limit_along("failures.links", network("topology: {kind: torus, size: 6}, workload: collective"),
                  {"--until", "completion_time=1s"});
  CHECK_FALSE(unreached.interval("limit"));
  CHECK_THAT(unreached.estimate("limit")->note, has("met throughout, but at 2 the fabric falls apart"));
}

TEST_CASE("a counted limit is labelled, and judges no model") {
  const std::string scenario = GENERATE(network("topology: {kind: mesh, size: 4x4}, switching: store-and-forward"),
                                        std::string("system: queue"));
  const Workspace here;
  CHECK_THAT(here.command("saturate", scenario).output, has("(counted)"));
  for (const char* file : {"saturation.csv", "saturation/results.csv", "saturation/report.html"})
    CHECK_THAT(here.read(Path("out") / file), has("counted"));
  const auto json = nlohmann::json::parse(here.weft({"validate", "out", "--json", "--no-report"}).output);
  CHECK(json["saturation"][0]["source"] == "simulation");
  CHECK_THAT(json["saturation"][0]["note"].get<std::string>(), has("counted"));
  for (const auto& row : json["results"]) CHECK((row["error"].is_null() && row["verdict"].is_null()));
  CHECK_THAT(here.command("run", scenario + "\nsweep: {rate: auto}\nrun: {samples: 100}", {"--no-report"}).output,
             has("by simulation (counted)"));
}

TEST_CASE("a limit that moving messages have shown does judge a model") {
  const Results results = Workspace().saturate(
      network("topology: {kind: mesh, size: 3x3}, switching: wormhole, load: 0.1", "run: {precision: 5%}"));
  CHECK_FALSE(results.points.at(0).estimate("limit")->is_counted);
  CHECK(compare(results, results.points.at(0), "refined", "limit").verdict);
}

}  // namespace weft
