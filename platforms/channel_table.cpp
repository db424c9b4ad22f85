#include "platforms/channel_table.hpp"

#include <algorithm>

namespace weft {
namespace {
constexpr std::size_t most_classes = 40;
}

void ChannelTable::add(std::size_t group, double count, Ratio utilisation, PerSecond messages) {
  rows_[group].channels += count;
  rows_[group].held += count * utilisation;
  rows_[group].messages += count * messages;
}

std::vector<Detail> ChannelTable::details() const {
  const auto utilisation = [&](std::size_t group) { return rows_[group].held / rows_[group].channels; };
  std::vector<std::size_t> shown;
  for (std::size_t group = 0; group < rows_.size(); ++group)
    if (rows_[group].messages > 0) shown.push_back(group);
  if (shown.size() > most_classes) {
    std::ranges::stable_sort(shown, std::greater{}, utilisation);
    shown.resize(most_classes);
  }
  std::vector<Detail> result;
  for (const std::size_t group : shown) {
    const std::string& name = (*groups_)[group];
    result.push_back({tables::channels, name, "utilisation", Unit::ratio, utilisation(group)});
    result.push_back(
        {tables::channels, name, "holding_time", Unit::seconds, rows_[group].held / rows_[group].messages});
  }
  return result;
}

}  // namespace weft
