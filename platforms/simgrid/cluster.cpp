#include "platforms/simgrid/cluster.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include <boost/algorithm/string/split.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t most_hosts = 1'000'000;

using Numbers = std::vector<std::size_t>;

std::vector<std::string> split(std::string_view text, char mark) {
  std::vector<std::string> parts;
  boost::split(parts, text, [mark](char c) { return c == mark; });
  return parts;
}

/// "1,2;3" as {{1, 2}, {3}}. Nothing if any part is not a whole number.
std::vector<Numbers> number_lists(std::string_view text, char between_lists, char between_numbers) {
  std::vector<Numbers> lists;
  for (const std::string& list : split(text, between_lists)) {
    lists.emplace_back();
    for (const std::string_view digits : split(list, between_numbers)) {
      int number = 0;
      const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
      if (error != std::errc{} || end != digits.end() || number < 0) return {};
      lists.back().push_back(static_cast<std::size_t>(number));
    }
  }
  return lists;
}

double product(const Numbers& factors) {
  return std::accumulate(factors.begin(), factors.end(), 1.0,
                         [](double so_far, std::size_t factor) { return so_far * static_cast<double>(factor); });
}

bool has_lengths(const std::vector<Numbers>& lists, const Numbers& lengths) {
  return std::ranges::equal(lists, lengths, {}, &Numbers::size) &&
         std::ranges::none_of(lists, [](const Numbers& list) { return product(list) == 0; });
}

/// The hosts for which the topology has places.
double places_in(const Cluster& cluster, std::string_view typed) {
  const std::vector<Numbers>& lists = cluster.parameters;
  const auto expect = [&](const Numbers& lengths, const char* form) {
    if (!has_lengths(lists, lengths)) refuse("topo_parameters: expected {}, got {}", form, excerpt(typed));
  };
  if (cluster.layout == Cluster::Layout::torus) {
    expect({lists.empty() ? 1 : lists[0].size()}, "the size of each dimension, as in 4,4,2");
    return product(lists[0]);
  }
  if (cluster.layout == Cluster::Layout::fat_tree) {
    const std::size_t levels = lists.empty() ? 1 : lists[0][0];
    expect({1, levels, levels, levels},
           "the levels, then each one's children, parents and cables, as in 2;4,4;1,2;1,1");
    return product(lists[1]);
  }
  expect({2, 2, 2, 1}, "groups, chassis and routers, each with its links, and then hosts, as in 3,4;4,3;5,1;2");
  if (lists[0][0] > lists[2][0])
    refuse("topo_parameters: SimGrid cannot build a dragonfly with more groups ({}) than routers in a chassis ({})",
           lists[0][0], lists[2][0]);
  return product({lists[0][0], lists[1][0], lists[2][0], lists[3][0]});
}

}  // namespace

std::size_t count_radical(std::string_view radical) {
  const std::vector<Numbers> ranges = number_lists(radical, ',', '-');
  const auto is_range = [](const Numbers& ends) { return ends.size() <= 2 && ends.front() <= ends.back(); };
  if (ranges.empty() || !std::ranges::all_of(ranges, is_range))
    refuse("radical: expected numbers and rising ranges, as in 0-3,8, got {}", excerpt(radical));
  std::size_t count = 0;
  for (const Numbers& ends : ranges) count += ends.back() - ends.front() + 1;
  if (count > most_hosts) refuse("radical: numbers {} hosts, and the limit is {}", count, most_hosts);
  return count;
}

Cluster::Cluster(const pugi::xml_node& element)
    : id(element.attribute("id").value()),
      hosts(count_radical(element.attribute("radical").value())),
      has_fat_pipes(same_name(element.attribute("sharing_policy").value(), "FATPIPE")),
      has_limiters(*element.attribute("limiter_link").value() != '\0') {
  const std::string_view topology = element.attribute("topology").value();
  if (topology == "TORUS") layout = Layout::torus;
  if (topology == "FAT_TREE") layout = Layout::fat_tree;
  if (topology == "DRAGONFLY") layout = Layout::dragonfly;
  const std::string_view typed = element.attribute("topo_parameters").value();
  if (topology.empty() && !typed.empty())
    refuse("topo_parameters: has no effect without a `topology` of TORUS, FAT_TREE or DRAGONFLY");
  if (layout == Layout::flat) return;
  parameters = number_lists(typed, ';', ',');
  if (const double places = places_in(*this, typed); places != static_cast<double>(hosts))
    refuse("radical: numbers {} hosts, and topo_parameters has places for {}", hosts, places);
}

std::size_t Cluster::fat_tree_links() const {
  std::size_t links = 0;
  std::size_t on_level = hosts;
  for (std::size_t level = 0; level < parameters[0][0]; ++level) {
    const std::size_t children = parameters[1][level];
    const std::size_t parents = parameters[2][level];
    links += on_level * parents * parameters[3][level];
    on_level = on_level / children * parents;
  }
  return links;
}

}  // namespace weft
