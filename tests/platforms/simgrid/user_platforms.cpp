// Platform files on which SimGrid's own routes, links or messages are wrong.
#include <csignal>
#include <cstdint>
#include <regex>
#include <sstream>

#include "core/text.hpp"
#include "platforms/simgrid/user_file.hpp"
#include "sim/crash_watch.hpp"
#include "sim/engine.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

std::string zone(const std::string& id, const std::string& routing, const std::string& content) {
  return fmt::format("<zone id=\"{}\" routing=\"{}\">\n{}</zone>\n", id, routing, content);
}

std::string each(const std::string& pattern, const Words& names) {
  std::string xml;
  for (const std::string& name : names) xml += replaced(pattern, "$", name) + '\n';
  return xml;
}

std::string hosts(const Words& names) { return each(R"(<host id="$" speed="1Gf"/>)", names); }
std::string routers(const Words& names) { return each(R"(<router id="$"/>)", names); }
std::string links(const Words& names) {
  return each(R"(<link id="$" bandwidth="10MBps" latency="0" sharing_policy="SPLITDUPLEX"/>)", names);
}
std::string steps(const Words& names) { return each(R"(<link_ctn id="$" direction="UP"/>)", names); }

std::string route(const std::string& from, const std::string& to, const Words& over) {
  return fmt::format("<route src=\"{}\" dst=\"{}\">{}</route>\n", from, to, steps(over));
}

/// A zone is named by the first letter of its gateway.
std::string zone_route(const std::string& from, const std::string& to, const Words& over) {
  return fmt::format("<zoneRoute src=\"{}\" dst=\"{}\" gw_src=\"{}\" gw_dst=\"{}\">{}</zoneRoute>\n", from[0], to[0],
                     from, to, steps(over));
}

std::string cluster(const std::string& id, const std::string& radical, const std::string& more = "") {
  return fmt::format(R"(<cluster id="{0}" prefix="{0}" suffix="" radical="{1}" speed="1Gf" bw="1GBps" lat="1us" {2}/>)",
                     id, radical, more) +
         '\n';
}

std::string dragonfly(const std::string& id, int count, const std::string& shape, const std::string& more = "") {
  return cluster(id, fmt::format("0-{}", count - 1),
                 fmt::format(R"(topology="DRAGONFLY" topo_parameters="{}" {})", shape, more));
}

/// Two hosts, each on a link to the gateway.
std::string office(const std::string& id, const std::string& routing) {
  return zone(id, routing,
              hosts({id + "1", id + "2"}) + routers({id + "g"}) + links({id + "1-l", id + "2-l"}) +
                  route(id + "1", id + "g", {id + "1-l"}) + route(id + "2", id + "g", {id + "2-l"}));
}

class Site : public Workspace {
 public:
  explicit Site(const std::string& content) {
    write("p.xml", "<platform version=\"4.1\">\n" + content + "</platform>");
  }

  static std::string scenario(const std::string& parameters) {
    return "system: network\nplatform: p.xml\nparameters: {message_size: 1 kB, " + parameters + "}\n";
  }
  PointResult point(const std::string& parameters) const { return run(scenario(parameters)).points.at(0); }
  std::string refusal(const std::string& parameters = "") const {
    const Ending ending = command("check", scenario(parameters));
    return ending.exit_status == 2 ? ending.errors : "";
  }

  /// The time of a message alone, on which the simulation and `refined` must agree.
  Seconds lone(const std::string& pair, const std::string& parameters = "") const {
    write("m.csv", pair + ",1");
    const PointResult idle = point("rate: 1e-6, traffic: {pattern: matrix, file: m.csv}, " + parameters);
    CHECK_THAT(idle.interval("latency")->value, WithinRel(*idle.predicted("refined", "latency"), 1e-4));
    return *idle.predicted("refined", "latency");
  }

  /// A line for each pair that has a route: the two hosts, and then the links.
  std::string routes() const {
    write("loadable.xml", checked_simgrid_xml(*this / "p.xml"));
    return in_worker([&] {
      const PlatformContents platform = Engine(*this / "loadable.xml").contents();
      std::string text;
      LinkList found;
      for (std::size_t to = 0; to < platform.hosts.size(); ++to) {
        for (std::size_t from = 0; from < platform.hosts.size(); ++from) {
          if (from == to || !platform.route(from, to, found)) continue;
          text += platform.hosts[from].name + " " + platform.hosts[to].name + ":";
          for (const std::uint32_t link : found) text += " " + platform.links[link].name;
          text += '\n';
        }
      }
      return text;
    });
  }
};

}  // namespace

TEST_CASE("routes are in travel order under every routing") {
  const std::string routing = GENERATE(as<std::string>{}, "Floyd", "Dijkstra", "dijkstracache");
  CAPTURE(routing);
  const Site two(zone("w", "Full",
                      office("a", routing) + office("b", routing) + links({"wan"}) + zone_route("ag", "bg", {"wan"})));
  CHECK_THAT(two.routes(), has("a1 b2: a1-l_UP wan_UP b2-l_DOWN\n") && has("b1 a2: b1-l_UP wan_DOWN a2-l_DOWN\n"));

  const Site long_hops(zone("w", routing,
                            hosts({"a", "b"}) + routers({"r"}) + links({"k", "l", "m", "n"}) +
                                route("a", "r", {"k", "l"}) + route("r", "b", {"m", "n"})));
  CHECK(long_hops.routes() == "b a: n_DOWN m_DOWN l_DOWN k_DOWN\na b: k_UP l_UP m_UP n_UP\n");

  // Zone b is entered by one gateway and left by another.
  const Site transit(zone("w", routing,
                          office("a", routing) + office("b", routing) + office("c", routing) + links({"x", "y"}) +
                              zone_route("ag", "b1", {"x"}) + zone_route("b2", "cg", {"y"})));
  CHECK_THAT(transit.routes(), has("a1 c2: a1-l_UP x_UP b1-l_UP b2-l_DOWN y_UP c2-l_DOWN\n"));
}

TEST_CASE("worms between Dijkstra zones take as long as between Floyd zones") {
  const auto latency = [](const std::string& routing) {
    const Site site(zone(
        "w", "Full", office("a", routing) + office("b", routing) + links({"wan"}) + zone_route("ag", "bg", {"wan"})));
    return site.point("rate: 2500, switching: wormhole").interval("latency").value().value;
  };
  CHECK(latency("Dijkstra") == latency("Floyd"));
}

TEST_CASE("a dragonfly's routes remember their chassis") {
  const Site site(dragonfly("n", 4, "1,1;2,1;2,1;1"));
  CHECK_THAT(site.lone("n0,n1"), WithinRel(6 * us, 1e-6));
  CHECK_THAT(site.lone("n2,n3"), WithinRel(6 * us, 1e-6));
  CHECK_THAT(site.lone("n0,n3"), WithinRel(8 * us, 1e-6));
  CHECK_THAT(site.lone("n3,n0"), WithinRel(8 * us, 1e-6));
}

TEST_CASE("every route of a dragonfly is a connected walk") {
  // Three groups of three chassis, with three routers in each, and one host on each router.
  const std::string limiter = GENERATE(as<std::string>{}, "", R"(limiter_link="1GBps")");
  const std::string routes = Site(dragonfly("n", 27, "3,1;3,1;3,1;1", limiter)).routes();
  REQUIRE(std::ranges::count(routes, '\n') == std::ptrdiff_t{27} * 26);
  const std::regex pair(R"(^n(\d+) n(\d+):)");
  const std::regex cable(R"((green|black|blue)\w+?(\d+)_\w+?(\d+)_and_(\d+)(?:_blade_(\d+))?_\d+_(UP|DOWN))");
  std::istringstream lines(routes);
  for (std::string line; std::getline(lines, line);) {
    CAPTURE(line);
    std::smatch ends;
    REQUIRE(std::regex_search(line, ends, pair));
    int router = std::stoi(ends[1]);
    for (std::sregex_iterator hop(line.begin(), line.end(), cable); hop != std::sregex_iterator(); ++hop) {
      const auto number = [&](std::size_t part) { return std::stoi(hop->str(part)); };
      const auto end = [&](std::size_t part) {
        if (hop->str(1) == "green") return router / 9 * 9 + number(2) * 3 + number(part);
        return hop->str(1) == "black" ? number(2) * 9 + number(part) * 3 + number(5) : number(part);
      };
      const bool is_up = hop->str(6) == "UP";
      REQUIRE(end(is_up ? 3 : 4) == router);
      router = end(is_up ? 4 : 3);
    }
    REQUIRE(router == std::stoi(ends[2]));
  }
}

TEST_CASE("dragonflies that are joined by their hosts are both put right") {
  const Site site(zone("w", "Full",
                       dragonfly("a", 4, "1,1;2,1;2,1;1") + dragonfly("b", 4, "1,1;2,1;2,1;1") + links({"wan"}) +
                           zone_route("a0", "b3", {"wan"})));
  CHECK_THAT(site.lone("a3,b2"), WithinRel((8 + 100 + 6) * us, 1e-6));
}

TEST_CASE("a cluster that SimGrid cannot build as it is written is refused with its line") {
  const auto [xml, cause] = GENERATE(table<std::string, std::string>({
      {dragonfly("n", 20, "5,1;1,1;4,1;1"), "SimGrid cannot build a dragonfly with more groups (5) than routers"},
      {dragonfly("n", 12, "3,1;2,1;2,1;1"), "SimGrid cannot build a dragonfly with more groups (3) than routers"},
      {dragonfly("n", 4, "2;2;1"), "topo_parameters: expected groups"},
      {dragonfly("n", 9, "2,1;1,1;2,1;2"), "radical: numbers 9 hosts, and topo_parameters has places for 8"},
      {cluster("n", "0-15", R"(topology="TORUS" topo_parameters="4x4")"), "topo_parameters: expected the size"},
      {cluster("n", "0-15", R"(topo_parameters="4,4")"), "without a `topology`"},
      {cluster("n", "0..7"), "radical: expected"},
      {cluster("n", "0-3,7-4"), "radical: expected"},
      {cluster("n", "0-3;4-7"), "radical: expected"},
      {cluster("n", "0-2000000000"), "the limit is 1000000"},
      {zone("w", "Shortest", hosts({"a", "b"})), "routing: expected Full"},
  }));
  CHECK_THAT(Site(xml).refusal(), has("p.xml:2: ") && has(cause));
}

TEST_CASE("a platform file is read as it was meant to be typed") {
  const std::string radical = GENERATE(as<std::string>{}, "0\u22123,4\u22127", "0\u20137", "0 - 3, 4-7");
  CHECK_THAT(Site(cluster("n", radical)).routes(), has("n7 n0:"));

  const std::string plain =
      hosts({"a", "b"}) + R"(<link id="l" ATTRIBUTES/><route src="a" dst="b"><link_ctn id="l"/></route>)";
  const auto [typed, time] = GENERATE(table<std::string, Seconds>({
      {R"(bandwidth="10MBps")", 100 * us},
      {"bandwidth='10 MB/s'\n latency='3 \u00B5s'", 103 * us},
      {R"(bandwidth="80 Mbit/s" sharing_policy="shared")", 100 * us},
  }));
  const Site site(zone("w", "Full", replaced(plain, "ATTRIBUTES", typed)));
  CHECK_THAT(site.lone("a,b"), WithinRel(time, 1e-6));
  CHECK(std::ranges::count(checked_simgrid_xml(site / "p.xml"), '\n') == std::ranges::count(site.read("p.xml"), '\n'));
}

TEST_CASE("a limiter that is as fast as its cables together changes nothing") {
  const std::string shape = GENERATE(as<std::string>{}, "", R"(topology="TORUS" topo_parameters="4")",
                                     R"(topology="FAT_TREE" topo_parameters="1;4;1;1")");
  const std::string switching = GENERATE(as<std::string>{}, "store-and-forward", "wormhole");
  CAPTURE(shape, switching);
  const std::string load = "rate: 1e5, traffic.pattern: shift, switching: " + switching;
  const PointResult open = Site(cluster("n", "0-3", shape)).point(load);
  const PointResult limited = Site(cluster("n", "0-3", shape + R"( limiter_link="8GBps")")).point(load);
  CHECK_THAT(limited.interval("latency")->value, WithinRel(open.interval("latency")->value, 1e-4));
  CHECK_THAT(*limited.predicted("refined", "latency"), WithinRel(*open.predicted("refined", "latency"), 1e-3));
}

TEST_CASE("a limiter caps a host's rate, and is no further hop") {
  const auto limited = [](const std::string& rate) {
    return replaced(replaced(cluster("n", "0-3", "limiter_link=\"" + rate + '"'), "1GBps", "10MBps"), "1us", "0");
  };
  CHECK(agree(Site(limited("20MBps")).point("rate: 1000").interval("latency"), 209.3 * us, 0.5 * us));
  // What a host sends and what it receives share its limiter.
  const Site tight(limited("15MBps"));
  CHECK_THAT(tight.lone("n0,n1"), WithinRel(200 * us, 1e-6));
  CHECK(agree(tight.saturate(Site::scenario("")).points.at(0).interval("limit"), 7500));
  CHECK_THAT(tight.command("check", Site::scenario("switching: wormhole")).output, has("stricter than a cap"));
  CHECK_THAT(Site(limited("5MBps")).lone("n0,n1"), WithinRel(400 * us, 1e-6));
}

TEST_CASE("the links of a FATPIPE cluster have no queues") {
  const auto [shape, time] = GENERATE(table<std::string, Seconds>({
      {"", 4 * us},
      {R"(topology="TORUS" topo_parameters="2,2")", 8.0 / 3 * us},
      {R"(topology="FAT_TREE" topo_parameters="2;2,2;1,2;1,2")", 20.0 / 3 * us},
      {R"(topology="DRAGONFLY" topo_parameters="1,1;1,1;2,1;2")", 16.0 / 3 * us},
  }));
  CAPTURE(shape);
  // The first cluster moves on the numbers in the names of the second one's links, and keeps its queues.
  const Site site(
      zone("w", "Full", cluster("a", "0-3", shape) + cluster("b", "0-3", shape + R"( sharing_policy="FATPIPE")")));
  CHECK(agree(site.point("hosts: b*, rate: 1e7").interval("latency"), time, 1e-4 * time));
  CHECK(site.point("hosts: a*, rate: 1e7").is_saturated());
}

TEST_CASE("a pair that carries traffic and has no route is named") {
  const std::string halves =
      hosts({"a", "b", "c", "d"}) + links({"l", "m"}) + route("a", "b", {"l"}) + route("c", "d", {"m"});
  const auto [xml, pair] = GENERATE_COPY(table<std::string, std::string>({
      {zone("w", "Dijkstra", halves), "c to a"},
      {zone("w", "Floyd", halves), "c to a"},
      {zone("w", "DijkstraCache", hosts({"a", "b", "c"}) + links({"l"}) + route("a", "b", {"l"})), "c to a"},
      {zone("w", "None", hosts({"a", "b"})), "b to a"},
      {zone("w", "Full", cluster("a", "0-1") + cluster("b", "0-1")), "b0 to a0"},
      // Zone b is no way from a to c, as Full takes no route of several hops.
      {zone("w", "Full",
            office("a", "Floyd") + office("b", "Floyd") + office("c", "Floyd") + links({"x", "y"}) +
                zone_route("ag", "bg", {"x"}) + zone_route("bg", "cg", {"y"})),
       "c1 to a1"},
      // SimGrid would leave out the part from b2 to its gateway.
      {zone("w", "Full",
            office("a", "Floyd") +
                zone("b", "Full",
                     hosts({"b1", "b2", "b3"}) + links({"l", "m"}) + route("b2", "b3", {"l"}) +
                         route("b3", "b1", {"m"})) +
                links({"x"}) + zone_route("ag", "b1", {"x"})),
       "b2 to a1"},
  }));
  CAPTURE(xml);
  CHECK_THAT(Site(xml).refusal(), has("p.xml: there is no route from " + pair));
}

TEST_CASE("only pairs that carry traffic need a route") {
  const std::string routing = GENERATE(as<std::string>{}, "Full", "Floyd", "Dijkstra");
  const Site site(zone(
      "w", routing, hosts({"a", "b", "c", "d"}) + links({"l", "m"}) + route("a", "b", {"l"}) + route("c", "d", {"m"})));
  CHECK_THAT(site.lone("a,b"), WithinRel(100 * us, 1e-6));
  const PointResult local = site.point("rate: 5000, traffic: {pattern: local, share: 100%}");
  CHECK(agree(local.interval("latency"), 150 * us, 1 * us));
  CHECK_FALSE(local.predicted("published", "latency"));
}

TEST_CASE("a crash or a hang inside SimGrid ends in a message") {
  const std::string from = "a";
  const std::string to = "b";
  const auto crash = [] { return std::to_string(std::raise(SIGSEGV)); };
  CHECK_THAT(in_worker([&] {
               const CrashWatch watch;
               return crash();
             }),
             has("SimGrid crashes while it builds this platform"));
  CHECK_THAT(in_worker([&] {
               const CrashWatch watch(from, to);
               return crash();
             }),
             has("SimGrid crashes in its search for the route from a to b"));

  // The halves of zone a are joined only through zone b, where SimGrid's Dijkstra does not look.
  const std::string halves =
      hosts({"a1", "a2", "a3", "a4"}) + links({"l", "m"}) + route("a1", "a2", {"l"}) + route("a3", "a4", {"m"});
  const Site site(zone("w", "Full",
                       zone("a", "Dijkstra", halves) + office("b", "Floyd") + office("c", "Floyd") +
                           links({"x", "y", "z"}) + zone_route("a2", "bg", {"x"}) + zone_route("bg", "cg", {"y"}) +
                           zone_route("cg", "a4", {"z"})));
  CHECK_THAT(site.refusal(), has("p.xml: SimGrid hangs in its search for the route from a3 to a1"));
}

}  // namespace weft
