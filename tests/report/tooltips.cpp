#include <regex>

#include <nlohmann/json.hpp>

#include "output/result_files.hpp"
#include "report/curves.hpp"
#include "tests/report/browser.hpp"

namespace weft {
namespace {

/// For each marker of the first figure: where it is drawn, and the tooltip of a pointer there. A model has small dots.
constexpr const char* hover_on_markers = R"js(
  const canvas = document.querySelector('figure .canvas');
  const {left, top, width, height} = canvas.getBoundingClientRect();
  const placesOf = series => [
    ...[...series.querySelectorAll('use:not([href="#mark-ring"])')].map(mark => mark.getBoundingClientRect())
        .map(box => [box.x + box.width / 2, box.y + box.height / 2]),
    ...[...(series.querySelector('.dots')?.getAttribute('d') ?? '').matchAll(/M([\d.]+) ([\d.]+)/g)]
        .map(([, x, y]) => [left + x * width / 1000, top + y * height / 1000])];
  const hover = ([x, y]) => {
    document.elementFromPoint(x, y).dispatchEvent(new PointerEvent('pointermove', {clientX: x, clientY: y, bubbles: true}));
    return {x, y, tooltip: document.querySelector('.tooltip').textContent};
  };
  const answer = JSON.stringify([...canvas.querySelectorAll('.series')].flatMap(placesOf).map(hover)))js";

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
      markers.push_back({curves.size() == 1 ? source : short_name(results, *point, {results.x_axis()}) + ", " + source,
                         point->load, y});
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

}  // namespace weft
