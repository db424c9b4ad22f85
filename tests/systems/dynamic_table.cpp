#include <regex>

#include "tests/support.hpp"

namespace weft {
namespace {

std::string scenario(const std::string& parameters, const std::string& rest = "") {
  return "system: dynamic-table\nparameters: {" + parameters + "}\n" + rest;
}

double value(const PointResult& point, const char* metric) { return point.interval(metric).value().value; }

PointResult replayed(const std::string& trace, const std::string& parameters) {
  const Workspace here;
  here.write("t.csv", trace);
  return here.run(scenario("churn: trace, trace: t.csv, " + parameters)).points[0];
}

/// Over links of 1 s and 100 B/s, but for one of 10 s and 10 B/s. A notice has 50 B, and a machine holds 1,000 B.
PointResult over_lan(const std::string& trace, const std::string& parameters, const std::string& slow_link = "") {
  const Workspace here;
  here.write("t.csv", trace);
  const std::string lan = scenario(
      "churn: trace, trace: t.csv, costs: network, latency: 1, bandwidth: 100, control_size: 50, entries: 100, "
      "entry_size: 10, alpha: 1, " +
      parameters);
  if (slow_link.empty()) return here.run(lan).points[0];
  const std::string files = here.command("platform", lan).output;
  const std::string xml = here.read(files.substr(0, files.find('\n')));
  const std::regex link("(<link id=\"" + slow_link + R"(") bandwidth="[^"]*" latency="[^"]*")");
  here.write("p.xml", std::regex_replace(xml, link, R"($1 bandwidth="10Bps" latency="10s")"));
  return here.run(lan + "platform: p.xml").points[0];
}

}  // namespace

TEST_CASE("the real availability traces give the reference counts and work") {
  const auto folder = real_data("churn");
  if (!folder) return;
  auto points = run(scenario("churn: trace, trace: " + (*folder / "skype.avt").string(),
                             "sweep: {fraction: [0.8, 0.9, 0.95, 0.98, 1]}"))
                    .points;
  points.push_back(
      run(scenario("churn: trace, fraction: 0.9, trace_unit: 1 ms, trace: " + (*folder / "ec2-p3-spot.csv").string()))
          .points[0]);
  const std::vector<std::array<double, 3>> expected{{27, 20, 5454500},   {97, 82, 5535005},       {239, 210, 5574802},
                                                    {909, 869, 5591309}, {29084, 28535, 5472195}, {26, 32, 59703.8}};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(value(points[i], "expansions") == expected[i][0]);
    CHECK(value(points[i], "contractions") == expected[i][1]);
    CHECK_THAT(value(points[i], "work"), to_digits(expected[i][2], 6));
    CHECK(points[i].predicted("published", "reshuffles") == expected[i][0] + expected[i][1]);
    CHECK(points[i].estimate("work")->status == Status::exact);
  }
}

TEST_CASE("overlapping reshuffles run back to back, and no machine does no work") {
  // Three machines until 10 s; paused until 18 s; one until 30 s; none until 50 s; paused until 54 s; one until 100 s.
  const PointResult point = replayed("a,0,10\nb,0,12\nc,0,30\nd,50,100\n", "fraction: 1, alpha: 1, reshuffle_time: 4");
  CHECK(value(point, "work") == 30 + 12 + 46);
  CHECK(value(point, "contractions") == 3);
  CHECK(value(point, "paused_share") == 0.16);
}

TEST_CASE("each model of costs prices a copy and a reshuffle") {
  // Of five machines four are active. One is copied to the spare, and then the table shrinks to three.
  const std::string trace = "a,0,100\nb,0,200\nc,0,1000\nd,0,1000\ne,0,1000\n";
  const auto paused = [&](const std::string& costs) {
    return 1000 * value(replayed(trace, "fraction: 0.8, costs: " + costs), "paused_share");
  };
  const Seconds shard = 0x1p24 / 1.25e6;
  CHECK_THAT(paused("fixed"), WithinRel(1, 1e-9));
  CHECK_THAT(paused("measured"), WithinRel(1.074084 / 2 + 1.154716, 1e-9));
  CHECK_THAT(paused("network"), WithinRel((shard + 2e-3) / 2 + shard + 1e-3, 1e-6));
}

TEST_CASE("a machine joins when its notice has crossed its link") {
  const std::string trace = "a,0,1000\nb,100,1000\n";
  // The notice takes 1 + 0.5 s. Then a gives 500 B to b, in 1 + 5 s.
  const PointResult even = over_lan(trace, "fraction: 1");
  CHECK_THAT(value(even, "mean_available"), WithinRel(2 - 101.5 / 1000, 1e-9));
  CHECK_THAT(value(even, "work"), WithinRel(101.5 + 2 * (1000 - 101.5 - 6), 1e-9));
  // Over b's slow link they take 10 + 5 s and 10 + 50 s.
  CHECK_THAT(value(over_lan(trace, "fraction: 1", "m1-link"), "work"), WithinRel(115 + 2 * (1000 - 115 - 60), 1e-9));
  // The notice does not cross a's.
  CHECK_THAT(value(over_lan(trace, "fraction: 1", "m0-link"), "work"),
             WithinRel(101.5 + 2 * (1000 - 101.5 - 60), 1e-9));
}

TEST_CASE("a machine that leaves hands over its entries across its own link and the spare's") {
  // Of three machines, a and b are active. The spare c takes a's 1,000 B, which stalls the whole table.
  const auto [slow_link, notice, copy] = GENERATE(table<std::string, double, double>(
      {{"", 1.5, 2 + 10}, {"m0-link", 15, 11 + 100}, {"m1-link", 1.5, 2 + 10}, {"m2-link", 1.5, 11 + 100}}));
  CAPTURE(slow_link);
  const PointResult point = over_lan("a,0,100\nb,0,1000\nc,0,1000\n", "fraction: 0.6", slow_link);
  CHECK(value(point, "copies") == 1);
  CHECK_THAT(value(point, "mean_available"), WithinRel(2 + (100 + notice) / 1000, 1e-9));
  CHECK_THAT(value(point, "paused_share"), WithinRel(copy / 1000, 1e-9));
}

TEST_CASE("a slow link lets a leave overtake an earlier join") {
  // c joins at 100 s and a leaves at 105 s. Over its slow link, c's notice arrives at 115 s, too late for a copy.
  const std::string trace = "a,0,105\nb,0,1000\nc,100,1000\n";
  const PointResult even = over_lan(trace, "fraction: 0.8");
  CHECK(value(even, "copies") == 1);
  CHECK(value(even, "contractions") == 0);
  const PointResult slow = over_lan(trace, "fraction: 0.8", "m2-link");
  CHECK(value(slow, "copies") == 0);
  CHECK(value(slow, "contractions") == 1);
  // A static table must be small enough for what the coordinator hears.
  CHECK(value(over_lan(trace, "policy: static"), "mean_active") == 2);
  CHECK(value(over_lan(trace, "policy: static", "m2-link"), "mean_active") == 1);
}

TEST_CASE("a machine's notices queue for its link, and one that arrives after the end is not heard") {
  // b's join arrives at 101.5 s. Its leave waits for the link until 100.5 s, and arrives at 102 s.
  const PointResult point = over_lan("a,0,1000\nb,100,100.125\nc,999,1000\n", "fraction: 1");
  CHECK_THAT(value(point, "mean_available"), WithinRel(1 + 0.5 / 1000, 1e-9));
  CHECK(value(point, "reshuffles") == 2);
}

TEST_CASE("churn whose notices pile up fails") {
  const Ending ending =
      Workspace().command("run", scenario("churn: birth-death, costs: network, latency: 1e9"), {"--no-report"});
  CHECK(ending.exit_status != 0);
  CHECK_THAT(ending.output + ending.errors, has("the links are too slow for this churn"));
}

TEST_CASE("a short pause counts in full late in a long run") {
  const std::string costs = GENERATE("reshuffle_time: 1 ms", "costs: network, entries: 100");
  const PointResult point =
      run(scenario("churn: birth-death, machines: 5, fraction: 1, mean_up: 1e12, mean_down: 1e12, " + costs,
                   "run: {samples: 2e4}"))
          .points[0];
  CHECK_THAT(error_of(point, "refined", "paused_share"), WithinAbs(0, 0.05));
}

TEST_CASE("churn whose stays are lost in its clock fails") {
  const Ending ending =
      Workspace().command("run", scenario("churn: birth-death, mean_up: 1 ns, mean_down: 1e9"), {"--no-report"});
  CHECK(ending.exit_status != 0);
  CHECK_THAT(ending.output + ending.errors, has("the clock has run out of digits"));
}

TEST_CASE("the published table model follows the links of a platform file") {
  const Workspace here;
  const std::string networked = scenario("churn: birth-death, machines: 5, costs: network", "run: {samples: 100}");
  const PointResult by_key = here.run(networked, {"--set", "bandwidth=1 Mbps"}).points[0];
  REQUIRE(here.shell("cp out/platforms/*.xml slow.xml").exit_status == 0);
  CHECK(here.predict(networked, {"--set", "platform=slow.xml"}).points[0].predicted("published", "work") ==
        by_key.predicted("published", "work"));
}

TEST_CASE("the adaptive policy leaves a fraction that would have done worse") {
  // Two reshuffles of 20 s in the first window cost more than a fourth machine gives.
  const PointResult point = replayed("a,0,200\nb,0,200\nc,0,200\nd,0,200\ne,10,50\n",
                                     "fraction: 1, policy: adaptive, window: 100, reshuffle_time: 20");
  CHECK(value(point, "mean_fraction") == (1 + 0.75) / 2);
}

TEST_CASE("the published table model gives the thesis's gains and its static work") {
  const std::string thesis = read_file(source("scenarios/dynamic-table/table-4-2.yaml"));
  const std::map<std::string, std::vector<double>> gains{
      {"alpha=0.125",
       {1.001226, 1.001273, 1.001115, 1.001063, 1.000988, 1.000912, 1.000665, 1.000554, 1.000050, 0.999704, 0.997940,
        0.996802, 0.996480, 1.001257}},
      {"alpha=0.290241012",
       {1.003141, 1.003166, 1.002986, 1.002913, 1.002817, 1.002721, 1.002454, 1.002324, 1.001800, 1.001436, 0.999650,
        0.998493, 0.998153, 1.002921}}};
  for (const auto& [alpha, expected] : gains) {
    const auto points = Workspace().predict(thesis, {"--set", alpha}).points;
    for (std::size_t i = 0; i < expected.size(); ++i)
      CHECK_THAT(*points.at(i + 1).predicted("published", "work") / *points[i].predicted("published", "work"),
                 WithinAbs(expected[i], 1e-6));
  }
  CHECK_THAT(*predict(scenario("policy: static")).points[0].predicted("published", "work"), to_digits(1.0362e6, 5));
}

TEST_CASE("the chain and the simulation give the birth-death reference values") {
  const auto points = run(scenario("churn: birth-death",
                                   "sweep: {fraction: [0.8, 0.9, 0.95, 1]}\nrun: {samples: 5e5, confidence: 99%}"))
                          .points;
  const std::vector<std::pair<double, double>> expected{
      {1.62025e-4, 26.870}, {9.21052e-4, 30.206}, {3.06889e-3, 32.004}, {1.85185e-2, 33.333}};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK_THAT(*points[i].predicted("refined", "reshuffle_rate"), to_digits(expected[i].first, 6));
    CHECK_THAT(*points[i].predicted("refined", "mean_active"), to_digits(expected[i].second, 5));
    for (const char* metric : {"work", "reshuffle_rate", "mean_active", "copies"})
      CHECK(agree(points[i].interval(metric), *points[i].predicted("refined", metric)));
  }
  CHECK_THAT(*predict(scenario("churn: birth-death, machines: 1000")).points[0].predicted("refined", "mean_available"),
             WithinRel(2000.0 / 3, 1e-6));
}

TEST_CASE("the chain follows the other kinds of churn, policy and cost") {
  const std::string parameters =
      GENERATE(as<std::string>{}, "churn: random-walk, machines: 12", "churn: office",
               "policy: static, churn: birth-death", "churn: birth-death, costs: network, placement: consistent");
  const PointResult point = run(scenario(parameters, "run: {samples: 3e5, confidence: 99%}")).points[0];
  CAPTURE(parameters);
  for (const char* metric : {"work", "reshuffle_rate", "mean_active", "paused_share"})
    CHECK(agree(point.interval(metric), *point.predicted("refined", metric)));
}

TEST_CASE("short spans are repeated until their reshuffles show") {
  const PointResult point = run(scenario("duration: 30", "run: {seed: 3}")).points[0];
  CHECK(point.estimate("reshuffle_rate")->status == Status::imprecise);
  CHECK(point.interval("reshuffle_rate")->low > 0.005);
  CHECK(agree(point.interval("reshuffle_rate"), *point.predicted("refined", "reshuffle_rate")));
}

TEST_CASE("the chain stays in the cycle of sizes that the table falls into from its start") {
  // The table goes between 56 and 44 machines. The cycle between 58 and 46, at 6.3e-4 /s, is out of any run's reach.
  const Results results = predict(
      "system: dynamic-table\nparameters: {churn: birth-death, machines: 100, mean_up: 600 s, mean_down: 300 s, "
      "fraction: 0.8}");
  CHECK_THAT(results.points[0].predicted("refined", "reshuffle_rate").value(), WithinRel(3.81e-4, 0.01));
}

TEST_CASE("reshuffles that were never seen have an upper bound, unless there can be none") {
  const std::string parameters = GENERATE("duration: 1 ms", "churn: birth-death, fraction: 0.3");
  const PointResult point = run(scenario(parameters, "run: {max_samples: 2e4}")).points[0];
  for (const char* metric : {"reshuffle_rate", "reshuffles", "contractions", "paused_share"}) {
    CHECK(point.estimate(metric)->is_tentative);
    CHECK(point.interval(metric)->low == 0);
    CHECK(point.interval(metric)->high > *point.predicted("refined", metric));
  }
  CHECK_THAT(point.estimate("work")->note, has("tentative: fewer than 20 reshuffles"));
  CHECK(point.estimate("work")->note.ends_with("synthetic") == parameters.starts_with("duration"));

  const PointResult fixed_size = run(scenario("policy: static, duration: 1 d")).points[0];
  CHECK(fixed_size.estimate("reshuffle_rate")->status == Status::converged);
  CHECK(fixed_size.interval("reshuffle_rate")->high == 0);
}

TEST_CASE("a few spans that agree by chance do not settle a static table's work") {
  // In about one span of ten, the only machine stays throughout.
  const std::string rare = scenario("policy: static, churn: birth-death, machines: 1, duration: 8000",
                                    fmt::format("run: {{seed: {}, confidence: 99%}}", GENERATE(1, 2, 3)));
  CHECK(agree(run(rare).points[0].interval("work"), 8000 * std::exp(-8000.0 / 3600)));
}

TEST_CASE("a table is tentative until its churn has wandered and its entries have filled") {
  const PointResult wide =
      run(scenario("churn: random-walk, machines: 1000, fraction: 1", "run: {max_samples: 5e4}")).points[0];
  CHECK(wide.estimate("reshuffle_rate")->status == Status::imprecise);
  CHECK_THAT(wide.estimate("mean_available")->note, has("tentative: the number of machines wanders"));

  const PointResult filling =
      run(scenario("churn: birth-death, fraction: 1, lookups: 0.01", "run: {samples: 2e4}")).points[0];
  CHECK_THAT(filling.estimate("hit_ratio")->note, has("tentative: the table needs 20 lookups per entry"));
  CHECK_FALSE(filling.estimate("mean_available")->is_tentative);
}

TEST_CASE("refined counts the reshuffles of a real log from its swings") {
  const auto folder = real_data("churn");
  if (!folder) return;
  const Results results =
      run(scenario("churn: trace, trace: " + (*folder / "skype.avt").string(), "sweep: {fraction: [0.9, 0.95, 1]}"));
  for (const PointResult& point : results.points)
    CHECK_THAT(error_of(point, "refined", "reshuffle_rate"), WithinAbs(0, 0.1));
}

TEST_CASE("refined gives the adaptive policy's work") {
  const PointResult point = run(scenario("policy: adaptive")).points[0];
  CHECK_THAT(error_of(point, "refined", "work"), WithinAbs(0, 0.02));
}

TEST_CASE("refined gives the hit ratio of a table that fills, and of one that does not") {
  const int entries = GENERATE(50, 5000);
  const PointResult point =
      run(scenario(fmt::format("policy: static, lookups: 0.2, entries: {}", entries), "run: {precision: 5%}"))
          .points[0];
  CHECK_THAT(error_of(point, "refined", "hit_ratio"), WithinAbs(0, 0.05));
}

TEST_CASE("the chain takes later days to be alike only once they are") {
  // Over 200 days these machines still drift from where they started, at the night's level.
  const std::string slow = "machines: 20, fraction: 1, mean_up: 200 d, mean_down: 100 d, duration: ";
  const PointResult point = run(scenario(slow + "200 d", "run: {samples: 5e4, confidence: 99%}")).points[0];
  CHECK(agree(point.interval("mean_available"), *point.predicted("refined", "mean_available")));
  const Prediction endless = predict(scenario(slow + "2000 d")).points[0].predictions.at("refined");
  CHECK(endless.metrics.empty());
  CHECK_THAT(endless.notes.at("work"), has("does not settle"));
}

TEST_CASE("office churn matches what is known of Phish") {
  const PointResult point = run(scenario("fraction: 1")).points[0];
  CHECK_THAT(value(point, "mean_available"), WithinAbs(23, 0.5));
  CHECK_THAT(value(point, "reshuffles"), WithinRel(16'700, 0.02));
  CHECK_THAT(point.estimate("work")->note, has("synthetic"));
  CHECK_THAT(value(run(scenario("policy: static")).points[0], "mean_active"), WithinRel(5, 1e-9));
}

}  // namespace weft
