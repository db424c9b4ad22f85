#include "output/measured_file.hpp"

#include "core/csv.hpp"
#include "validate/measured.hpp"

namespace weft {

std::string measured_text(const Results& results) {
  Cells header{"point"};
  for (const Axis& axis : results.axes) header.push_back(axis.key);
  header.insert(header.end(), {"metric", "unit", "measured", "source", "value", "error", "verdict", "calibrated"});
  std::string text = csv_line(header);
  for (const PointResult& point : results.points) {
    Cells place{std::to_string(&point - results.points.data())};
    for (const Value& coordinate : point.coordinates) place.push_back(format_exact(coordinate));
    for (const Measured& measured : point.measured) {
      const Metric* metric = results.metric(measured.metric);
      for (const std::string& source : results.sources()) {
        const auto value = value_at(point, source, measured.metric);
        if (!value || metric == nullptr) continue;
        const auto [error, verdict, note] = against_measured(results, point, measured, source);
        Cells row = place;
        row.insert(row.end(), {measured.metric, std::string(symbol(metric->unit)), format_exact(measured.value), source,
                               format_exact(value->value), error ? format_exact(error->value) : "",
                               std::string(name_of(verdict.value())), measured.is_calibrated ? "yes" : "no"});
        text += csv_line(row);
      }
    }
  }
  return text;
}

}  // namespace weft
