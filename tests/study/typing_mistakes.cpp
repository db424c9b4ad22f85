#include "core/text.hpp"
#include "study/scenario/reader.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

constexpr const char* clean = R"(system: wormhole-clusters
parameters:
  clusters: 10
  flit_size: 256 B
  inner:
    switch_latency: 0.05 us
  outer:
    switch_latency: 50 ns
sweep:
  rate: [100, 200, 300]
run:
  max_samples: 1000000
)";

std::string reading_of(const std::string& text) {
  std::string reading;
  const std::string refusal = refusal_of([&] { reading = parse_scenario(text, "s.yaml").resolved_json(); });
  return reading + refusal;
}

}  // namespace

TEST_CASE("a scenario reads the same however it was typed") {
  const auto [from, to] = GENERATE(table<std::string, std::string>({
      {"system", "\uFEFF# A note\n\n---\nsystem"},
      {"\n", "\r\n"},
      {"\n", "  # note\n\t\n"},
      {"  ", "\t"},
      {"\n", "\r"},
      {" ", "\u00A0"},
      {": ", ":\t"},
      {"system: wormhole-clusters", "SYSTEM: Wormhole-Clusters"},
      {"flit_size: 256 B", "Flit Size: 256B"},
      {"1000000", "1e6"},
      {"1000000", "1,000,000"},
      {": 10\n", ": 010\n"},
      {"0.05 us", "0,05 µs"},
      {"[100, 200, 300]", "[100,200,300]"},
      {"[100, 200, 300]", "\n    - 100\n    - '200 /s'\n    - 0.3 kHz"},
      {"inner:\n    switch_latency: 0.05 us\n  outer:\n    switch_latency: 50 ns",
       "inner: &net {switch_latency: 50ns}\n  outer: {<<: *net}"},
  }));
  CAPTURE(to);
  REQUIRE(reading_of(clean).starts_with('{'));
  CHECK(reading_of(replaced(clean, from, to)) == reading_of(clean));
}

TEST_CASE("what is ambiguous in a scenario is refused with its line and cause") {
  const auto [from, to, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"256 B", "1,500 B", "s.yaml:4: flit_size: '1,500' is ambiguous"},
      {"[100, 200, 300]", "[1,500]", "s.yaml:10: '1,500' is ambiguous"},
      {"[100, 200, 300]", "[500, 1,500]", "s.yaml:10: '1,500' is ambiguous"},
      {"[100, 200, 300]", "[500,1,000]", "'1,000' is ambiguous"},
      {"[100, 200, 300]", "[0,5, 0,7]", "'0,5' is ambiguous"},
      {"[100, 200, 300]", "[12,500 /s]", "'12,500 /s' is ambiguous"},
      {"[100, 200, 300]", "{from: 1, to: 1,500, points: 3}", "'1,500' is ambiguous"},
      {"[100, 200, 300]", "100; 200", "s.yaml:10: rate: several values go in brackets"},
      {"[100, 200, 300]", "[100; 200]", "s.yaml:10: rate: several values go in brackets"},
      {"  clusters", "\tclusters", "s.yaml:3: is indented with a tab, and line 4 with spaces"},
      {"system", "My fabric\nsystem", "s.yaml:1: expected `key: value`; put `title:`"},
  }));
  CHECK_THAT(reading_of(replaced(clean, from, to)), has(cause));
}

TEST_CASE("input past a limit is refused in little memory") {
  const auto [making, cause] = GENERATE(table<std::string, std::string>({
      {"truncate -s 5G s.yaml", "limit of 1 MB"},
      {"echo '{system: dynamic-table, parameters: {churn: trace, trace: t}}' > s.yaml; truncate -s 5G t",
       "limit of 500 MB"},
      {"ln -s /dev/zero s.yaml", "limit of 1 MB"},
      {"printf '[%.0s' {1..100000} > s.yaml", "limit of 32 levels"},
      {"(echo 'x-0: &0 [a, a]'; for i in {1..25}; do echo \"x-$i: &$i [*$((i-1)), *$((i-1))]\"; done) > s.yaml",
       "limit of 500000 values"},
      {"echo '{system: queue, sweep: {rate: {from: 1, to: 2, points: 1e5}, service: [constant, exponential]}}' > "
       "s.yaml",
       "the limit is 100000"},
      {"echo '{system: queue, sweep: {rate: {from: 1, to: 1e12, step: 1}}}' > s.yaml", "limit of 100000 points"},
      {"echo '{system: wormhole-clusters, parameters: {levels: 16}}' > s.yaml", "the limit is 131072"},
      {"echo '{system: queue, platform: p.xml}' > s.yaml; truncate -s 5G p.xml", "limit of 500 MB"},
      {"echo '{system: dynamic-table, parameters: {churn: trace, trace: t}}' > s.yaml; head -c 20M /dev/zero | tr "
       "'\\0' a > t",
       "limit of 16 MiB"},
  }));
#ifdef __SANITIZE_ADDRESS__
  const std::string cap;  // The sanitiser reserves terabytes.
#else
  const std::string cap = "ulimit -v 1000000; ";
#endif
  const Ending ending = Workspace().shell(making + "; " + cap + "$0 run s.yaml");
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has(cause));
}

TEST_CASE("a quote that does not close is refused with its line") {
  const std::string rest = GENERATE(as<std::string>{}, "title: \"My run\nparameters: {rate: 900}\n",
                                    "title: 'Bob''s run\nparameters: {rate: 900}\n", "title: \"C:\\\"\nrun: {seed: 2}",
                                    "title: \"My run\nparameters: {rate: 900} # 19\"\n");
  CAPTURE(rest);
  const Workspace here;
  CHECK_THAT(here.command("check", "system: queue\n" + rest).errors, has("s.yaml:2: the quote"));
  CHECK(here.predict("system: queue\ntitle: \"A \\\"long\\\"\n  run\"").title == "A \"long\" run");
}

TEST_CASE("a name is suggested only if it is near, and else the choices are listed") {
  const auto errors = [](const std::string& parameters) {
    return Workspace().command("check", "system: network\nplatform: weft:torus.xml\nparameters: " + parameters).errors;
  };
  CHECK_THAT(errors("{fabric: torus}"), has("choose platform, hosts") && !has("did you mean"));
  CHECK_THAT(errors("{fabric: torus}"), has("which `weft describe network` lists") && !has("traffic.burst"));
  CHECK_THAT(errors("{host_link: {colour: red}}"),
             has("unknown key; choose host_link.bandwidth or host_link.latency\n"));
  CHECK_THAT(errors("{traffic.pattern: butterfly}"), has("expected uniform, hotspot") && !has("did you mean"));
  CHECK_THAT(errors("{switching: circuit}"),
             has("expected cut-through, ethernet, flow, router") && !has("did you mean"));
  CHECK_THAT(errors("{rtae: 5}"), has("did you mean 'rate'?"));
  CHECK_THAT(errors("{size: 5}"), has("did you mean"));
  CHECK_THAT(errors("{traffic.pattern: hotspots}"), has("did you mean 'hotspot'?"));
}

}  // namespace weft
