#include "validate/designs.hpp"

#include "core/csv.hpp"

namespace weft {

std::string_view name_of(Feasible feasible) {
  constexpr std::array names{"yes", "no", "unclear"};
  return names.at(static_cast<std::size_t>(feasible));
}

std::string designs_csv(const DesignSearch& search) {
  Cells header{"point"};
  for (const Axis& axis : search.results.axes) header.push_back(axis.key);
  header.insert(header.end(), {"objective", "feasible", "judged_by", "best"});
  std::string text = csv_line(header);
  for (std::size_t point = 0; point < search.designs.size(); ++point) {
    const Design& design = search.designs[point];
    Cells row{std::to_string(point)};
    for (const Value& coordinate : search.results.points[point].coordinates) row.push_back(format_exact(coordinate));
    row.insert(row.end(),
               {design.objective ? format_exact(design.objective->value) : "", std::string(name_of(design.feasible)),
                design.judged_by, search.best == point ? "yes" : "no"});
    text += csv_line(row);
  }
  return text;
}

}  // namespace weft
