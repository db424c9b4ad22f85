// A line names a router or a node, and then what it is joined to, each with an optional latency in cycles:
// `router 0 node 0 node 1 router 1 10`. Between routers that latency holds one way, and the other has 1 unless given.

#include <map>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"

namespace weft {
namespace {

struct Entry {
  bool is_router;
  std::uint32_t number;
  double cycles = 1;
};

std::uint32_t whole_number(std::string_view word) {
  const double number = parse_number(word).value_or(-1);
  if (number < 0 || number > 1e9 || number != std::floor(number))
    refuse("expected a whole number, got {}", excerpt(word));
  return static_cast<std::uint32_t>(number);
}

std::vector<Entry> entries_in(std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < words.size();) {
    if (!is_one_of(words[i], {"router", "node"}) || i + 1 == words.size())
      refuse("expected `router` or `node` and a number, got {}", excerpt(words[i]));
    entries.push_back({is_one_of(words[i], {"router"}), whole_number(words[i + 1])});
    i += 2;
    if (i < words.size() && parse_number(words[i])) entries.back().cycles = whole_number(words[i++]);
  }
  return entries;
}

struct Listing {
  void join(const Entry& head, const Entry& other) {
    if (head.is_router && other.is_router) {
      if (head.number == other.number) refuse("joins router {} to itself", head.number);
      cycles[{head.number, other.number}] = other.cycles;
      cycles.try_emplace({other.number, head.number}, 1);
    } else if (head.is_router || other.is_router) {
      const auto [router, node] =
          head.is_router ? std::pair(head.number, other.number) : std::pair(other.number, head.number);
      if (nodes.contains(node) && nodes[node].first != router) refuse("joins node {} to a second router", node);
      nodes[node] = {router, other.cycles};
    } else {
      refuse("joins two nodes");
    }
    for (const Entry& end : {head, other})
      if (end.is_router) routers.try_emplace(end.number);
  }

  std::map<std::uint32_t, std::uint32_t> routers;                    ///< Each one's place among the switches.
  std::map<std::uint32_t, std::pair<std::uint32_t, double>> nodes;   ///< Each one's router and latency.
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> cycles;  ///< From one router to another.
};

}  // namespace

GraphFile read_anynet(const GraphSettings& settings) {
  Listing listing;
  LineReader lines(settings.file);
  for (std::string_view line; lines.next(line);) {
    read_at(lines.place(), [&] {
      const std::vector<Entry> entries = entries_in(line.substr(0, line.find("//")));
      for (std::size_t i = 1; i < entries.size(); ++i) listing.join(entries[0], entries[i]);
    });
  }
  GraphFile file;
  for (auto& [number, place] : listing.routers) place = file.add_node({fmt::format("router {}", number)});
  const Seconds unit = settings.link.latency;
  for (const auto& [number, home] : listing.nodes)
    file.add_link({file.add_node({"", true}), listing.routers[home.first], 0, {}, home.second * unit});
  for (const auto& [ends, cycles] : listing.cycles)
    if (const auto [a, b] = ends; a < b)
      file.add_link({listing.routers[a], listing.routers[b], 0, {}, cycles * unit, listing.cycles.at({b, a}) * unit});
  return file;
}

}  // namespace weft
