// A generated platform file, edited and named under `platform:`.
#include <regex>

#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

class Edited : public Workspace {
 public:
  explicit Edited(const std::string& scenario) : scenario_(scenario + "\n") {
    const std::string files = command("platform", scenario).output;
    xml = read(files.substr(0, files.find('\n')));
  }

  [[nodiscard]] Ending check(const std::string& text, const Words& flags = {}) const {
    write("p.xml", text);
    return command("check", scenario_ + "platform: p.xml", flags);
  }

  /// The first match of a pattern, or one of its groups.
  [[nodiscard]] std::string first(const std::string& pattern, std::size_t group = 0) const {
    std::smatch match;
    REQUIRE(std::regex_search(xml, match, std::regex(pattern)));
    return match.str(group);
  }

  [[nodiscard]] std::string with_slow(const std::string& link) const {
    return std::regex_replace(xml, std::regex("(<link id=\"" + link + R"(" bandwidth=")[^"]*)"), "$011MBps");
  }

  std::string xml;

 private:
  std::string scenario_;
};

constexpr const char* wormhole = "system: wormhole-clusters\nparameters: {clusters: 2, ports: 4, levels: 1}";
constexpr const char* multicore = "system: multicore-clusters\nparameters: {clusters: 2, ports: 4, levels: 1}";
constexpr const char* memory = "system: shared-memory\nparameters: {nodes: 6, layout: grid}";
constexpr const char* optical = "system: optical-switch\nparameters: {slaves: 2, units: 2}";
constexpr const char* lan = "system: dynamic-table\nparameters: {machines: 8}";

}  // namespace

TEST_CASE("a host, link or route that is changed, added or removed is refused by name") {
  const std::string scenario = GENERATE(as<std::string>{}, wormhole, multicore, memory, optical, lan, "system: queue");
  const Edited here(scenario);
  const std::string host = here.first("<host [^>]*>");
  const std::string host_name = here.first("<host id=\"([^\"]*)", 1);
  const std::string link = here.first("<link [^>]*>");
  const std::string link_name = here.first("<link id=\"([^\"]*)", 1);
  const std::string route = here.first("<route .*</route>");
  const std::string source = here.first("<route src=\"([^\"]*)", 1);
  const std::string spare_link = R"(<link id="spare" bandwidth="1Bps"/>)";

  const std::vector<std::tuple<std::string, std::string, std::string>> edits{
      {host, "", "there is no host " + host_name},
      {host, host + R"(<host id="extra" speed="1Gf"/>)", "the host extra"},
      {host, host + R"(<router id="extra"/>)", "the router extra"},
      {host, replaced(host, "1Gf", "2Gf"), "host " + host_name + ": speed"},
      {host, replaced(host, "core=\"", "core=\"7"), "host " + host_name + ": core"},
      {link, "", "there is no link " + link_name},
      {link, link + spare_link, "the link spare"},
      {route, "", "there is no route between"},
      {route, route + route, "the route from " + source},
      {route, replaced(route, "<route", R"(<route symmetrical="NO")"), "the route from " + source},
      {route, replaced(route, "</route>", "<link_ctn id=\"" + link_name + "\"/></route>"), "the route from " + source},
      {route, route + replaced(replaced(route, "route", "bypassRoute"), "\n", ""), "the bypassRoute from " + source},
      {"DijkstraCache", "None", "routing must stay"},
  };
  for (const auto& [from, to, cause] : edits) {
    CAPTURE(scenario, from, to);
    const Ending ending = here.check(replaced(here.xml, from, to));
    CHECK(ending.exit_status == 2);
    CHECK_THAT(ending.errors, has("p.xml:") && has(cause));
  }
  CHECK(here.check(std::regex_replace(here.xml, std::regex("<route .*</route>"), "")).exit_status == 2);
  // Moving a route, or stating a default, changes nothing.
  const std::string stated = replaced(route, "<route", R"(<route symmetrical="YES")");
  CHECK_THAT(here.check(replaced(replaced(here.xml, route, ""), "</zone>", stated + "</zone>")).output, has("fine"));
}

TEST_CASE("a link that cannot follow its change is refused by name") {
  const Edited clusters(wormhole);
  CHECK_THAT(clusters.check(clusters.with_slow("gateway-wire")).errors, has("link gateway-wire"));
  const Edited queue("system: queue");
  CHECK_THAT(queue.check(queue.with_slow("server")).errors, has("link server: only its latency"));
}

TEST_CASE("an edited link that nothing crosses gets a warning") {
  const auto [scenario, link, idle, busy] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {lan, "m3-link", "costs=fixed", "costs=network"},
      {optical, "s1-trunk", "remote_share=0", "remote_share=[0, 0.1]"},
      {multicore, "mcn-l1-0", "locality=1", "locality=0.5"},
      {wormhole, "c0-icn1-l1-0", "traffic.pattern=bit-complement", "traffic.pattern=uniform"},
      {memory, "fibre-1-4", "architecture=ring-uma", "architecture=mesh-numa"},
  }));
  const Edited here(scenario);
  CAPTURE(scenario, here.xml);
  CHECK_THAT(here.check(here.with_slow(link), {"--set", idle}).output, has("the link " + link + " has no effect"));
  CHECK_THAT(here.check(here.with_slow(link), {"--set", busy}).output, has("fine"));
}

TEST_CASE("a key that the file overrides gets a warning") {
  const Edited here(optical);
  CHECK_THAT(here.check(here.xml, {"--set", "fibre_delay=5ns", "--set", "remote_share=0.1"}).output,
             has("fibre_delay has no effect on the simulation"));
}

TEST_CASE("a key that can affect no point gets a warning") {
  const auto check = [](const std::string& scenario) { return Workspace().command("check", scenario).output; };
  CHECK_THAT(check("system: dynamic-table\nparameters:\n  bandwidth: 1 Gbps"),
             has("s.yaml:3: bandwidth has no effect unless costs is network"));
  CHECK_THAT(check("system: dynamic-table\nparameters: {bandwidth: 1 Gbps}\nsweep: {costs: [fixed, network]}"),
             has("fine"));
  CHECK_THAT(check("system: optical-switch\nsweep: {wavelengths: [1, 2]}"), has("unless remote_share is above 0"));
  CHECK_THAT(check("system: wormhole-clusters\nparameters: {clusters: 1, outer.bandwidth: 1 GB/s}"),
             has("outer.bandwidth has no effect"));
}

}  // namespace weft
