#include "platforms/graph_files/formats.hpp"

#include <array>

#include <fnmatch.h>

#include "core/host_list.hpp"
#include "core/input_file.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_file = 500'000'000;

struct Format {
  const char* in_words;
  GraphFile (*read)(const GraphSettings&);
};

/// In the order of `GraphFormat`, from `csv` on.
constexpr std::array formats{Format{"a table of links", read_link_table},
                             Format{"GraphML", read_graphml_links},
                             Format{"BookSim's anynet", read_anynet},
                             Format{"ns-3's topology", read_ns3_topology},
                             Format{"Netbench's topology", read_netbench_topology},
                             Format{"htsim's topology", read_htsim_topology},
                             Format{"ibnetdiscover's output", read_ibnetdiscover},
                             Format{"Slurm's topology.conf", read_slurm_topology}};

const Format& facts_of(GraphFormat format) { return formats.at(static_cast<std::size_t>(format) - 1); }

std::optional<GraphFormat> format_shown_by(std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  if (words.empty()) return {};
  const std::string_view key = line.find('=') == std::string_view::npos ? "" : line.substr(0, line.find('='));
  if (is_one_of(key, {"|V|", "|E|"})) return GraphFormat::netbench;
  if (is_one_of(key, {"SwitchName", "BlockName"})) return GraphFormat::slurm;
  if (words.size() == 2 && is_one_of(words[0], {"Podsize", "Tiers"}) && is_whole_number(words[1]))
    return GraphFormat::htsim;
  if (is_one_of(key, {"vendid"}) ||
      (line.starts_with('[') && words.size() > 1 && line.find("\"[") != std::string_view::npos))
    return GraphFormat::ibnetdiscover;
  if (line.starts_with("<?xml") || line.starts_with("<graphml")) return GraphFormat::graphml;
  return {};
}

/// Three counts, and further down a row of five with a bandwidth. No table of links has both.
bool is_ns3(const std::vector<std::string>& lines) {
  bool has_counts = false;
  for (const std::string& line : lines) {
    const std::vector<std::string_view> words = words_of(line);
    const bool is_link = words.size() == 5 && is_whole_number(words[0]) && !parse_number(words[2]);
    if (is_link) return has_counts;
    if (!has_counts && words.size() == 3) has_counts = std::ranges::all_of(words, is_whole_number);
  }
  return false;
}

/// `patterns` are names, with `*` and `?` as in a shell and ranges as in Slurm.
std::vector<bool> nodes_matching(const GraphFile& file, const char* key, const std::string& patterns) {
  std::unordered_map<std::string, std::size_t> numbers;
  for (std::size_t node = 0; node < file.nodes.size(); ++node) numbers.emplace(folded(file.nodes[node].name), node);
  std::vector<bool> chosen(file.nodes.size());
  // YAML takes the brackets off `[0-15]`.
  const std::string list = patterns.empty() || patterns.find_first_not_of("0123456789-, ") != std::string::npos
                               ? patterns
                               : '[' + patterns + ']';
  try {
    for (const std::string& pattern :
         numbers.contains(folded(patterns)) ? std::vector{patterns} : expand_host_list(list)) {
      const auto named = numbers.find(folded(pattern));
      bool is_found = named != numbers.end();
      if (is_found) chosen[named->second] = true;
      for (std::size_t node = 0; node < chosen.size() && named == numbers.end(); ++node)
        if (fnmatch(pattern.c_str(), file.nodes[node].name.c_str(), FNM_CASEFOLD) == 0) chosen[node] = is_found = true;
      if (!is_found)
        refuse("{} matches no node; it takes *, ? and ranges such as [0-15], and the first node is {}",
               excerpt(pattern), excerpt(file.nodes.front().name));
    }
  } catch (const InputError& error) {
    throw InputError(key, error.what());
  }
  return chosen;
}

void place_hosts(GraphFile& file, const GraphSettings& settings) {
  if (settings.hosts_on.empty() && settings.host_nodes.empty()) return;
  const std::vector<bool> has_hosts = nodes_matching(file, "topology.hosts_on", settings.hosts_on);
  const std::vector<bool> is_host = nodes_matching(file, "topology.host_nodes", settings.host_nodes);
  for (std::size_t index = 0; index < file.nodes.size(); ++index) {
    GraphFile::Node& node = file.nodes[index];
    node.is_host = node.is_host || is_host[index];
    if (node.is_host && has_hosts[index])
      throw InputError("topology.hosts_on", fmt::format("{} is a host, and no switch", excerpt(node.name)));
    node.hosts = has_hosts[index] ? settings.hosts_per_switch : 0;
  }
}

}  // namespace

GraphFormat format_of(const GraphSettings& settings) {
  if (settings.format != GraphFormat::evident) return settings.format;
  if (is_one_of(Path(settings.file).extension().string(), {".graphml", ".xml"})) return GraphFormat::graphml;
  const std::vector<std::string> lines = first_lines(settings.file);
  for (const std::string& line : lines)
    if (const auto format = format_shown_by(line)) return *format;
  if (!lines.empty() &&
      (lines[0].starts_with('{') || lines[0].starts_with("[{") || lines[0].starts_with("[[") || lines[0] == "["))
    refuse("{}: is JSON, which weft does not read; save the graph as GraphML, or as rows of from,to", settings.file);
  return is_ns3(lines) ? GraphFormat::ns3 : GraphFormat::csv;
}

GraphFile read_graph_file(const GraphSettings& settings) {
  check_size(settings.file, largest_file);
  GraphFile file = facts_of(format_of(settings)).read(settings);
  if (file.nodes.empty()) refuse("{}: has no switch", settings.file);
  place_hosts(file, settings);
  return file;
}

std::string graph_summary(const GraphSettings& settings) {
  const GraphFile file = read_graph_file(settings);
  const auto own_hosts = static_cast<std::size_t>(std::ranges::count_if(file.nodes, &GraphFile::Node::is_host));
  std::size_t added_hosts = 0;
  for (const GraphFile::Node& node : file.nodes) added_hosts += node.hosts;
  std::string text = fmt::format("{} as {}: {}, {} and {}", settings.file, facts_of(format_of(settings)).in_words,
                                 count_of(own_hosts + added_hosts, "host"),
                                 count_of(file.nodes.size() - own_hosts, "switch", "switches"),
                                 count_of(file.links.size() + added_hosts, "cable"));
  if (added_hosts == 0 && settings.hosts_per_switch > 1) text += "; topology.hosts_per_switch adds no host to those";
  const auto without =
      static_cast<std::size_t>(std::ranges::count_if(file.links, [](const auto& link) { return !link.bandwidth; }));
  if (without > 0 && without < file.links.size())
    text += fmt::format("; it gives no bandwidth for {}, so the scenario's holds there", count_of(without, "link"));
  for (const std::string& remark : file.remarks) text += "; " + remark;
  return text;
}

}  // namespace weft
