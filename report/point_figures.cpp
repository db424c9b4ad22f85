#include "report/point_figures.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/findings.hpp"
#include "report/pictures/fabric_picture.hpp"

namespace weft {
namespace {

std::string title_at(const Results& results, const PointResult& point) {
  const std::string where = results.label(point);
  return where.empty() ? results.title : where;
}

}  // namespace

std::vector<Plot> breakdown_figure(const Results& results, const PointResult& point, const std::string& table) {
  constexpr std::ptrdiff_t most_bars = 20;
  const std::string where = results.label(point);
  Plot plot{.name = table, .title = title_at(results, point)};
  std::vector<std::string>& items = plot.y.categories;
  const std::vector<std::string> sources = results.sources();
  for (std::size_t source = 0; source < sources.size(); ++source) {
    Trace bars{Trace::Style::bars, source, 0, sources[source]};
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
  plot.caption = fmt::format("The table {} of details.csv: each item's {}{}.", table, plot.x.label,
                             where.empty() ? "" : " at " + where);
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

std::vector<Plot> fabric_figure(const Results& results, const PointResult& point) {
  Plot plot{.name = "fabric",
            .title = title_at(results, point),
            .y = {"utilisation"},
            .picture = picture_of(point),
            .note = point.is_saturated() ? "saturated" : ""};
  plot.caption = plot.picture.is_by_class()
                     ? "The fabric by class, as it is too large to draw whole. An arrow stands for all channels of a "
                       "class, and has their mean simulated utilisation, with the highest in brackets. A short "
                       "run overstates the highest. A dotted line joins two drawings of the same hosts or switches."
                     : "Every channel, coloured by its simulated utilisation. A channel bends to the right of its "
                       "direction. Dots are switches, or hosts where they end a single link.";
  return without_empty({plot});
}

std::vector<Plot> series_figure(const Results& results, const PointResult& point) {
  Plot plot{.name = tables::series,
            .title = title_at(results, point),
            .x = {"time", Unit::seconds},
            .y = {"machines"},
            .from_zero = true,
            .note = caveat(results, results.headlines().front().name),
            .caption = "The machines that are available, and those that hold the table, during the simulated run."};
  for (const Detail& detail : point.table(simulation, tables::series)) {
    auto trace = std::ranges::find(plot.traces, detail.quantity, &Trace::label);
    if (trace == plot.traces.end())
      trace = plot.traces.insert(trace, {Trace::Style::steps, plot.traces.size(), 0, detail.quantity});
    trace->add(parse_number(detail.item).value_or(0), detail.value);
  }
  return without_empty({plot});
}

std::vector<Plot> timeline_figure(const Results& results, const PointResult& point) {
  Plot plot{.name = tables::timeline,
            .title = title_at(results, point),
            .x = {"time", Unit::seconds},
            .caption = "What each rank does, from the start of the workload to its end."};
  for (const auto& [colour, activity] : {std::pair{2U, "computing"}, {0U, "sending"}, {4U, "waiting"}})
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
