#include "platforms/topologies/graph_file.hpp"

#include <map>
#include <numeric>
#include <set>

#include "core/column_names.hpp"
#include "core/text.hpp"
#include "platforms/graphml.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_table = 500'000'000;
constexpr double most_hosts_per_switch = 4096;

/// `unit` is the one that the column's name gives. A bare number without one could be anything.
double link_value(std::string_view text, const std::string& unit, Unit kind, double usual) {
  const char* name = kind == Unit::seconds ? "latency" : "bandwidth";
  if (trimmed(text).empty()) return usual;
  const auto bare = parse_number(text);
  if (bare && *bare != 0 && unit.empty())
    refuse("{}: {} needs a unit, as in {}, in the cell or in the column's name", name, excerpt(text),
           kind == Unit::seconds ? "50 ns" : "400 Gb/s");
  const double value =
      read_at(name, [&] { return parse_quantity(std::string(text) + (bare ? " " + unit : ""), kind); });
  if (value < 0 || (value == 0 && kind != Unit::seconds)) refuse("{}: {} is too low", name, excerpt(text));
  return value;
}

class LinkTable {
 public:
  explicit LinkTable(const TopologySettings& settings) : settings_(&settings), reader_(settings.file) {}

  GraphFile read() {
    for (Cells row; reader_.next(row);) {
      if (file_.links.empty() && (take_header(row) || row.size() == 1)) continue;
      if (file_.links.empty() && !has_header_) take_header(reader_.comment_above());
      reader_.at_row([&] { add_link(row); });
    }
    refuse_unknown_header();
    sort_numbered_switches();
    for (std::uint32_t at = 0; at < file_.switches.size(); ++at)
      file_.hosts.insert(file_.hosts.end(), settings_->hosts_per_switch, {at, settings_->host_link});
    return std::move(file_);
  }

 private:
  struct Column {
    std::optional<std::size_t> index;
    std::string unit{};
  };

  bool take_header(const Cells& row) {
    ColumnNames names(row);
    const auto from = names.take({"from", "source", "src"});
    const auto to = names.take({"to", "target", "destination", "dest", "dst"});
    if (!from || !to) return false;
    from_ = *from;
    to_ = *to;
    const auto column = [&](Names words, Unit kind) {
      const auto index = names.take(words);
      return Column{index, index ? names.unit(*index, kind) : ""};
    };
    bandwidth_ = column({"bandwidth", "bw", "speed", "capacity", "rate"}, Unit::bytes_per_second);
    latency_ = column({"latency", "delay", "lat"}, Unit::seconds);
    return has_header_ = true;
  }

  std::uint32_t switch_named(std::string_view typed) {
    if (trimmed(typed).empty()) refuse("expected a link: from,to[,bandwidth,latency]");
    const auto [entry, is_new] = numbers_.try_emplace(lower_case(trimmed(typed)), file_.switches.size());
    if (is_new) file_.switches.emplace_back(trimmed(typed));
    return entry->second;
  }

  void add_link(const Cells& row) {
    const auto cell = [&](std::optional<std::size_t> index) { return index && *index < row.size() ? row[*index] : ""; };
    if (!has_header_ && row.size() > 4) refuse("expected from,to[,bandwidth,latency], got {} cells", row.size());
    const std::uint32_t a = switch_named(cell(from_));
    const std::uint32_t b = switch_named(cell(to_));
    if (a == b) refuse("joins {} to itself", excerpt(cell(from_)));
    if (file_.links.empty()) first_place_ = reader_.place();
    if (static_cast<double>(file_.links.size()) >= 2 * most_named_cables)
      refuse("passes the limit of {:.0f} links", most_named_cables);
    file_.links.push_back(
        {a,
         b,
         {link_value(cell(bandwidth_.index), bandwidth_.unit, Unit::bytes_per_second, settings_->link.bandwidth),
          link_value(cell(latency_.index), latency_.unit, Unit::seconds, settings_->link.latency)}});
  }

  /// Such a header has been read as a link between two switches that have no other.
  void refuse_unknown_header() const {
    const auto touches_first = [](const GraphFile::Link& link) { return link.a < 2 || link.b < 2; };
    if (!has_header_ && file_.links.size() > 1 && std::ranges::count_if(file_.links, touches_first) == 1)
      refuse("{}: {} and {} are in no other row; if they name the columns, call those `from` and `to`", first_place_,
             excerpt(file_.switches[0]), excerpt(file_.switches[1]));
  }

  void sort_numbered_switches() {
    std::multimap<double, std::uint32_t> sorted;
    for (std::uint32_t at = 0; at < file_.switches.size(); ++at) {
      if (file_.switches[at].find_first_not_of("0123456789") != std::string::npos) return;
      sorted.emplace(parse_number(file_.switches[at]).value_or(0), at);
    }
    std::vector<std::uint32_t> places(sorted.size());
    std::vector<std::string> names;
    for (const auto& [number, at] : sorted) {
      places[at] = static_cast<std::uint32_t>(names.size());
      names.push_back(file_.switches[at]);
    }
    file_.switches = std::move(names);
    for (GraphFile::Link& link : file_.links) std::tie(link.a, link.b) = std::pair(places[link.a], places[link.b]);
  }

  const TopologySettings* settings_;
  CsvReader reader_;
  bool has_header_ = false;
  std::size_t from_ = 0;
  std::size_t to_ = 1;
  Column bandwidth_{2};
  Column latency_{3};
  std::string first_place_;
  std::map<std::string, std::uint32_t> numbers_;
  GraphFile file_;
};

/// A file that lists every link once each way means full-duplex links, and not two of each.
GraphFile with_ways_paired(GraphFile file) {
  using Ends = std::tuple<std::uint32_t, std::uint32_t, BytesPerSecond>;
  std::multimap<Ends, Seconds> ways_back;
  std::vector<GraphFile::Link> paired;
  for (const GraphFile::Link& link : file.links)
    if (link.a > link.b) ways_back.emplace(Ends{link.b, link.a, link.speed.bandwidth}, link.speed.latency);
  for (GraphFile::Link link : file.links) {
    if (link.a > link.b) continue;
    const auto back = ways_back.find({link.a, link.b, link.speed.bandwidth});
    if (back == ways_back.end()) return file;
    link.latency_back = back->second;
    paired.push_back(link);
    ways_back.erase(back);
  }
  if (ways_back.empty()) file.links = std::move(paired);
  return file;
}

double graphml_value(const Graphml::Element& edge, Names words, Unit kind, double usual) {
  for (const auto& [name, text] : edge.attributes)
    if (ColumnNames({name}).has_word(0, words)) return link_value(text, ColumnNames({name}).unit(0, kind), kind, usual);
  return usual;
}

std::size_t hosts_on(const Graphml::Element& node, std::size_t usual) {
  const std::string* given = node.attribute({"hosts"});
  if (given == nullptr) return usual;
  const double count = parse_number(*given).value_or(-1);
  if (count < 0 || count > most_hosts_per_switch || count != std::floor(count))
    refuse("hosts: expected a whole number from 0 to {}, got {}", most_hosts_per_switch, excerpt(*given));
  return static_cast<std::size_t>(count);
}

}  // namespace

GraphFile read_link_table(const TopologySettings& settings) {
  check_size(settings.file, largest_table);
  return with_ways_paired(LinkTable(settings).read());
}

GraphFile read_graphml_links(const TopologySettings& settings) {
  const Graphml graph(settings.file);
  GraphFile file;
  for (const Graphml::Element& node : graph.nodes) {
    const std::size_t hosts = read_at(graph.place(node), [&] { return hosts_on(node, settings.hosts_per_switch); });
    if (static_cast<double>(file.hosts.size()) <= most_named_hosts)
      file.hosts.insert(file.hosts.end(), hosts,
                        {static_cast<std::uint32_t>(file.switches.size()), settings.host_link});
    const std::string* label = node.attribute({"label", "name"});
    file.switches.push_back(label != nullptr && !label->empty() ? *label : node.xml.attribute("id").value());
  }
  for (const Graphml::Edge& edge : graph.edges) {
    if (edge.source == edge.target) continue;
    try {
      // The Internet Topology Zoo gives bits per second under a name of its own.
      const std::string* zoo_speed = edge.attribute({"linkspeedraw"});
      const BytesPerSecond usual =
          link_value(zoo_speed != nullptr ? *zoo_speed : "", "b/s", Unit::bytes_per_second, settings.link.bandwidth);
      file.links.push_back({static_cast<std::uint32_t>(edge.source),
                            static_cast<std::uint32_t>(edge.target),
                            {graphml_value(edge, {"bandwidth", "bw", "capacity"}, Unit::bytes_per_second, usual),
                             graphml_value(edge, {"latency", "delay"}, Unit::seconds, settings.link.latency)}});
    } catch (const InputError& error) {
      refuse("{}: {}", graph.place(edge), error.what());
    }
  }
  return with_ways_paired(std::move(file));
}

}  // namespace weft
