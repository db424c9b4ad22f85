#include "workloads/traffic_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/ranges.h>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_file = 500'000'000;

struct Layout {
  std::size_t source = 0;
  std::size_t destination = 1;
  std::optional<std::size_t> weight = 2;
  std::size_t width = 3;
};

std::optional<Layout> layout_in_header(const Cells& row) {
  const auto column = [&](std::initializer_list<std::string_view> names) -> std::optional<std::size_t> {
    for (std::size_t i = 0; i < row.size(); ++i)
      if (std::ranges::any_of(names,
                              [&](auto name) { return same_name(trimmed(row[i].substr(0, row[i].find('('))), name); }))
        return i;
    return {};
  };
  const auto source = column({"source", "src", "from", "sender"});
  const auto destination = column({"destination", "dst", "dest", "to", "target", "receiver"});
  if (!source || !destination) return {};
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < row.size(); ++i)
    if (i != source && i != destination && !row[i].empty()) others.push_back(i);
  auto weight = column({"weight"});
  if (!weight && others.size() > 1) refuse("the header has no column `weight`, and several that could be it");
  if (!weight && !others.empty()) weight = others.front();
  return Layout{*source, *destination, weight, row.size()};
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

class Nodes {
 public:
  Nodes(std::size_t count, const std::vector<std::string>& names) : count_(count) {
    for (std::uint32_t node = 0; node < names.size(); ++node) {
      by_name_.emplace(names[node], node);
      // Where hosts are named with numbers, a number is a name.
      takes_numbers_ = takes_numbers_ && !is_number(names[node]);
    }
    for (std::uint32_t node = 0; node < names.size(); ++node) by_name_.emplace(lower_case(names[node]), node);
  }

  [[nodiscard]] bool may_be(const std::string& cell) const {
    return by_name_.contains(lower_case(cell)) || is_number(cell);
  }

  [[nodiscard]] std::uint32_t operator()(const char* column, const std::string& cell) const {
    for (const std::string& name : {cell, lower_case(cell)})
      if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
    const double number = takes_numbers_ ? parse_number(cell).value_or(-1) : -1;
    if (number >= 0 && number < static_cast<double>(count_) && number == std::floor(number))
      return static_cast<std::uint32_t>(number);
    std::vector<std::string> forms;
    if (takes_numbers_) forms.push_back(fmt::format("a node's number from 0 to {}", count_ - 1));
    if (!by_name_.empty()) forms.emplace_back("a host's name");
    refuse("{}: expected {}, got {}", column, listed(forms), excerpt(cell));
  }

 private:
  std::size_t count_;
  std::unordered_map<std::string, std::uint32_t> by_name_;
  bool takes_numbers_ = true;
};

Stream stream_in(const Cells& row, const Layout& layout, const Nodes& nodes) {
  if (row.size() <= std::max({layout.source, layout.destination, layout.weight.value_or(0)}) ||
      row.size() > layout.width)
    refuse("expected source,destination,weight, got {}", excerpt(fmt::format("{}", fmt::join(row, ","))));
  const double weight =
      layout.weight ? read_at("weight", [&] { return parse_quantity(row[*layout.weight], Unit::ratio); }) : 1;
  if (weight < 0 || weight > 1e100)
    refuse("weight: expected a number from 0 to 1e100, got {}", excerpt(row[*layout.weight]));
  return {nodes("source", row[layout.source]), nodes("destination", row[layout.destination]), weight};
}

}  // namespace

std::vector<Stream> read_traffic_matrix(const Path& file, std::size_t nodes, const std::vector<std::string>& names) {
  check_size(file, largest_file);
  const Nodes known(nodes, names);
  CsvReader reader(file);
  std::optional<Layout> layout;
  std::vector<Stream> streams;
  for (Cells row; reader.next(row);) {
    reader.at_row([&] {
      if (const auto header = streams.empty() ? layout_in_header(row) : std::nullopt) {
        layout = header;
        return;
      }
      // What comes before the header, or the first row with a node in it, is a title.
      if (!layout && (known.may_be(row[0]) || (row.size() == 3 && known.may_be(row[1])))) layout.emplace();
      if (layout) streams.push_back(stream_in(row, *layout, known));
    });
  }
  std::erase_if(streams, [](const Stream& stream) { return stream.weight < 1e-100; });
  if (std::ranges::all_of(streams, [](const Stream& stream) { return stream.from == stream.to; }))
    refuse("{}: has no row of source,destination,weight in which one node sends to another", file.string());
  return streams;
}

}  // namespace weft
