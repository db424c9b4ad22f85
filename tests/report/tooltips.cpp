#include "report/tooltips.hpp"

#include <regex>

#include <nlohmann/json.hpp>

#include "output/result_files.hpp"
#include "tests/report/browser.hpp"

namespace weft {
namespace {

/// For each trace of the first figure, the markers that gnuplot drew: where each is, and the tooltip of what a pointer
/// hits there. The legend's entries are the traces with a text.
constexpr const char* hover_on_markers = R"js(
  const figure = document.querySelector('figure');
  figure.scrollIntoView();
  const hover = marker => {
    const onScreen = new DOMPoint().matrixTransform(marker.getScreenCTM());
    const {e: x, f: y} = marker.transform.baseVal[0].matrix;
    const hit = document.elementFromPoint(onScreen.x, onScreen.y);
    return {x, y, tooltip: hit.querySelector(':scope > title')?.textContent ?? ''};
  };
  const traces = [...figure.querySelectorAll('g[id^=gnuplot_plot]')].filter(trace => !trace.querySelector('text'));
  // gnuplot puts a white disc under a marker with an error bar.
  const markersOf = trace => [...trace.querySelectorAll('use:not([color="#FFFFFF"])')];
  const answer = JSON.stringify(traces.flatMap(markersOf).map(hover)))js";

/// What `results.csv` has for one marker.
struct Marker {
  std::string series;
  double x;
  std::optional<Interval> y{};
};

/// In the order in which they are drawn.
std::vector<Marker> markers_of(const Results& results, const std::string& metric) {
  std::vector<Marker> markers;
  const auto curves = curves_of(results);
  for (const PointCurve& curve : curves) {
    const auto add = [&](const std::string& source, const PointResult* point, std::optional<Interval> y) {
      markers.push_back({curves.size() == 1 ? source : curve.label + ", " + source, point->load, y});
    };
    for (const PointResult* point : curve.points)
      if (point->interval(metric)) add("simulated", point, point->interval(metric));
    for (const ModelSummary& model : results.models)
      for (const PointResult* point : curve.points)
        if (const double value = point->predicted(model.name, metric).value(); std::isfinite(value))
          add(model.name, point, Interval::around(value, 0));
    for (const PointResult* point : curve.points)
      if (point->is_saturated()) add("saturated", point, {});
  }
  return markers;
}

bool tells_of(const std::string& tooltip, const Marker& marker, Unit x_unit) {
  static const std::regex form(R"(([^;\n]+); [^:]+: ([^;\n]+)(?:; \w+: ([^;(\n]+)(?:\((.+) to (.+)\))?)?.*)");
  const auto is_near = [](const std::string& shown, Unit unit, double value) {
    return std::abs(parse_quantity(shown, unit) - value) <= 5.1e-4 * std::abs(value);
  };
  return std::any_of(std::sregex_iterator(tooltip.begin(), tooltip.end(), form), {}, [&](const std::smatch& line) {
    if (line[1] != marker.series || !is_near(line[2], x_unit, marker.x)) return false;
    if (!marker.y) return !line[3].matched;
    if (!is_near(line[3], Unit::seconds, marker.y->value)) return false;
    return marker.y->half_width() == 0 ||
           (is_near(line[4], Unit::seconds, marker.y->low) && is_near(line[5], Unit::seconds, marker.y->high));
  });
}

}  // namespace

TEST_CASE("a pointer on any marker shows what results.csv has for it, and for each marker that it overlaps") {
  const auto [scenario, setting] = GENERATE(table<std::string, std::string>({
      {"scenarios/wormhole-clusters/1024-nodes.yaml", "run.max_samples=2e4"},
      {"scenarios/network/all-reduce.yaml", "topology.pods=4"},
  }));
  const Workspace here;
  here.weft({"run", source(scenario), "-o", "out", "--set", setting});
  const Results results = read_results(here / "out");
  const std::vector<Marker> markers = markers_of(results, results.headlines().front().name);
  const auto drawn = nlohmann::json::parse(in_browser(here, hover_on_markers));
  REQUIRE(drawn.size() == markers.size());
  std::size_t overlaps = 0;
  for (const auto& pointer : drawn) {
    const auto tooltip = pointer["tooltip"].get<std::string>();
    for (std::size_t i = 0; i < markers.size(); ++i) {
      const auto apart = [&](const char* axis) { return drawn[i][axis].get<double>() - pointer[axis].get<double>(); };
      const double distance = std::hypot(apart("x"), apart("y"));
      CAPTURE(tooltip, markers[i].series, markers[i].x, distance);
      if (distance < 4.5) CHECK(tells_of(tooltip, markers[i], results.load_unit));
      if (distance > 20 && distance < 60) CHECK_FALSE(tells_of(tooltip, markers[i], results.load_unit));
      overlaps += distance < 4.5 && &drawn[i] != &pointer ? 1U : 0U;
    }
  }
  CHECK(overlaps > 10);
}

TEST_CASE("a crowd of marks shares few tooltips, which say how many they leave out") {
  const std::string circles = tooltips(std::vector<Hint>(5000, {0.5, 0.5, "a"}), {0, 100, 100, 0});
  CHECK(circles.rfind("<circle") == 0);
  CHECK_THAT(circles, has("a\nand 4960 more</title>"));
}

}  // namespace weft
