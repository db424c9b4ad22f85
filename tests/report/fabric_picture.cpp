#include "report/pictures/fabric_picture.hpp"

#include <set>

#include "tests/support.hpp"

namespace weft {
namespace {

Picture picture_of_network(const std::string& parameters) {
  return picture_of(run("{system: network, run: {precision: 2%}, parameters: {" + parameters + "}}").points.at(0));
}

const Picture::Arrow& arrow_named(const Picture& picture, const std::string& name) {
  const auto found = std::ranges::find(picture.arrows, name, &Picture::Arrow::name);
  REQUIRE(found != picture.arrows.end());
  return *found;
}

std::set<Picture::Position> ends_of(const Picture& picture) {
  std::set<Picture::Position> ends;
  for (const Picture::Arrow& arrow : picture.arrows) ends.insert({arrow.from, arrow.to});
  return ends;
}

}  // namespace

TEST_CASE("a mesh is drawn on its grid, with each channel's own utilisation") {
  const Picture picture = picture_of_network("topology: {kind: mesh, size: 4x4}, load: 0.3");
  CHECK(picture.arrows.size() == 80);  // Both ways over 24 links between switches, and 16 to hosts.
  const Picture::Arrow& middle = arrow_named(picture, "x+ (switch 1,0 x+)");
  const Picture::Arrow& edge = arrow_named(picture, "x+ (switch 0,0 x+)");
  CHECK(edge.to == middle.from);
  CHECK(middle.to.y == middle.from.y);
  CHECK(middle.to.x > middle.from.x);
  // Two hosts of the row send to the 8 hosts beyond the middle, and one to the 12 beyond the edge, of 15 in all.
  CHECK_THAT(middle.utilisation, WithinRel(0.3 * 2 * 8 / 15, 0.1));
  CHECK_THAT(edge.utilisation, WithinRel(0.3 * 12 / 15, 0.1));
}

TEST_CASE("no two hosts or switches are drawn in one place") {
  for (const auto& [topology, places] : {std::pair{"kind: torus, size: 8", 16U},
                                         {"kind: torus, size: 3x3x3, hosts_per_switch: 2", 81},
                                         {"kind: hyperx, size: 4x3", 24},
                                         {"kind: fat-tree, ports: 4, levels: 3", 36},
                                         {"kind: dragonfly, hosts_per_switch: 2", 108}}) {
    CAPTURE(topology);
    CHECK(ends_of(picture_of_network(fmt::format("topology: {{{}}}, load: 0.1", topology))).size() == places);
  }
}

TEST_CASE("a platform file's torus is drawn on its grid, with each channel once") {
  const Picture picture = picture_of(
      run(fmt::format("{{system: network, run: {{precision: 5%}}, platform: {}, parameters: {{rate: 10 k/s}}}}",
                      source("scenarios/network/torus.xml").string()))
          .points.at(0));
  CHECK(picture.arrows.size() == 256);
  CHECK(ends_of(picture).size() == 64);
  for (const Picture::Arrow& arrow : picture.arrows) CHECK((arrow.from.x == arrow.to.x || arrow.from.y == arrow.to.y));
}

TEST_CASE("a large fabric is drawn by class") {
  const Picture picture = picture_of_network("topology: {kind: fat-tree, ports: 16, levels: 3}, load: 0.4");
  std::map<double, double> counts_by_height;
  for (const Picture::Dot& dot : picture.dots) counts_by_height[dot.at.y] = dot.count;
  std::vector<double> counts;
  for (const auto& [height, count] : counts_by_height) counts.push_back(count);
  CHECK(counts == std::vector<double>{1024, 128, 128, 64});
  CHECK(picture.arrows.size() == 6);
  const Picture::Arrow& up = arrow_named(picture, "middle up");
  CHECK_THAT(up.utilisation, WithinRel(0.4 * (1024 - 64) / 1023, 0.03));
  CHECK(up.highest > up.utilisation);
}

TEST_CASE("the fibres in a picture carry what shared memory sends") {
  // Between two nodes, each message crosses one fibre.
  const PointResult pair =
      run("{system: shared-memory, parameters: {architecture: mesh-numa, nodes: 2, share: 0.1}}").points.at(0);
  const Picture picture = picture_of(pair);
  REQUIRE(picture.arrows.size() == 2);
  CHECK_THAT(picture.arrows[0].utilisation + picture.arrows[1].utilisation,
             WithinRel(pair.interval("wavelengths_filled")->value, 0.01));

  const Picture ring = picture_of(run("{system: shared-memory, parameters: {nodes: 6}}").points.at(0));
  CHECK(std::ranges::count_if(ring.arrows, [](const Picture::Arrow& arrow) { return arrow.utilisation > 0; }) == 6);
}

TEST_CASE("a grid of fibres is drawn as one, though its nodes are numbered along the ring") {
  const Picture picture = picture_of(run("{system: shared-memory, parameters: {layout: grid}}").points.at(0));
  CHECK(picture.arrows.size() == 48);
  for (const Picture::Arrow& arrow : picture.arrows) CHECK((arrow.from.x == arrow.to.x || arrow.from.y == arrow.to.y));
}

TEST_CASE("the report draws the last point short of saturation, and the others keep no picture") {
  const Workspace here;
  const std::string scenario = R"({system: network, run: {precision: 5%}, sweep: {load: [0.1, 0.4, 0.95]},
                                   parameters: {topology: {kind: mesh, size: 6x6}}})";
  REQUIRE(here.command("run", scenario).succeeded());
  CHECK_THAT(here.read("out/report.html"), has("<figure id=\"fabric\"") && has("x+ (switch 2,0 x+): "));
  CHECK_THAT(here.read("out/plots/fabric.gp"), has("load 0.4"));
  const Results results = here.run(scenario);
  CHECK(picture_of(results.points[0]).arrows.empty());
  CHECK(picture_of(results.points[2]).arrows.empty());
}

}  // namespace weft
