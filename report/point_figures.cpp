#include "report/point_figures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/curves.hpp"
#include "report/findings.hpp"
#include "report/pictures/drawing.hpp"
#include "report/pictures/fabric_picture.hpp"

namespace weft {
namespace {

std::string title_at(const Results& results, const PointResult& point) {
  const std::string where = short_name(results, point);
  return where.empty() ? results.title : where;
}

/// Among several curves, the colours are theirs. Then the simulation has that of its curve, and the models are grey.
Trace bars_of(const Results& results, const PointResult& point, std::size_t source) {
  Trace bars{Trace::Style::bars, source, 0, results.sources()[source]};
  const std::vector<PointCurve> curves = curves_of(results);
  for (std::size_t number = 0; curves.size() > 1 && number < curves.size(); ++number) {
    if (std::ranges::find(curves[number].points, &point) == curves[number].points.end()) continue;
    bars.colour = source == 0 ? std::optional(number) : std::nullopt;
    bars.pattern = source == 0 ? 0 : source - 1;
  }
  return bars;
}

}  // namespace

std::vector<Plot> breakdown_figure(const Results& results, const PointResult& point, const std::string& table) {
  constexpr std::ptrdiff_t most_bars = 20;
  Plot plot{.name = table, .title = title_at(results, point)};
  std::vector<std::string>& items = plot.y.categories;
  const std::vector<std::string> sources = results.sources();
  for (std::size_t source = 0; source < sources.size(); ++source) {
    Trace bars = bars_of(results, point, source);
    std::vector<Detail> details = point.table(sources[source], table);
    if (plot.x.label.empty() && !details.empty()) plot.x = {details.front().quantity, details.front().unit};
    std::erase_if(details, [&](const Detail& detail) { return detail.quantity != plot.x.label; });
    if (std::ssize(details) > most_bars) std::ranges::stable_sort(details, std::greater{}, &Detail::value);
    for (const Detail& detail : details) {
      const auto row = std::ranges::find(items, detail.item) - items.begin();
      if (row == most_bars) continue;
      if (row == std::ssize(items)) items.push_back(detail.item);
      bars.points.push_back({static_cast<double>(row), {detail.value, 0, detail.value}});
    }
    if (!bars.points.empty()) plot.traces.push_back(bars);
  }
  plot.caption = fmt::format("Each item's {}, from the table {} of details.csv.", plot.x.label, table);
  if (table == tables::slowdown || table == tables::queues)
    plot.x.label += table == tables::queues ? " queue" : " slowdown";
  // The first item goes on top, with its sources' bars side by side.
  std::ranges::reverse(items);
  double offset = 0.4;
  for (Trace& bars : plot.traces) {
    bars.thickness /= static_cast<double>(plot.traces.size());
    for (Trace::Point& bar : bars.points)
      bar.x = static_cast<double>(items.size() - 1) - bar.x + offset - bars.thickness / 2;
    offset -= bars.thickness;
  }
  return without_empty({plot});
}

Ratio highest_utilisation(const Results& results) {
  Ratio highest = 0;
  for (const PointResult& point : results.points)
    for (const Detail& row : point.table(simulation, tables::fabric)) highest = std::max(highest, row.value);
  return highest > 0 ? highest : 1;
}

std::vector<Plot> fabric_figure(const Results& results, const PointResult& point, Ratio top_of_scale) {
  Plot plot{.name = "fabric", .title = title_at(results, point), .y = {"utilisation"}, .picture = picture_of(point)};
  if (plot.empty()) return {};
  plot.picture.top_of_scale = top_of_scale;
  const Picture::Arrow busiest = Drawing(plot.picture).arrows.back();
  plot.note = fmt::format("{}The ring marks the busiest: {}, at {}", point.is_saturated() ? "Saturated. " : "",
                          busiest.name, as_percentage(busiest.peak()));
  plot.caption = plot.picture.is_by_class()
                     ? "The fabric by class, as it is too large to draw whole. An arrow stands for all channels of a "
                       "class, and has their mean simulated utilisation, with the highest in brackets. A short "
                       "run overstates the highest. A dotted line joins two drawings of the same hosts or switches."
                     : "Every channel, coloured by its simulated utilisation. A channel bends to the right of its "
                       "direction. Dots are switches, or hosts where they end a single link.";
  return without_empty({plot});
}

std::vector<Plot> series_figures(const Results& results, const PointResult& point) {
  struct Subject {
    Unit unit;
    const char* name;
    const char* label;
    const char* caption;
  };
  constexpr std::array<Subject, 4> subjects{
      {{Unit::bytes_per_second, throughput_series, "throughput",
        "The payload that crosses the topology, in the first run or in one that does not finish."},
       {Unit::none, tables::series, "machines",
        "The machines that are available, and those that hold the table, during the simulated run."},
       {Unit::bytes, "queue", "queue",
        "The longest queue at any output of a switch, in each interval of the first run."},
       {Unit::bytes_per_second, "rate", "rate",
        "The payload that arrives in order, in the first run: of the first message, and of the last of the first "
        "64."}}};
  std::vector<Plot> plots;
  for (const auto& [unit, name, label, caption] : subjects) {
    Plot& plot = plots.emplace_back(Plot{.name = name,
                                         .title = "Over time: " + title_at(results, point),
                                         .x = {"time", Unit::seconds},
                                         .y = {label, unit},
                                         .from_zero = true,
                                         .note = caveat(results, results.headlines().front().name),
                                         .caption = caption});
    for (const Detail& detail : point.table(simulation, tables::series)) {
      if (detail.unit != unit ||
          (detail.quantity == throughput_series) != (std::string_view(name) == throughput_series))
        continue;
      auto trace = std::ranges::find(plot.traces, detail.quantity, &Trace::label);
      if (trace == plot.traces.end())
        trace = plot.traces.insert(trace, {Trace::Style::steps, plot.traces.size(), 0, detail.quantity});
      trace->add(parse_number(detail.item).value_or(0), detail.value);
    }
  }
  return without_empty(plots);
}

std::vector<Plot> timeline_figure(const Results& results, const PointResult& point) {
  Plot plot{.name = tables::timeline,
            .title = title_at(results, point),
            .x = {"time", Unit::seconds},
            .caption = "What each rank or stage does, from the start of the workload to its end."};
  for (const auto& [colour, activity] : {std::pair{2U, "computing"},
                                         {0U, "sending"},
                                         {0U, "forward"},
                                         {2U, "backward"},
                                         {6U, "optimiser"},
                                         {3U, "replicas exchange"},
                                         {4U, "waiting"}})
    plot.traces.push_back({Trace::Style::bars, colour, 0, activity});
  std::vector<std::string>& ranks = plot.y.categories;
  const std::vector<Detail> spans = point.table(simulation, tables::timeline);
  for (const Detail& span : spans)
    if (ranks.empty() || ranks.front() != span.item) ranks.insert(ranks.begin(), span.item);
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const Seconds start = i > 0 && spans[i - 1].item == spans[i].item ? spans[i - 1].value : 0;
    const auto row = static_cast<double>(std::ranges::find(ranks, spans[i].item) - ranks.begin());
    if (const auto trace = std::ranges::find(plot.traces, spans[i].quantity, &Trace::label); trace != plot.traces.end())
      trace->points.push_back({row, {spans[i].value, start, spans[i].value}});
  }
  std::erase_if(plot.traces, [](const Trace& trace) { return trace.points.empty(); });
  return without_empty({plot});
}

}  // namespace weft
