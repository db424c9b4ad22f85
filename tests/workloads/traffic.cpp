#include <map>
#include <set>

#include "core/text.hpp"
#include "platforms/systems/network.hpp"
#include "tests/support.hpp"
#include "workloads/sources.hpp"
#include "workloads/systems/network.hpp"

namespace weft {
namespace {

using Pair = std::pair<NodeId, NodeId>;
using Rates = std::map<Pair, double>;

Traffic shaped(const Values& settings, const std::vector<double>& speeds = {1, 1, 1, 1}, std::size_t cores = 1) {
  return Traffic::uniform(speeds, 4 * cores).shaped_by(filled_in<TrafficSettings>(settings), cores);
}

/// Each pair must get its rate, to five standard deviations, and no other pair anything.
void check_births(const Traffic& traffic, const std::function<double(NodeId, NodeId)>& expected) {
  Sources sources(traffic, 1, 1, 7);
  Rates counts;
  Seconds span = 0;
  for (int i = 0; i < 200'000; ++i) {
    span += sources.time_to_next();
    const Message birth = sources.next_message();
    ++counts[{birth.from, birth.to}];
  }
  for (NodeId from = 0; from < traffic.senders(); ++from) {
    for (NodeId to = 0; to < traffic.senders(); ++to) {
      const double mean = from == to ? 0 : expected(from, to) * span;
      CAPTURE(from, to);
      REQUIRE_THAT((counts[{from, to}]), WithinAbs(mean, 5 * std::sqrt(mean)));
    }
  }
}

std::string matrix_in(const std::string& text, MatrixFormat format = MatrixFormat::evident) {
  const Workspace here;
  std::string result;
  const std::string refusal = refusal_of([&] {
    auto settings = filled_in<TrafficSettings>({{"traffic.file", here.write("m.csv", text).string()}});
    settings.format = format;
    for (const Stream& stream : read_traffic_matrix(settings, 3, {"ann", "bob", "cy"}))
      result += fmt::format("{}>{}:{} ", stream.from, stream.to, stream.weight);
  });
  return result + refusal;
}

}  // namespace

TEST_CASE("each permutation matches its definition") {
  const auto [pattern, partners] = GENERATE(table<std::string, std::vector<NodeId>>({
      {"shift", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0}},
      {"transpose", {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15}},
      {"bit-complement", {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}},
      {"bit-reverse", {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15}},
  }));
  CAPTURE(pattern);
  // With two cores to a node, and a last cluster that is three times as fast.
  check_births(shaped({{"traffic.pattern", pattern}}, {1, 1, 1, 3}, 2),
               [&, partners = partners](NodeId from, NodeId to) {
                 const int speed = from < 24 ? 1 : 3;
                 return to == 2 * partners[from / 2] + from % 2 ? speed : 0;
               });
}

TEST_CASE("a random permutation is one, and goes by its own seed") {
  const auto partners = [](double seed) {
    std::set<Pair> pairs;
    std::set<NodeId> sources;
    std::set<NodeId> destinations;
    for (const Stream& stream : shaped({{"traffic.pattern", "random-permutation"}, {"traffic.seed", seed}}).streams) {
      pairs.emplace(stream.from, stream.to);
      CHECK(sources.insert(stream.from).second);
      destinations.insert(stream.to);
    }
    CHECK(sources == destinations);
    return pairs;
  };
  CHECK(partners(1).size() > 10);
  CHECK(partners(1) != partners(2));
}

TEST_CASE("uniform, hotspot, local and matrix match their definitions") {
  check_births(shaped({}), [](NodeId, NodeId) { return 1.0 / 15; });
  check_births(shaped({{"traffic.pattern", "hotspot"}, {"traffic.hotspot", 5.0}, {"traffic.share", 0.3}}),
               [](NodeId, NodeId to) { return 0.7 / 15 + (to == 5 ? 0.3 : 0); });
  check_births(shaped({{"traffic.pattern", "local"}, {"traffic.share", 0.6}}),
               [](NodeId from, NodeId to) { return from / 4 == to / 4 ? 0.6 / 3 : 0.4 / 12; });
  const Workspace here;
  const Path file = here.write("m.csv", "0,1,10\n9,2,25\n0,3,20\n9,2,25\n9,9,20\n");
  check_births(shaped({{"traffic.pattern", "matrix"}, {"traffic.file", file.string()}}),
               [](NodeId from, NodeId to) { return Rates{{{0, 1}, 0.2}, {{0, 3}, 0.4}, {{9, 2}, 1}}[{from, to}]; });
}

TEST_CASE("on a user's platform, local means the own zone, or else the nearest hosts") {
  // Four hosts in a row, with a link between neighbours.
  PlatformContents row{{{"a", 0}, {"b", 0}, {"c", 0}, {"d", 0}},
                       std::vector<Link>(3, {"l", 1, 0}),
                       [](std::size_t from, std::size_t to, Route& links) {
                         links.clear();
                         for (std::size_t i = std::min(from, to); i < std::max(from, to); ++i)
                           links.push_back(static_cast<ChannelId>(i));
                         return 0.0;
                       }};
  const auto parameters = filled_in<network::Parameters>({{"traffic.pattern", "local"}});
  check_births(traffic(parameters, survey(parameters, row).hosts()), [](NodeId from, NodeId to) {
    const double near = from == 0 || from == 3 ? 1 : 2;
    return from + 1 == to || to + 1 == from ? 0.8 / near : 0.2 / (3 - near);
  });
  row.hosts[2].zone = row.hosts[3].zone = 1;
  check_births(traffic(parameters, survey(parameters, row).hosts()),
               [](NodeId from, NodeId to) { return from / 2 == to / 2 ? 0.8 : 0.1; });
}

TEST_CASE("a bursty sender keeps its mean rate, and has the spread of an on/off source") {
  Sources sources(shaped({{"traffic.arrivals", "bursty"}, {"traffic.burst", 8.0}, {"traffic.duty", 0.25}}), 50, 1, 1);
  Seconds since_last = 0;
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < 3'000'000; ++i) {
    since_last += sources.time_to_next();
    if (sources.next_message().from != 3) continue;
    ++count;
    sum += since_last;
    squares += std::pow(std::exchange(since_last, 0), 2);
  }
  CHECK_THAT(count / sum, WithinRel(50, 0.03));
  // An interrupted Poisson process has a squared coefficient of variation of 1 + 2·burst·(1 − duty)².
  CHECK_THAT(squares * count / (sum * sum) - 1, WithinRel(10, 0.05));
}

TEST_CASE("a traffic matrix reads the same however it was saved") {
  const std::string text = GENERATE("0,1,1.5\n2,0,3\n", "source,destination,weight\nann,bob,1.5\n1,2,0\nCY,0,3",
                                    "\uFEFFOur load\r\n\r\nBytes (MB);To;From\r\n1,5;1;0\r\n;;\r\n3;0;2\r\n",
                                    "# by hand\n0\t01\t15e-1\n2\t0\t300%\n", "Week 3, 2024\n0 1 1.5\n2  0  3\n");
  CAPTURE(text);
  CHECK(matrix_in(text) == "0>1:1.5 2>0:3 ");
}

TEST_CASE("a traffic matrix may be square, and its header may have other names") {
  const std::string text = GENERATE(
      as<std::string>{}, "from,ann,bob,cy\nann,0,1.5,0\nbob,0,0,0\ncy,3,0,0\n", ",0,1,2\n0,0,1.5,0\n1,0,0,0\n2,3,0,0\n",
      "Our load\n\nsrc\\dst;Cy;Bob;Ann\nAnn;;1,5;-\nCy;;;3\n", "ann bob cy\n0 1.5 0\n0 0 0\n3 0 0\n",
      "0 1 2\n0 0 1.5 0\n1 0 0 0\n2 3 0 0\n", "ann,0,1.5,0\nbob,0,0,0\ncy,3,0,0\n", "0\t1.5\t0\n0\t0\t0\n3\t0\t0\n",
      "flow_id,source_id,destination_id,volume,remarks\n7,0,1,1.5,new\n8,2,0,3\n",
      ",dstHost,srcHost,bytes\n0,bob,ann,1.5\n1,ann,cy,3\n", "# to,from,weight\n1,0,1.5\n0,2,3\n");
  CAPTURE(text);
  CHECK(matrix_in(text) == "0>1:1.5 2>0:3 ");
}

TEST_CASE("a key says whether three rows of three numbers are a list or a square") {
  const std::string both = "0,1,2\n2,0,1\n1,2,0\n";
  CHECK_THAT(matrix_in(both), has("set traffic.format"));
  CHECK(matrix_in(both, MatrixFormat::list) == "0>1:2 2>0:1 ");
  CHECK(matrix_in(both, MatrixFormat::square) == "0>1:1 0>2:2 1>0:2 1>2:1 2>0:1 2>1:2 ");
  CHECK(matrix_in("0,1,1\n1,2,1\n2,0,1\n") == "0>1:1 1>2:1 2>0:1 ");
}

TEST_CASE("a square matrix gives the limit worked out by hand") {
  const Workspace here;
  here.write("p.xml", R"(<platform version="4.1">
<cluster id="c" prefix="n" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="1us"/></platform>)");
  // The three sources send 1.5, 0.75 and 0.75 times the rate, and host 3 receives 2.25 times it.
  here.write("m.csv", "0,0,0,2\n0,0,0,1\n1,0,0,0\n0,0,0,0\n");
  const PointResult point = here.predict(
                                    "system: network\nplatform: p.xml\nparameters: {message_size: 1 kB, rate: 1e-3, "
                                    "traffic: {pattern: matrix, file: m.csv}}")
                                .points.at(0);
  CHECK_THAT(*point.predicted("refined", "latency"), WithinRel(4 * us, 1e-6));
  CHECK_THAT(limit_of(point, "refined"), WithinRel(1e6 / 2.25, 1e-4));
}

TEST_CASE("a faulty traffic matrix is refused with its line") {
  CHECK_THAT(matrix_in("0,1,1\n1,3,1"), has("m.csv:2: destination: expected a number from 0 to 2 or a host's name"));
  CHECK_THAT(matrix_in("anne,bob,1\n0,1,1"), has("m.csv:1: source"));
  CHECK_THAT(matrix_in("0,1,1\n1,2"), has("m.csv:2: expected source,destination,weight"));
  CHECK_THAT(matrix_in("0,1,1,500"), has("m.csv:1: expected source,destination,weight"));
  CHECK_THAT(matrix_in("0;1;1,500"), has("ambiguous"));
  CHECK_THAT(matrix_in("flow,a,b,size,time\n0,1,2,5,9\n"), has("m.csv:1: weft does not understand the header"));
  CHECK_THAT(matrix_in("x,ann,bob,total\nann,0,1,1\n"), has("m.csv:1: destination") && has("'total'"));
  CHECK_THAT(matrix_in("ann,bob,cy\n0,1,1\n1,0,1\n"), has("has 2 rows"));
  CHECK_THAT(matrix_in("0,1,-1"), has("m.csv:1: weight"));
  CHECK_THAT(matrix_in("1,1,5"), has("one node sends to another"));
}

}  // namespace weft
