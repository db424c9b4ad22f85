#include "core/picture.hpp"

#include <cmath>
#include <map>
#include <sstream>

#include <fmt/format.h>

namespace weft {
namespace {

constexpr const char* highest_utilisation = "highest_utilisation";

std::string written(Picture::Position at) { return fmt::format("{} {}", std::lround(at.x), std::lround(at.y)); }

Picture::Position read_position(std::istream& words) {
  int x = 0;
  int y = 0;
  words >> x >> y;
  return {static_cast<double>(x), static_cast<double>(y)};
}

std::string rest_of(std::istream& words) {
  std::string rest;
  std::getline(words >> std::ws, rest);
  return rest;
}

}  // namespace

std::vector<Detail> Picture::details() const {
  std::vector<Detail> rows;
  for (const Arrow& arrow : arrows) {
    const std::string item = fmt::format("{} {} {}", written(arrow.from), written(arrow.to), arrow.name);
    rows.push_back({table, item, "utilisation", Unit::ratio, arrow.utilisation});
    if (arrow.highest) rows.push_back({table, item, highest_utilisation, Unit::ratio, *arrow.highest});
  }
  for (const auto& [name, at, count] : dots)
    rows.push_back({table, fmt::format("{} {}", written(at), name), "count", Unit::none, count});
  return rows;
}

Picture Picture::from(const std::vector<Detail>& rows) {
  std::map<std::string, Ratio> highest;
  for (const Detail& row : rows)
    if (row.quantity == highest_utilisation) highest[row.item] = row.value;
  Picture picture;
  for (const Detail& row : rows) {
    std::istringstream words(row.item);
    const Position first = read_position(words);
    if (row.quantity == "count") picture.dots.push_back({rest_of(words), first, row.value});
    if (row.quantity != "utilisation") continue;
    const Position second = read_position(words);
    picture.arrows.push_back({rest_of(words), first, second, row.value});
    if (highest.contains(row.item)) picture.arrows.back().highest = highest.at(row.item);
  }
  return picture;
}

}  // namespace weft
