#include "platforms/graph_files/graph_file.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {

std::uint32_t GraphFile::add_node(Node node) {
  if (static_cast<double>(nodes.size()) >= most_named_hosts + most_irregular_switches)
    refuse("passes the limits of {} hosts and {} switches", most_named_hosts, most_irregular_switches);
  nodes.push_back(std::move(node));
  return static_cast<std::uint32_t>(nodes.size() - 1);
}

void GraphFile::add_link(const Link& link) {
  if (link.a == link.b) refuse("joins {} to itself", excerpt(nodes[link.a].name));
  if (static_cast<double>(links.size()) >= 2 * most_named_cables)
    refuse("passes the limit of {:.0f} links", most_named_cables);
  links.push_back(link);
}

std::uint32_t GraphFile::node_named(std::string_view name) {
  const auto [entry, is_new] = numbers_.try_emplace(folded(trimmed(name)), nodes.size());
  if (is_new) add_node({std::string(trimmed(name))});
  return entry->second;
}

void GraphFile::sort_nodes() {
  std::vector<std::uint32_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return strverscmp(nodes[a].name.c_str(), nodes[b].name.c_str()) < 0;
  });
  std::vector<std::uint32_t> places(nodes.size());
  std::vector<Node> sorted;
  for (const std::uint32_t node : order) {
    places[node] = static_cast<std::uint32_t>(sorted.size());
    sorted.push_back(nodes[node]);
  }
  nodes = std::move(sorted);
  for (Link& link : links) std::tie(link.a, link.b) = std::pair(places[link.a], places[link.b]);
  for (auto& entry : numbers_) entry.second = places[entry.second];
}

std::vector<std::size_t> GraphFile::reverses() const {
  std::vector<std::size_t> reverse(links.size());
  std::iota(reverse.begin(), reverse.end(), 0);
  // Of parallel links, those of one bandwidth go together first.
  for (const bool by_bandwidth : {true, false}) {
    std::multimap<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, BytesPerSecond>, std::size_t> waiting;
    for (std::size_t index = 0; index < links.size(); ++index) {
      if (reverse[index] != index) continue;
      const Link& link = links[index];
      const BytesPerSecond bandwidth = by_bandwidth ? link.bandwidth.value_or(0) : 0;
      if (const auto back = waiting.extract({link.b, link.a, link.ports, bandwidth}))
        std::swap(reverse[index], reverse[back.mapped()]);
      else
        waiting.emplace(std::tuple(link.a, link.b, link.ports, bandwidth), index);
    }
  }
  return reverse;
}

bool GraphFile::mixes_ways() const {
  const std::vector<std::size_t> reverse = reverses();
  std::size_t lone = 0;
  for (std::size_t index = 0; index < links.size(); ++index) lone += reverse[index] == index ? 1U : 0U;
  return lone > 0 && lone < links.size();
}

void GraphFile::pair_ways(LinksListed listed, const std::string& file) {
  if (listed == LinksListed::once) return;
  const std::vector<std::size_t> reverse = reverses();
  const auto in_words = [&](const Link& link) {
    return fmt::format("{} to {}", excerpt(nodes[link.a].name), excerpt(nodes[link.b].name));
  };
  std::vector<Link> paired;
  const Link* lone = nullptr;
  const Link* twin = nullptr;
  for (std::size_t index = 0; index < links.size(); ++index) {
    if (reverse[index] < index) continue;
    const Link& link = links[index];
    const Link& back = links[reverse[index]];
    if (back.bandwidth != link.bandwidth)
      refuse(
          "{}:{}: {} has another bandwidth than its reverse in line {}, and a link has one for both ways; if they "
          "are two links, set topology.links_listed: once",
          file, back.line, in_words(back), link.line);
    const Link*& first = &back == &link ? lone : twin;
    if (first == nullptr) first = &link;
    paired.push_back(link);
    paired.back().latency_back = back.latency;
  }
  if (lone != nullptr && twin != nullptr && listed == LinksListed::evident)
    refuse(
        "{}:{}: {} has no reverse, and {} in line {} has; set topology.links_listed to `each-way` if a row and its "
        "reverse are one link, or to `once` if they are two",
        file, lone->line, in_words(*lone), in_words(*twin), twin->line);
  links = std::move(paired);
}

}  // namespace weft
