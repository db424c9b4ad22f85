// Slurm's `topology.conf` for its tree plugin: `SwitchName=leaf1 Nodes=node[01-16]`, `SwitchName=top
// Switches=leaf[1-4]`.

#include <set>
#include <sstream>

#include "core/host_list.hpp"
#include "core/input_file.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"

namespace weft {
namespace {

class SlurmReader {
 public:
  explicit SlurmReader(const std::string& ignored)
      : ignores_speeds_(lower_case(ignored).find("linkspeed") != std::string::npos) {}

  void read(std::string_view line, std::size_t number) {
    text_ += trimmed(line.substr(0, line.find('#')));
    if (text_.ends_with('\\')) return text_.pop_back();
    const std::string whole = replaced(replaced(std::exchange(text_, ""), " =", "="), "= ", "=");
    if (file_.nodes.empty() && whole.find('=') == std::string::npos) return;
    std::optional<std::uint32_t> at;
    bool is_above_leaves = false;
    std::istringstream words(replaced(whole, ", ", ","));
    for (std::string word; words >> word;) {
      const std::string key = word.substr(0, word.find('='));
      const std::string value = replaced(word.substr(word.find('=') + 1), "\"", "");
      if (same_name(key, "SwitchName") && !at) {
        at = file_.node_named(value);
        if (!defined_.insert(*at).second) refuse("the switch {} is given twice", excerpt(value));
      } else if (same_name(key, "Level") || (same_name(key, "Nodes") && is_above_leaves)) {
        // `scontrol show topology` lists all nodes under each switch.
        is_above_leaves = value != "0";
      } else if (at && is_one_of(key, {"Nodes", "Switches"})) {
        for (const std::string& name : expand_host_list(value)) join(*at, name, same_name(key, "Nodes"), number);
      } else if (at && same_name(key, "LinkSpeed")) {
        speeds_.insert(value);
        if (speeds_.size() > 1 && !ignores_speeds_)
          refuse(
              "LinkSpeed differs between switches, and has no unit; list it under topology.ignore_columns, or give a "
              "table of links");
      } else {
        refuse("expected SwitchName, and then Nodes or Switches, got {}", excerpt(key));
      }
    }
  }

  GraphFile finish(const std::string& file_name) {
    for (const GraphFile::Link& link : file_.links)
      if (file_.nodes[link.a].is_host == defined_.contains(link.a))
        refuse("{}:{}: {} {}", file_name, link.line, excerpt(file_.nodes[link.a].name),
               defined_.contains(link.a) ? "is both a node and a switch" : "has no line SwitchName of its own");
    file_.sort_nodes();
    file_.remarks.emplace_back(
        "it lists no cables or speeds, so each switch has one link of link.bandwidth to each above it");
    return std::move(file_);
  }

 private:
  void join(std::uint32_t above, const std::string& name, bool is_host, std::size_t line) {
    const std::uint32_t below = file_.node_named(name);
    if (is_host) file_.nodes[below].is_host = true;
    file_.add_link({below, above, line});
  }

  bool ignores_speeds_;
  GraphFile file_;
  std::string text_;  ///< Of a line that a backslash continues.
  std::set<std::uint32_t> defined_;
  std::set<std::string> speeds_;
};

}  // namespace

GraphFile read_slurm_topology(const GraphSettings& settings) {
  SlurmReader reader(settings.ignored_columns);
  for_each_line(settings.file, [&](std::string_view line, std::size_t number) { reader.read(line, number); });
  return reader.finish(settings.file);
}

}  // namespace weft
