// The `.topology` of Kassing et al.'s Netbench: the counts `|V|` and `|E|`, the sets `ToRs`, `Servers` and `Switches`,
// and then a row for each way of each link.

#include <map>

#include "core/input_file.hpp"
#include "core/line_words.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"

namespace weft {
namespace {

using NodeSet = std::vector<bool>;

class NetbenchReader {
 public:
  void read(std::string_view line, std::size_t number) {
    if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
      return read_key(trimmed(line.substr(0, equals)), line.substr(equals + 1));
    if (file_.nodes.empty()) return;
    const std::vector<std::string_view> all = words_of(line);
    LineWords words(all);
    const std::uint32_t a = words.index("a node", file_.nodes.size());
    file_.add_link({a, words.index("a node", file_.nodes.size()), number});
    words.expect_end();
  }

  GraphFile finish(const GraphSettings& settings) {
    if (!rows_ || !sets_.contains("tors") || !sets_.contains("servers"))
      refuse("{}: expected the lines |V|=, |E|=, ToRs= and Servers=", settings.file);
    if (file_.links.size() != *rows_)
      refuse("{}: has {}, and |E| is {}", settings.file, count_of(file_.links.size(), "row"), *rows_);
    file_.pair_ways(settings.links_listed, settings.file);
    std::vector<std::size_t> links(file_.nodes.size());
    for (const GraphFile::Link& link : file_.links)
      for (const std::uint32_t end : {link.a, link.b}) ++links[end];
    const NodeSet& tors = sets_["tors"];
    // Without servers, Netbench puts them on the ToRs.
    const NodeSet& servers = std::ranges::count(sets_["servers"], true) > 0 ? sets_["servers"] : tors;
    for (std::size_t index = 0; index < links.size(); ++index) {
      GraphFile::Node& node = file_.nodes[index];
      node.is_host = servers[index] && !tors[index] && links[index] == 1;
      node.hosts = servers[index] && !node.is_host ? settings.hosts_per_switch : 0;
    }
    return std::move(file_);
  }

 private:
  void read_key(std::string_view key, std::string_view value) {
    const std::string spaced = replaced(replaced(value, "(", " "), ")", " ");
    const std::vector<std::string_view> all = words_of(spaced);
    LineWords words(all);
    if (is_one_of(key, {"|V|"}) && file_.nodes.empty()) {
      const auto count = words.integer("a count of nodes", 1, static_cast<std::int64_t>(most_named_hosts));
      for (std::int64_t node = 0; node < count; ++node) file_.add_node({std::to_string(node)});
    } else if (is_one_of(key, {"|E|"})) {
      rows_ = words.index("a count of rows", static_cast<std::size_t>(2 * most_named_cables));
    } else if (is_one_of(key, {"ToRs", "Servers", "Switches"})) {
      if (file_.nodes.empty()) refuse("expected |V| before {}", key);
      sets_[lower_case(key)] = set_in(words);
    } else if (is_one_of(key, {"AutoExtended"})) {
      words.word("true or false");  // It only tells how the file was made.
    } else {
      refuse("expected |V| once, |E|, ToRs, Servers or Switches, got {}", excerpt(key));
    }
    words.expect_end();
  }

  [[nodiscard]] NodeSet set_in(LineWords& words) const {
    NodeSet set(file_.nodes.size());
    if (words.skip("incl_range")) {
      const std::uint32_t first = words.index("a node", set.size());
      for (std::uint32_t node = first, last = words.index("a node", set.size()); node <= last; ++node) set[node] = true;
    } else if (words.skip("set")) {
      while (!words.is_at_end()) set[words.index("a node", set.size())] = true;
    } else {
      refuse("expected set(…) or incl_range(first,last)");
    }
    return set;
  }

  GraphFile file_;
  std::optional<std::size_t> rows_;
  std::map<std::string, NodeSet> sets_;
};

}  // namespace

GraphFile read_netbench_topology(const GraphSettings& settings) {
  NetbenchReader reader;
  for_each_line(settings.file, [&](std::string_view line, std::size_t number) { reader.read(line, number); });
  return reader.finish(settings);
}

}  // namespace weft
