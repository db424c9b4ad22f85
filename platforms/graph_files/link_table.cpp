#include "core/input_file.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"
#include "platforms/graph_files/link_columns.hpp"

namespace weft {
namespace {

/// A header that was not understood has been read as a link between two switches that have no other.
void refuse_unknown_header(const GraphFile& file, const std::string& name) {
  const auto touches_first = [](const GraphFile::Link& link) { return link.a < 2 || link.b < 2; };
  if (file.links.size() > 1 && std::ranges::count_if(file.links, touches_first) == 1)
    refuse("{}:{}: {} and {} are in no other row; if they name the columns, call those `from` and `to`", name,
           file.links[0].line, excerpt(file.nodes[0].name), excerpt(file.nodes[1].name));
}

/// The first line of some lists of edges has the counts of nodes and edges.
void refuse_counts(const GraphFile& file, const std::string& name) {
  const auto is_of_node_0 = [](const GraphFile::Link& link) { return link.a == 0 || link.b == 0; };
  if (file.nodes[1].name == std::to_string(file.links.size() - 1) &&
      std::ranges::count_if(file.links, is_of_node_0) == 1 &&
      parse_number(file.nodes[0].name) >= static_cast<double>(file.nodes.size() - 2))
    refuse(
        "{}:{}: could be a link, or the counts of nodes and links; add the header `from,to`, and take out any counts",
        name, file.links[0].line);
}

std::optional<std::pair<std::size_t, std::size_t>> take_ends(ColumnNames& names) {
  const auto has_digit = [&](std::size_t column) {
    return names.name(column).find_first_of("0123456789") != std::string::npos;
  };
  // `source-1,sink-1` is a link, and so is `Switch A,Switch B` unless more names follow.
  if (const auto ends = ColumnNames(names).take_ends())
    return has_digit(ends->first) ? std::nullopt : names.take_ends();
  const auto first = names.take_exactly({"switch_a", "node_a", "device_a", "node1", "node_1"});
  const auto second = names.take_exactly({"switch_b", "node_b", "device_b", "node2", "node_2"});
  const bool has_more = !names.free_columns().empty() && std::ranges::none_of(names.free_columns(), has_digit);
  return first && second && has_more ? std::optional(std::pair(*first, *second)) : std::nullopt;
}

bool is_header(ColumnNames names) { return take_ends(names).has_value(); }

/// The cells after the two ends are quantities.
bool may_be_link(const Cells& row) {
  return row.size() == 2 || (row.size() > 2 && (row[2].empty() || row[2].find_first_of("+-.0123456789") == 0));
}

}  // namespace

GraphFile read_link_table(const GraphSettings& settings) {
  InputTable table(settings.file, {"from, to, bandwidth and latency", is_header, may_be_link, {}, true});
  std::pair<std::size_t, std::size_t> ends{0, 1};
  LinkColumns columns = LinkColumns::from(2);
  table.read_header([&](ColumnNames& names) {
    ends = take_ends(names).value();
    columns = LinkColumns::take(names, settings.ignored_columns);
  });
  GraphFile file;
  table.for_each_row(4, [&](const Cells& row) {
    if (trimmed(row[ends.first]).empty() || trimmed(row[ends.second]).empty())
      refuse("expected a link: from,to[,bandwidth,latency]");
    const std::uint32_t a = file.node_named(row[ends.first]);
    const std::uint32_t b = file.node_named(row[ends.second]);
    file.add_link(columns.link_in(row, a, b, table.line_number()));
  });
  if (!table.has_header()) {
    refuse_unknown_header(file, settings.file);
    refuse_counts(file, settings.file);
  }
  if (std::ranges::all_of(file.nodes, is_whole_number, &GraphFile::Node::name)) file.sort_nodes();
  for (GraphFile::Node& node : file.nodes) node.hosts = settings.hosts_per_switch;
  file.pair_ways(settings.links_listed, settings.file);
  return file;
}

}  // namespace weft
