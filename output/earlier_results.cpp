#include "output/earlier_results.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <tuple>

#include "output/manifest.hpp"
#include "output/measured_file.hpp"
#include "validate/designs.hpp"

namespace weft {
namespace {

using SimulatedValue = std::tuple<std::uint64_t, std::string_view, double>;

std::set<SimulatedValue> simulated_values(const Results& results) {
  std::set<SimulatedValue> values;
  for (const PointResult& point : results.points)
    for (const auto& [metric, estimate] : point.simulated.metrics)
      if (estimate.interval && results.metric(metric) != nullptr)
        values.emplace(point.seed, metric, estimate.interval->value);
  return values;
}

std::string content_of(const Path& file) { return read_file(file, std::string::npos); }

bool has_content(const Path& file, const std::string& content) {
  return is_regular_file(file) && file_size(file) == content.size() && content_of(file) == content;
}

/// The first that is free, or that has these very results from an earlier time.
Folder place_for(const Folder& folder) {
  const std::string table = content_of(folder / results_file);
  for (int number = 1;; ++number) {
    Folder place(folder / "earlier" / std::to_string(number));
    if (!exists(symlink_status(place.path())) ||
        (has_content(place / results_file, table) && place.is_unedited(results_file)))
      return place;
  }
}

}  // namespace

bool has_all_simulated(const Results& next, const Results& earlier) {
  return std::ranges::includes(simulated_values(next), simulated_values(earlier));
}

Path keep_earlier_results(const Folder& folder) {
  const Folder place = place_for(folder);
  // Without run.json, a copy that is cut short is no results folder.
  for (const char* name :
       {results_file, details_file, "validity.csv", designs_file, messages_file, measured_file, "run.json"}) {
    if (!is_regular_file(folder / name)) continue;
    const auto copy = [&](std::ostream& out) {
      read_blocks(folder / name, [&](std::string_view block) { out << block; });
    };
    if (auto draft = place.draft(name, copy)) draft->commit();
  }
  return place.path();
}

void remove_report(const Folder& folder) {
  std::vector<Path> names{"report.html"};
  if (is_directory(folder / "plots"))
    for (const auto& entry : std::filesystem::directory_iterator(folder / "plots"))
      names.push_back("plots" / entry.path().filename());
  for (const Path& name : names) folder.remove(name);
}

}  // namespace weft
