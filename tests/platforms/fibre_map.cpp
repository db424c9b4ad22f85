#include "platforms/topologies/fibre_map.hpp"

#include "platforms/platform.hpp"
#include "platforms/systems/shared_memory.hpp"
#include "tests/support.hpp"

namespace weft {
namespace {

FibreMap map_of(const std::string& graph, std::optional<Metres> unknown_length = {}) {
  return read_graphml(
      Workspace().write("t.graphml", R"(<graphml><key id="y" for="node" attr.name="LAT" attr.type="double"/>
<key id="x" for="node" attr.name="Longitude" attr.type="double"/><key id="l" for="edge" attr.name="length" attr.type="string"/>
<graph edgedefault="undirected">
<node id="a"><data key="y">0</data><data key="x">0</data></node>
<node id="b"><data key="y">0</data><data key="x">90</data></node>
)" + graph + "</graph></graphml>"),
      unknown_length, 100);
}

}  // namespace

TEST_CASE("a fibre's length is its attribute or else the great circle") {
  CHECK_THAT(map_of(R"(<edge source="a" target="b"/>)").fibres.at(0).length, WithinRel(10'007'543.0, 1e-6));
  const FibreMap map =
      map_of(R"(<edge source="a" target="b"/><edge source="b" target="a"><data key="l">12 km</data></edge>)");
  REQUIRE(map.fibres.size() == 1);
  CHECK(map.fibres[0].length == 12'000);
}

TEST_CASE("a node with no coordinates or no fibre is named") {
  const std::string lost = R"(<node id="c"/><edge source="a" target="b"/>)";
  CHECK_THAT(refusal_of([&] { return map_of(lost); }),
             has("t.graphml:6: node 'c': is not connected to node 'a'; add an edge"));
  const std::string unplaced = lost + R"(<edge source="a" target="c"/>)";
  CHECK_THAT(refusal_of([&] { return map_of(unplaced); }),
             has("t.graphml:6: node 'c': has no coordinates") && has("unknown_length"));
  CHECK(map_of(unplaced, 7).fibres.at(1).length == 7);
  CHECK_THAT(refusal_of([] { return map_of(R"(<edge source="a" target="z"/>)"); }),
             has("t.graphml:6: target: there is no node 'z'"));
}

TEST_CASE("GraphML's defaults, keys for all and mixed edges are read") {
  const auto [key, edge] = GENERATE(table<std::string, std::string>({
      {R"(<key id="l" for="all" attr.name="length"><default>1000</default></key>)", "/>"},
      {R"(<key id="l" attr.name="length"><default>1000</default></key>)", R"( directed="false"/>)"},
      {R"(<key id="l" attr.name="length"><default>5</default></key>)", R"(><data key="l">1000</data></edge>)"},
      {R"(<key id="length" for="edge"/>)", R"(><data key="length"><![CDATA[1 km]]></data></edge>)"},
      {R"(<key id="n" for="node" attr.name="length"><default>5</default></key>
          <key id="e" for="edge" attr.name="length"><default>1000</default></key>)",
       R"( directed="true"/>)"},
  }));
  const Workspace here;
  const Path file = here.write("t.graphml", "<graphml>" + key + R"(<graph edgedefault="directed">
<edge source="a" target="b")" + edge + R"(<node id="a"/><node id="b"/></graph></graphml>)");
  CHECK(read_graphml(file, 1, 100).fibres.at(0).length == 1000);
}

TEST_CASE("nested graphs are read whole") {
  const std::string inner = R"(<node id="c"/><node id="d"/><edge source="c" target="d"/>)";
  const auto group = [](const std::string& id, const std::string& content) {
    return "<node id=\"" + id + "\"><graph>" + content + "</graph></node>";
  };
  const std::string outer = R"(<edge source="a" target="b"/>)";
  for (const std::string& nested : {group("g", inner), group("g", group("h", inner))}) {
    const FibreMap map = map_of(outer + nested + R"(<edge source="b" target="c"/>)", 1);
    CHECK(map.nodes == 4);
    CHECK(map.fibres.size() == 3);
  }
  // An edge to a group ends at the group's own node, and joins none of those in it.
  const std::string to_group = outer + group("g", inner) + R"(<edge source="b" target="g"/>)";
  CHECK_THAT(refusal_of([&] { return map_of(to_group, 1); }), has("node 'c': is not connected"));
  CHECK(map_of(to_group + R"(<edge source="g" target="c"/>)", 1).nodes == 5);
  CHECK_THAT(refusal_of([&] { return map_of(outer + "<hyperedge/>"); }), has("t.graphml:6") && has("hyperedge"));
  CHECK_THAT(refusal_of([&] { return map_of(outer + "</graph><graph>"); }), has("a second graph"));
}

TEST_CASE("the logical ring on a grid is as short as can be") {
  const auto [nodes, hops] = GENERATE(
      table<double, double>({{2, 2}, {4, 4}, {5, 8}, {6, 6}, {9, 10}, {12, 12}, {25, 26}, {32, 32}, {64, 64}}));
  const auto parameters = filled_in<shared_memory::Parameters>({{"layout", "grid"}, {"nodes", nodes}});
  const Fabric grid = fabric(parameters, platform(parameters));
  CHECK_THAT(shared_memory::LightPaths(parameters, grid).lap(), WithinRel(hops * 8 * us, 1e-9));
}

}  // namespace weft
