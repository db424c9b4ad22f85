#include <cstdint>

#include "study/scenario/points.hpp"
#include "study/scenario/reader.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

std::vector<Point> points_in(const std::string& text, const Words& settings = {}) {
  return points_of(parse_scenario(text, "s.yaml", settings));
}

std::vector<double> values_in(const std::vector<Point>& points, const std::string& key) {
  std::vector<double> values;
  values.reserve(points.size());
  for (const Point& point : points) values.push_back(std::get<double>(point.values.at(key)));
  return values;
}

}  // namespace

TEST_CASE("cases come first and the last swept key changes fastest") {
  const auto points = points_in(R"(system: wormhole-clusters
cases: {a: {}, b: {inner: {bandwidth: 1 GB/s}}}
sweep: {message_flits: [8, 16], rate: {from: 1, to: 2, points: 2}})");
  CHECK(values_in(points, "rate") == std::vector<double>{1, 2, 1, 2, 1, 2, 1, 2});
  CHECK(values_in(points, "message_flits") == std::vector<double>{8, 8, 16, 16, 8, 8, 16, 16});
  CHECK(values_in(points, "inner.bandwidth") == std::vector<double>{5e8, 5e8, 5e8, 5e8, 1e9, 1e9, 1e9, 1e9});
}

TEST_CASE("ranges give round values") {
  CHECK(values_in(points_in("system: queue\nsweep: {rate: {from: 0.1, to: 0.4, points: 4}}"), "rate") ==
        std::vector{0.1, 0.2, 0.3, 0.4});
  CHECK(values_in(points_in("system: queue\nsweep: {rate: {from: 1, to: 1e3, points: 4, scale: log}}"), "rate") ==
        std::vector<double>{1, 10, 100, 1000});
}

TEST_CASE("a setting on the command line pins a swept key") {
  CHECK(values_in(points_in("system: queue\nsweep: {rate: [1, 2]}", {"rate=400/s"}), "rate") ==
        std::vector<double>{400});
  CHECK(parse_scenario("system: queue", "s.yaml", {"run.precision=2%"}).run_settings().precision == 0.02);
  CHECK_THAT(refusal_of([] { return points_in("system: queue", {"rat=1"}); }),
             has("--set: rat: unknown key; did you mean 'rate'"));
}

TEST_CASE("all faults are listed at once with file, line and key") {
  const std::string errors = refusal_of([] {
    return points_in(R"(system: wormhole-clusters
parameters:
  clustres: 4
  flit_size: 20 ns
  levels: 0
  rate: 1
  rate: 2
  inner:
    bandwidth:
swep: {})");
  });
  CHECK_THAT(errors, has("s.yaml:3: clustres: unknown key; did you mean 'clusters'?"));
  CHECK_THAT(errors, has("s.yaml:4: flit_size: expected a size"));
  CHECK_THAT(errors, has("s.yaml:5: levels: expected a whole number from 1 to 16"));
  CHECK_THAT(errors, has("s.yaml:7: rate: is given twice, first at s.yaml:6"));
  CHECK_THAT(errors, has("s.yaml:9: inner.bandwidth: has no value"));
  CHECK_THAT(errors, has("s.yaml:10: swep: unknown key; did you mean 'sweep'?"));
}

TEST_CASE("a scenario that cannot run is refused with the cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "expected a scenario"},
      {"title: x", "system: is missing"},
      {"system: wormhole", "did you mean 'wormhole-clusters'"},
      {"weft: 2\nsystem: queue", "s.yaml:1: weft: this release reads format 1"},
      {"system: queue\nsweep: [", "not valid YAML"},
      {"system: queue\nvalidate: {require: [refined]}", "s.yaml:2: validate.require"},
      {"system: wormhole-clusters\nparameters: {ports: 5}", "s.yaml:2: ports: expected an even number"},
      {"system: wormhole-clusters\nparameters: {speeds: [1, 2]}", "expected 32 speeds"},
      {"system: wormhole-clusters\nplatform: p.xml\nsweep: {inner.bandwidth: [1, 2]}",
       "s.yaml:3: inner.bandwidth: cannot vary"},
  }));
  CHECK_THAT(refusal_of([text = text] { return points_in(text); }), has(cause));
}

TEST_CASE("a seed depends only on the values that differ from the defaults") {
  const auto seed = [](const std::string& parameters, std::uint64_t run_seed = 1) {
    const Scenario scenario = parse_scenario(
        fmt::format("system: wormhole-clusters\nparameters: {{{}}}\nrun: {{seed: {}}}", parameters, run_seed),
        "s.yaml");
    return seed_of(scenario, points_of(scenario)[0].values);
  };
  CHECK(seed("") == seed("rate: 200 /s, inner.network_latency: 0.02 us, detail: flit"));
  CHECK(seed("") != seed("rate: 201"));
  CHECK(seed("") != seed("", 2));
}

}  // namespace weft
