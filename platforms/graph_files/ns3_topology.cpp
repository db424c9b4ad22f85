// The `topology.txt` of the RDMA ns-3 of Li et al. (HPCC, 2019): the counts of nodes, switches and links, then the
// switches' numbers, and then for each link its ends, rate, delay and chance of loss. The other nodes are hosts.

#include "core/input_file.hpp"
#include "core/line_words.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"
#include "platforms/graph_files/link_columns.hpp"

namespace weft {
namespace {

class Ns3Reader {
 public:
  void read(std::string_view line, std::size_t number) {
    const std::vector<std::string_view> all = words_of(line);
    LineWords words(all);
    if (file_.nodes.empty()) {
      if (all.empty() || !is_whole_number(all[0])) return expect_title(line);
      read_counts(words);
    }
    while (switches_left_ > 0 && !words.is_at_end()) read_switch(words);
    if (words.is_at_end()) return;
    if (file_.links.size() < links_)
      read_link(words, number);
    else if (is_whole_number(all[0]))
      ++further_rows_;
  }

  GraphFile finish() {
    if (file_.nodes.empty()) refuse("has no line with the counts of nodes, switches and links");
    if (file_.links.size() < links_)
      refuse("has {}, and its first line says {}", count_of(file_.links.size(), "link"), links_);
    if (further_rows_ > 0)
      file_.remarks.push_back(
          fmt::format("as in ns-3, its first line's count leaves out {}", count_of(further_rows_, "further row")));
    return std::move(file_);
  }

 private:
  void read_counts(LineWords& words) {
    const auto nodes =
        words.integer("a count of nodes", 1, static_cast<std::int64_t>(most_named_hosts + most_irregular_switches));
    switches_left_ = words.integer("a count of switches", 1, nodes);
    links_ = words.index("a count of links", static_cast<std::size_t>(2 * most_named_cables));
    for (std::int64_t node = 0; node < nodes; ++node) file_.add_node({std::to_string(node), true});
  }

  void read_switch(LineWords& words) {
    GraphFile::Node& node = file_.nodes[words.index("a switch's number", file_.nodes.size())];
    if (!std::exchange(node.is_host, false)) refuse("switch {} is given twice", node.name);
    --switches_left_;
  }

  void read_link(LineWords& words, std::size_t line) {
    const std::uint32_t a = words.index("a node", file_.nodes.size());
    const std::uint32_t b = words.index("a node", file_.nodes.size());
    const Cells speed{std::string(words.word("a rate")), std::string(words.word("a delay"))};
    GraphFile::Link link = LinkColumns::from(0).link_in(speed, a, b, line);
    if (!words.is_at_end()) link.loss = words.amount("a chance of loss");
    if (link.loss >= 1) refuse("expected a chance of loss below 1");
    file_.add_link(link);
    words.expect_end();
  }

  GraphFile file_;
  std::int64_t switches_left_ = 0;
  std::size_t links_ = 0;
  std::size_t further_rows_ = 0;
};

}  // namespace

GraphFile read_ns3_topology(const GraphSettings& settings) {
  Ns3Reader reader;
  for_each_line(settings.file, [&](std::string_view line, std::size_t number) { reader.read(line, number); });
  return read_at(settings.file, [&] { return reader.finish(); });
}

}  // namespace weft
