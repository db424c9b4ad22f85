#include "core/text.hpp"
#include "platforms/systems/network.hpp"
#include "tests/programs.hpp"

namespace weft {
namespace {

Fabric fabric_in(const std::string& text, Values keys = {}) {
  const Workspace here;
  keys.insert({{"topology.kind", "graph"}, {"topology.file", here.write("net.txt", text).string()}});
  return network::named_fabric(filled_in<network::Parameters>(keys));
}

/// "hosts switches cables"
std::string counts(const std::string& text, const Values& keys = {}) {
  const Fabric fabric = fabric_in(text, keys);
  return fmt::format("{} {} {}", fabric.nodes.size(), network::counts_of(fabric)["switches"],
                     network::counts_of(fabric)["cables"]);
}

std::string refusal(const std::string& text, const Values& keys = {}) {
  return refusal_of([&] { return fabric_in(text, keys); });
}

double gigabits(const Fabric& fabric, const std::string& channel) {
  const auto found = std::ranges::find(fabric.channels, channel, &Channel::name);
  REQUIRE(found != fabric.channels.end());
  return found->bandwidth * 8 / 1e9;
}

constexpr const char* two_tiers =
    "Nodes 8\nTiers 2\nPodsize 8\n\nTier 0\nDownlink_speed_Gbps 8\nRadix_Down 4\nRadix_Up 2\nOversubscribed 2\n"
    "Downlink_Latency_ns 1000\nSwitch_Latency_ns 300\n\nTier 1\nDownlink_speed_Gbps 16\nRadix_Down 4\nBundle 2\n"
    "Downlink_Latency_ns 2000\nSwitch_Latency_ns 500\n";

}  // namespace

TEST_CASE("a column's name or its unit tells a link's bandwidth") {
  for (const char* name :
       {"throughput (Gb/s)", "Gbps", "link_gbps", "bandwith (Gb/s)", "speedGbps", "Capacity [Gbit per s]"}) {
    CAPTURE(name);
    CHECK(gigabits(fabric_in(fmt::format("id,from,to,{},to port\n7,a,b,10,1\n", name)), "a to b") == 10);
  }
  CHECK(gigabits(fabric_in("from,to,rate,flight\n,,GB/s,ns\na,b,10,5\n"), "a to b") == 80);
  const std::string graphml = R"(<graphml><key id="k" for="edge" attr.name="NAME"/><graph><node id="a"/><node id="b"/>
<edge source="a" target="b"><data key="k">10</data></edge></graph></graphml>)";
  CHECK(gigabits(fabric_in(replaced(graphml, "NAME", "throughput (Gb/s)")), "a to b") == 10);
  CHECK_THAT(refusal(replaced(graphml, "NAME", "weight")), has("net.txt:2: weft does not know what 'weight' means"));

  CHECK_THAT(refusal("from,to,lanes\na,b,4\n"), has("net.txt:1: weft does not know what 'lanes' means"));
  CHECK(counts("from,to,lanes\na,b,4\n", {{"topology.ignore_columns", "cost, Lanes"}}) == "2 2 3");
  CHECK_THAT(refusal("from,to,traffic (Gb/s)\na,b,4\n"), has("'traffic (Gb/s)'"));
  CHECK_THAT(refusal("FROM,TO,BANDWIDTH (GB/S)\na,b,4\n"), has("could mean bytes or bits"));
  CHECK_THAT(refusal("a,b,slow\nb,c\n"), has("net.txt:1: expected the columns"));
  CHECK_THAT(refusal("{\"nodes\": [\"a\"\n]}"), has("is JSON"));
  CHECK(counts("from,to\nsource,sink\nsink,a # spare\nA,source\n") == "3 3 6");
  CHECK(counts("Zu\u0308rich,b\nc,Z\u00DCrich\n") == "3 3 5");
}

TEST_CASE("a table in which only some rows have a reverse needs a key") {
  const std::string mixed = "a,b\nb,a\nb,c\nc,b\nc,d\n";
  CHECK_THAT(refusal(mixed), has("net.txt:5: 'c' to 'd' has no reverse"));
  CHECK(counts(mixed, {{"topology.links_listed", "each-way"}}) == "4 4 7");
  CHECK(counts(mixed, {{"topology.links_listed", "once"}}) == "4 4 9");
  CHECK_THAT(refusal("a,b,1 Gb/s\nb,a,2 Gb/s\n"), has("net.txt:2: 'b' to 'a' has another bandwidth"));
}

TEST_CASE("a sheet of cables goes by its ports, and hosts by the numbers of their switches") {
  CHECK(counts("Switch A,Port A,Switch B,Port B,Speed\na,1,b,1,10G\nb,2,a,2,100GbE\n") == "2 2 4");
  CHECK(counts("Local Device,Local Port,Remote Device,Remote Port\na,1,b,7\nb,7,a,1\n") == "2 2 3");
  CHECK(fabric_in("1,2\n2,3\n").nodes == Words{"1", "2", "3"});
  CHECK(fabric_in("0,1\n1,2\n").nodes == Words{"host-0", "host-1", "host-2"});
  CHECK(counts("1,2\n2,3\n", {{"topology.hosts_on", "2-3"}}) == "2 3 4");
  CHECK_THAT(refusal("3 2\n0 1\n1 2\n"), has("net.txt:1: could be a link, or the counts"));
  CHECK(
      counts(
          "SwitchName=a Level=0 LinkSpeed=1 Nodes=n[1-2]\nSwitchName=b Level=1 LinkSpeed=1 Nodes=n[1-2] Switches=a") ==
      "2 2 3");
}

TEST_CASE("keys say where a table's hosts are") {
  const std::string spines = "leaf1,spine\nleaf2,spine\nleaf10,spine\n";
  CHECK(counts(spines, {{"topology.hosts_on", "Leaf*"}, {"topology.hosts_per_switch", 2.0}}) == "6 4 9");
  CHECK(counts(spines, {{"topology.hosts_on", "leaf[2,10]"}}) == "2 4 5");
  CHECK_THAT(refusal(spines, {{"topology.hosts_on", "tor*"}}), has("topology.hosts_on: 'tor*' matches no node"));
  const Fabric fabric = fabric_in("h1,s,10 Gb/s\ns,h2\n", {{"topology.host_nodes", "h?"}});
  CHECK(fabric.nodes == Words{"h1", "h2"});
  CHECK(gigabits(fabric, "host h1 in") == 10);
  CHECK_THAT(refusal(spines, {{"topology.host_nodes", "spine,leaf1"}}), has("net.txt:1: the host"));
}

TEST_CASE("Netbench's and ns-3's topologies have their hosts where they say") {
  const std::string rows = "0 2\n2 0\n1 2\n2 1\n";
  CHECK(counts("|V|=3\n|E|=4\nToRs=incl_range(0,1)\nServers=incl_range(0,1)\nSwitches=set(2)\n\n" + rows) == "2 3 4");
  CHECK(counts("# A star\n|V|=3\n|E|=4\nToRs=set(2)\nServers=set(0, 1)\nSwitches=set()\n" + rows) == "2 1 2");
  CHECK_THAT(refusal("|V|=3\n|E|=6\nToRs=set(2)\nServers=set(0,1)\n" + rows), has("has 4 rows, and |E| is 6"));
  CHECK_THAT(refusal("|V|=3\nSpeed=10\n"), has("net.txt:2: expected |V| once"));

  const std::string ns3 =
      "6 2 5\n4 5\n0 4 25Gbps 0.002ms 0\n1 4 25Gbps 0.002ms 0\n2 5 25Gbps 0.002ms 0\n3 5 25Gbps 0.002ms 0\n4 5 50Gbps "
      "0.002ms 0";
  CHECK(counts(ns3, {{"topology.format", "ns3"}}) == "4 2 5");
  CHECK(gigabits(fabric_in(ns3), "4 to 5") == 50);
  CHECK(fabric_in(ns3 + ".01").channels.back().loss == 0.01);
  CHECK_THAT(refusal(ns3 + "1"), has("net.txt:7: expected a chance of loss below 1"));

  // Its flows go by the numbers of nodes, among which the switches may come first.
  const Workspace here;
  here.write("net.txt", "3 1 2\n0\n0 1 8Gbps 1us 0\n0 2 4Gbps 1us 0\n");
  here.write("flows.txt", "1\n2 1 3 100 1000 0\n");
  const std::string scenario =
      "system: network\nparameters: {topology: {kind: graph, file: net.txt}, switch_delay: 0, workload: messages, "
      "file: flows.txt}";
  CHECK_THAT(completion(here.run(scenario).points.at(0)), WithinRel(4 * us, 1e-6));
  here.write("flows.txt", "1\n0 1 3 100 1000 0\n");
  CHECK_THAT(here.command("run", scenario).errors, has("flows.txt:2: expected a host's name"));
}

TEST_CASE("htsim's topology gives its links and the latencies of its switches") {
  CHECK(counts(two_tiers) == "8 3 12");
  CHECK(counts("Nodes 16\nTiers 3\nPodsize 4\nTier 0\nRadix_Down 2\nRadix_Up 2\nTier 1\nRadix_Down 2\nRadix_Up 2\nTier "
               "2\nRadix_Down 4\n") == "16 20 48");
  CHECK_THAT(refusal(replaced(two_tiers, "Bundle 2", "Bundle 1")), has("tier 1 has a Radix_Down of 4, and needs 2"));
  CHECK_THAT(refusal(std::string(two_tiers) + "Queue_Down 9\n"),
             has("net.txt:19: weft does not know what 'Queue_Down' means"));
  const Workspace here;
  here.write("net.topo", two_tiers);
  here.write("flow.csv", "0,0,7,1000\n");
  const std::string scenario =
      "system: network\nparameters: {topology: {kind: graph, file: net.topo}, workload: messages, file: flow.csv}";
  CHECK_THAT(completion(here.run(scenario).points.at(0)), WithinRel(8.1 * us, 1e-6));
  CHECK_THAT(completion(here.run(scenario, {"--set", "switch_delay=100ns"}).points.at(0)), WithinRel(8.4 * us, 1e-6));
}

TEST_CASE("ibnetdiscover's output and Slurm's topology.conf give named hosts") {
  CHECK(counts("Switch\t4 \"left\"\n[1]\t\"n1\"[1]\n[2]\t\"right\"[2]\n\nSwitch 4 "
               "\"right\"\n[1]\t\"n2\"[1]\n[2]\t\"left\"[2]\n\n"
               "Hca 1 \"n1\"\n[1]\t\"left\"[1]\n\nHca 1 \"n2\"\n[1]\t\"right\"[1]\n") == "2 2 3");
  const std::string discovered = R"(# Topology file
vendid=0x2c9
switchguid=0xa(a)
Switch	41 "S-a"		# "MF0;leaf:MQM8700/U1" enhanced port 0 lid 1 lmc 0
[1]	"H-10"[1](11) 		# "node10 HCA-1" lid 5 4xEDR
[2][ext 6]	"H-2"[1](21) 		# "node2 mlx5_0" lid 6 2xHDR
[3]	"H-3"[1](31) 		# "node2 mlx5_1" lid 7 4xQDR
[41]	"H-4"[1](41) 		# "Mellanox Technologies Aggregation Node" lid 8 4xHDR

Ca	2 "H-10"		# "node10 HCA-1"
[1](11) 	"S-a"[1]		# lid 5 lmc 0 "MF0;leaf:MQM8700/U1" lid 1 4xEDR
Ca	1 "H-2"		# "node2 mlx5_0"
Ca	1 "H-3"		# "node2 mlx5_1"
)";
  const Fabric fabric = fabric_in(discovered + "Ca 1 \"H-4\" # \"Mellanox Technologies Aggregation Node\"\n");
  CHECK(fabric.nodes == Words{"node2/mlx5_0", "node2/mlx5_1", "node10"});
  CHECK(gigabits(fabric, "host node10 out") == 100);
  CHECK(gigabits(fabric, "host node2/mlx5_0 out") == 100);
  CHECK(gigabits(fabric, "host node2/mlx5_1 out") == 32);
  CHECK_THAT(refusal(discovered), has("net.txt:8: 'H-4' has no line of its own"));

  const std::string slurm =
      "SwitchName=s0 Nodes=n[08-10],login # a rack\nswitchname=s1 \\\n Nodes=n[1-2]x[1-2]\nSwitchName=top "
      "Switches=s[0-1]\n";
  CHECK(counts(slurm) == "8 3 10");
  CHECK(fabric_in("SwitchName=s Nodes=n[09-10],a").nodes == Words{"a", "n09", "n10"});
  CHECK_THAT(refusal(slurm + "SwitchName=x Switches=s2"), has("net.txt:5: 's2' has no line SwitchName"));
  CHECK_THAT(refusal("BlockName=b Nodes=n[1-4]"), has("net.txt:1: expected SwitchName"));
}

}  // namespace weft
