#include <algorithm>

#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

std::string platform_of(const std::string& zone) {
  return R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<zone id="z" routing="Full">
)" + zone +
         "</zone>\n</platform>\n";
}

std::string hosts(std::string_view names) {
  std::string xml;
  for (const char name : names) xml += fmt::format("<host id=\"{}\" speed=\"1Gf\"/>\n", name);
  return xml;
}

/// A message of 8192 B takes 1 ms at this speed.
std::string link(char name, const char* sharing, const char* bandwidth = "8192kBps") {
  return fmt::format("<link id=\"{}\" bandwidth=\"{}\" latency=\"3ms\" sharing_policy=\"{}\"/>\n", name, bandwidth,
                     sharing);
}

std::string route(char from, char to, std::string_view links, bool both_ways = true, const char* direction = "NONE") {
  std::string xml = fmt::format(R"(<route src="{}" dst="{}" symmetrical="{}">)", from, to, both_ways ? "YES" : "NO");
  for (const char name : links) xml += fmt::format(R"(<link_ctn id="{}" direction="{}"/>)", name, direction);
  return xml + "</route>\n";
}

std::string one_link(const char* sharing) {
  return platform_of(hosts("ab") + link('L', sharing) + route('a', 'b', "L", true, sharing[1] == 'P' ? "UP" : "NONE"));
}

class Site : public Workspace {
 public:
  explicit Site(const std::string& xml) { write("p.xml", xml); }

  static std::string scenario(const std::string& parameters) {
    return "system: network\nplatform: p.xml\nrun: {confidence: 99%}\nparameters: {" + parameters + "}\n";
  }
  PointResult point(const std::string& parameters) const { return run(scenario(parameters)).points.at(0); }
};

std::string shipped(const std::string& file, const std::string& parameters) {
  return "system: network\nplatform: weft:" + file + "\nparameters: {" + parameters + "}\n";
}

}  // namespace

TEST_CASE("a single link is an M/D/1 queue, two of them, or none") {
  // The load on a channel is 80%, 40%, and of no account.
  const auto [sharing, wait] =
      GENERATE(table<const char*, Seconds>({{"SHARED", 2e-3}, {"SPLITDUPLEX", 1e-3 / 3}, {"FATPIPE", 0}}));
  const std::string switching = GENERATE("store-and-forward", "wormhole");
  CAPTURE(sharing, switching);
  const PointResult point = Site(one_link(sharing)).point("rate: 400, switching: " + switching);
  CHECK(agree(point.interval("latency"), 4e-3 + wait, 1e-9));
  for (const char* model : {"published", "refined"})
    CHECK_THAT(*point.predicted(model, "latency"), WithinRel(4e-3 + wait, 1e-6));
}

TEST_CASE("a lone message takes the time worked out by hand, and latency holds no link") {
  // From a to b over two links, with a fat pipe of half their speed between them.
  const Site site(platform_of(hosts("ab") + link('L', "SHARED") + link('F', "FATPIPE", "4096kBps") +
                              link('M', "SHARED") + route('a', 'b', "LFM")));
  site.write("m.csv", "a,b,1");
  const auto [switching, lone] = GENERATE(
      table<std::string, Seconds>({{"store-and-forward", 9e-3 + 4e-3}, {"wormhole", 9e-3 + (4 + 31 * 2) * 1e-3 / 32}}));
  const std::string flow = "traffic: {pattern: matrix, file: m.csv}, switching: " + switching;
  const PointResult idle = site.point(flow + ", rate: 1e-9");
  CHECK_THAT(idle.interval("latency")->value, WithinRel(lone, 1e-5));
  CHECK_THAT(*idle.predicted("refined", "latency"), WithinRel(lone, 1e-9));
  const PointResult busy = site.point(flow + ", rate: 800");
  CHECK(agree(busy.interval("latency"), lone + 2e-3));
  CHECK(agree(busy.interval("offered_rate"), 400));
  CHECK_THAT(*busy.predicted("refined", "latency"), WithinRel(lone + 2e-3, 1e-6));
}

TEST_CASE("the fat tree gives 415.93 µs at vanishing load") {
  const auto file = real_data("platforms/cluster_fat_tree.xml");
  if (!file) return;
  const PointResult point = Site(read_file(*file)).point("rate: 1e-6");
  CHECK(agree(point.interval("latency"), 415.93 * us));
  CHECK_THAT(*point.predicted("refined", "latency"), to_digits(415.93 * us, 5));
  CHECK_THAT(*point.predicted("published", "latency"), to_digits(415.93 * us, 5));
}

TEST_CASE("refined is within 5% on real platforms up to 75% of saturation") {
  const auto [name, limit] = GENERATE(table<std::string, PerSecond>({{"cluster_dragonfly", 573.1},
                                                                     {"cluster_fat_tree", 15259},
                                                                     {"cluster_multi", 7629},
                                                                     {"cluster_torus", 27974},
                                                                     {"g5k", 201.5},
                                                                     {"griffon", 2465}}));
  const auto file = real_data("platforms/" + name + ".xml");
  if (!file) return;
  CAPTURE(name);
  const Results results = run(fmt::format("system: network\nplatform: {}\nsweep: {{rate: [{}, {}, {}]}}",
                                          file->string(), 0.4 * limit, 0.75 * limit, 1.1 * limit));
  CHECK_THAT(limit_of(results.points[0], "refined"), WithinRel(limit, 1e-3));
  for (const std::size_t i : {0U, 1U})
    CHECK_THAT(error_of(results.points[i], "refined", "latency"), WithinAbs(0, 0.05));
  CHECK(results.points[2].is_saturated());
}

TEST_CASE("refined is within 5% on real platforms under wormhole switching") {
  const auto [name, limit] =
      GENERATE(table<std::string, PerSecond>({{"cluster_fat_tree", 7915}, {"cluster_torus", 21000}}));
  const auto file = real_data("platforms/" + name + ".xml");
  if (!file) return;
  CAPTURE(name);
  const Results results = run(
      fmt::format("system: network\nplatform: {}\nparameters: {{switching: wormhole}}\nsweep: {{rate: [{}, {}, {}]}}",
                  file->string(), 0.3 * limit, 0.75 * limit, 1.1 * limit));
  CHECK_THAT(limit_of(results.points[0], "refined"), WithinRel(limit, 0.05));
  for (const std::size_t i : {0U, 1U})
    CHECK_THAT(error_of(results.points[i], "refined", "latency"), WithinAbs(0, 0.05));
  CHECK(results.points[2].is_saturated());
}

TEST_CASE("a search names the busiest link as the file does, among the chosen hosts") {
  const Site site(
      platform_of(hosts("abc") + link('Q', "SHARED", "1GBps") + link('S', "SHARED") + route('a', 'b', "QS")));
  const PointResult found = site.saturate(Site::scenario("hosts: 'A [b]'")).points.at(0);
  CHECK(agree(found.interval("limit"), 500));
  for (const char* source : {simulation, "published", "refined"})
    CHECK(found.table(source, tables::bottleneck).at(0).item == "S");
}

TEST_CASE("a wormhole ring that can deadlock is named, and ends as deadlocked") {
  const std::string links = link('X', "SHARED") + link('Y', "SHARED") + link('Z', "SHARED");
  const Site ring(platform_of(hosts("abc") + links + route('a', 'b', "X", false) + route('b', 'c', "Y", false) +
                              route('c', 'a', "Z", false) + route('a', 'c', "XY", false) +
                              route('b', 'a', "YZ", false) + route('c', 'b', "ZX", false)));
  const std::string worms = "switching: wormhole, rate: 500";
  const Ending checked = ring.command("check", Site::scenario(worms));
  CHECK(checked.succeeded());
  CHECK_THAT(checked.output, has("can deadlock on the cycle Y → Z → X → Y"));
  const Estimate latency = *ring.point(worms).estimate("latency");
  CHECK(latency.status == Status::deadlocked);
  CHECK_THAT(latency.note, has("Y → Z → X → Y"));
  CHECK_THAT(ring.read("out/results.csv"), has(",fails,"));

  // Neither traffic to the next host alone, nor whole messages in stores, can close the ring.
  for (const std::string& safe : {worms + ", traffic.pattern: shift", std::string("rate: 500")}) {
    CHECK_THAT(ring.command("check", Site::scenario(safe)).output, has("fine") && !has("deadlock"));
    CHECK(ring.point(safe).estimate("latency")->status == Status::converged);
  }
}

TEST_CASE("an overloaded tree is saturated, not deadlocked") {
  const std::string scenario = shipped("tapered-tree.xml", "switching: wormhole, rate: 60000");
  CHECK_THAT(Workspace().command("check", scenario).output, has("fine"));
  CHECK(run(scenario).points[0].estimate("latency")->status == Status::saturated);
}

TEST_CASE("a platform file reads the same however it was saved") {
  const std::string clean = one_link("SHARED");
  const auto latency = [](const std::string& xml) { return Site(xml).point("").interval("latency")->value; };
  for (const std::string& saved :
       {"\uFEFF" + replaced(clean, "\n", "\r\n"), clean.substr(clean.find("<platform")),
        replaced(clean, "<zone", R"(<config><prop id="network/model" value="ns-3"/></config><zone)")})
    CHECK(latency(saved) == latency(clean));
}

TEST_CASE("a platform that cannot serve is refused in one line") {
  const std::string good = one_link("SHARED");
  const auto [xml, parameters, cause] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {good.substr(0, 200), "", "p.xml:7: malformed XML"},
      {replaced(good, "4.1", "3"), "", "p.xml:3: format version 3 is too old"},
      {replaced(good, "<link_ctn id=\"L\"", "<link_ctn id=\"K\""), "", "p.xml"},
      {replaced(good, "<link id", "<link colour=\"red\" id"), "", "p.xml:7"},
      {replaced(good, "<link id", "<link state_file=\"s.txt\" id"), "", "p.xml:7: state_file"},
      {replaced(good, "8192kBps", "0Bps"), "", "link L: bandwidth must be above 0"},
      {platform_of(hosts("ab")), "", "p.xml: there is no route from b to a"},
      {replaced(platform_of(hosts("ab")), "Full", "Floyd"), "", "o route"},
      {replaced(platform_of(hosts("ab")), "Full", "Dijkstra"), "", "p.xml"},
      {platform_of(hosts("a")), "", "has 1 host"},
      {platform_of(R"(<cluster id="c" prefix="n" suffix="" radical="0-8192" speed="1Gf" bw="1GBps" lat="0"/>)"), "",
       "the limit is 8192"},
      {good, "hosts: 'n.*'", "'n.*' matches no host"},
      {good, "traffic.pattern: transpose",
       "s.yaml:4: traffic.pattern: needs a square number as the count of nodes, such as 4 or 9"},
      {good, "traffic.pattern: bit-reverse", "none would send"},
  }));
  const Ending ending = Site(xml).command("run", Site::scenario(parameters));
  CHECK(ending.exit_status == 2);
  CHECK_THAT(ending.errors, has(cause) && !has("/tmp"));
  CHECK(std::ranges::count(ending.errors, '\n') == 1);
}

TEST_CASE("a network needs its platform, and exports it") {
  const Workspace here;
  CHECK_THAT(here.command("check", "system: network").errors, has("s.yaml:1: platform: is missing"));
  const std::string files = here.command("platform", shipped("torus.xml", "")).output;
  CHECK_THAT(here.read(trimmed(files.substr(files.find('\n')))), has("torus_link_from_0_to_1_UP"));
}

}  // namespace weft
