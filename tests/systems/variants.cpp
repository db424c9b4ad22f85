// Clusters of unequal sizes, several delay lines, and a replicated map.

#include "tests/support.hpp"

namespace weft {
namespace {

std::string results_of(const std::string& system, const std::string& keys) {
  const Workspace here;
  here.run(fmt::format("system: {}\nparameters: {{{}}}\nrun: {{samples: 5000}}", system, keys));
  return here.read("out/results.csv");
}

}  // namespace

TEST_CASE("equal sizes, one delay line and a single map give the usual results, byte for byte") {
  for (const char* system : {"wormhole-clusters", "multicore-clusters"}) {
    CHECK(results_of(system, "sizes: [32, 32, 32]") == results_of(system, "clusters: 3"));
    CHECK(results_of(system, "sizes: [8, 8], clusters: 2") == results_of(system, "clusters: 2, levels: 1"));
  }
  CHECK(results_of("optical-switch", "cpus: 4, delay_lines: [2 ns]") == results_of("optical-switch", "cpus: 4"));
  CHECK(results_of("optical-switch", "cpus: 4, delay_lines: [3 ns]") ==
        results_of("optical-switch", "cpus: 4, loop_delay: 3 ns"));
  CHECK(results_of("dynamic-table", "churn: birth-death, map: single") ==
        results_of("dynamic-table", "churn: birth-death"));
}

TEST_CASE("clusters of unequal sizes send and saturate as worked out by hand") {
  const Results results =
      run("system: multicore-clusters\nparameters: {sizes: [40, 6, 18]}\nsweep: {rate: [100, 3000, 4100]}\nrun: "
          "{precision: 2%}");
  CHECK_THAT(results.points[0].interval("internal_share")->value,
             WithinRel((40 * 39 + 6 * 5 + 18 * 17) / (64.0 * 63), 0.03));
  // The large cluster's one link to the others carries 40 × 24 / 63 times the rate, for 16.394 µs each.
  CHECK_THAT(limit_of(results.points[0], "refined"), WithinRel(63.0 / (40 * 24) / (16.394 * us), 1e-5));
  CHECK(std::abs(error_of(results.points[1], "refined", "latency")) < 0.05);
  CHECK(results.points[2].estimate("latency")->status == Status::saturated);
  CHECK_FALSE(results.points[0].predicted("published", "latency"));
}

TEST_CASE("refined follows worms between clusters of unequal sizes") {
  for (const PointResult& point : run("system: wormhole-clusters\nparameters: {sizes: [100, 12, 32, 5], speeds: [1, 3, "
                                      "1, 2]}\nsweep: {rate: [100, 500]}")
                                      .points)
    CHECK(std::abs(error_of(point, "refined", "latency")) < 0.05);
}

TEST_CASE("sizes that cannot be are refused") {
  const auto errors = [](const std::string& keys) {
    return Workspace().command("check", "system: wormhole-clusters\nparameters: {" + keys + "}").errors;
  };
  CHECK_THAT(errors("sizes: [8, 8.5]"), has("whole numbers"));
  CHECK_THAT(errors("sizes: [8, 1]"), has("sizes"));
  CHECK_THAT(errors("sizes: [8, 16], clusters: 3"), has("lists 2 clusters"));
  CHECK_THAT(errors("sizes: [100000, 100000]"), has("the limits are"));
}

TEST_CASE("a controller that decides every try gives what the fast path gives") {
  const std::string keys =
      GENERATE("cpus: 5", "cpus: 5, loop_delay: 0.7 ns, max_loops: 4",
               "slaves: 4, units: 8, cpus: 8, remote_share: 0.3, fanout: 2, contention: output, wavelengths: 5");
  CHECK(results_of("optical-switch", keys + ", detail: plain") == results_of("optical-switch", keys));
}

TEST_CASE("more delay lines shorten the wait, as refined says") {
  const Results results =
      run("system: optical-switch\nparameters: {cpus: 4}\ncases: {one: {}, four: {delay_lines: [2 ns, 0.5 ns, 1.5 ns, "
          "1 ns]}}");
  // The rest of a tuning is rounded up to 2 ns by one line, and to 1.25 ns on average by the four.
  CHECK_THAT(
      results.points[1].interval("delay_line_wait")->value / results.points[0].interval("delay_line_wait")->value,
      WithinRel(1.25 / 2, 0.05));
  for (const char* metric : {"delay_line_wait", "loops"})
    CHECK(std::abs(error_of(results.points[1], "refined", metric)) < 0.05);
}

TEST_CASE("a replicated map saves a trip to the coordinator, and is sent to every machine") {
  const Workspace here;
  here.write("log.csv", "a,0,1000\nb,0,1000\nc,500,1000\n");
  const Results results = here.run(
      "system: dynamic-table\nparameters: {churn: trace, trace: log.csv, fraction: 1, costs: network, entries: 100, "
      "keys: 1000, zipf: 0,\n"
      "  bandwidth: 1 MB/s, latency: 1 ms, control_size: 100, lookups: 10}\nsweep: {map: [single, replicated]}");
  const auto more = [&](const char* metric) {
    return results.points[1].interval(metric)->value - results.points[0].interval(metric)->value;
  };
  // To each of three machines goes a map of 124 B, and 100 B come back.
  CHECK_THAT(more("paused_share") * 1000, WithinRel(3 * (1124 + 1100) * us, 1e-6));
  CHECK_THAT(more("lookup_time"), WithinRel(-2 * 1100 * us, 0.03));
  for (const PointResult& point : results.points) CHECK(std::abs(error_of(point, "refined", "lookup_time")) < 0.05);
}

TEST_CASE("machines that follow their own lines of a log give what one stream of churn gives") {
  const Workspace here;
  here.write("log.csv", "a,0,900\nb,0,300\nc,300,700\nd,300,1000\nb,700,1000\ne,0,300\nf,100,700\n");
  const Results results = here.run(
      "system: dynamic-table\nparameters: {churn: trace, trace: log.csv, fraction: 0.7, lookups: 1, keys: 50, entries: "
      "10, "
      "costs: network, map: replicated}\nsweep: {detail: [fast, plain]}\nrun: {precision: 5%}");
  for (const auto& [metric, fast] : results.points[0].simulated.metrics)
    CHECK_THAT(results.points[1].interval(metric)->value, WithinRel(fast.interval->value, 1e-9));
}

TEST_CASE("machines that draw their own stays give what one stream of churn gives") {
  const std::string keys = GENERATE("churn: birth-death", "churn: office, duration: 2e5",
                                    "churn: birth-death, policy: static, duration: 2e4");
  const Results results = run("system: dynamic-table\nparameters: {machines: 12, " + keys +
                              "}\nsweep: {detail: [fast, plain]}\nrun: {precision: 2%, confidence: 99%}");
  for (const char* metric : {"work", "reshuffle_rate", "mean_available"}) {
    const Interval fast = results.points[0].interval(metric).value();
    CHECK(agree(results.points[1].interval(metric), fast.value, fast.half_width()));
  }
}

}  // namespace weft
